package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mcptray/assets/dshplugin"
	"mcptray/internal/clients"
	"mcptray/internal/health/i18n"
	"mcptray/internal/launch"
	"mcptray/internal/store"
	"mcptray/internal/sys/autostart"
)

func newDSHPlugin(o *options) *cobra.Command {
	return &cobra.Command{
		Use:  "dsh-plugin DIR",
		Args: oneArgument,
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := absolute(args[0])
			if err != nil {
				return err
			}
			l := o.language()
			steps, err := installSteps(folder, l)
			if err == nil {
				err = writeDSHPlugin(folder, l)
			}
			if err == nil {
				fmt.Println(steps)
			}
			return err
		},
	}
}

func writeDSHPlugin(folder string, l i18n.Language) error {
	program, err := autostart.Program()
	switch {
	case errors.Is(err, autostart.ErrTemporary):
		return i18n.NewError(i18n.DesktopTemporaryBuild)
	case errors.Is(err, autostart.ErrTranslocated):
		return i18n.NewError(i18n.DesktopTranslocated)
	case err != nil:
		return err
	}
	shell := launch.UserShell()
	installation := dshplugin.Installation{Program: program, Language: string(l), StatusFile: store.Open(store.DefaultDir()).StatusPath()}
	installation.Commands.Stopped = shell.Join(program)
	installation.Commands.Missing = shell.Join("mcptray", "dsh-plugin", folder)
	installation.Commands.Failed = shell.Join(program, "status")
	if err = dshplugin.Write(folder, installation); errors.Is(err, dshplugin.ErrOccupied) {
		return i18n.NewError(i18n.PluginOccupied, "folder", folder)
	}
	return err
}

func installSteps(folder string, l i18n.Language) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", i18n.NewError(i18n.TerminalNoHome)
	}
	lines, last := []string{l.Say(i18n.PluginWritten, "folder", folder), ""}, l.Say(i18n.PluginRestart)
	for _, profile := range clients.DSHProfiles(home) {
		command := installCommand(launch.UserShell(), profile, folder)
		if command == "" {
			return "", i18n.NewError(i18n.PluginBadPath, "example", filepath.Join(profile, "..", "..", "mcptray-plugin"))
		}
		lines = append(lines, "  "+command)
		if filepath.Base(profile) == "desktop" {
			last += "\n" + l.Say(i18n.PluginDesktop)
		}
	}
	return strings.Join(append(lines, "", last), "\n"), nil
}

// installCommand gives "" if no command can name the folder. On Windows DSH passes its arguments on to pnpm unquoted.
// A space is most often in the user's name, which a path from the profile's folder leaves out.
func installCommand(shell launch.Quoting, profile, folder string) string {
	if shell == launch.Windows && strings.Contains(folder, " ") {
		relative, err := filepath.Rel(profile, folder)
		if err != nil || strings.Contains(relative, " ") {
			return ""
		}
		folder = dshplugin.Name + "@link:" + filepath.ToSlash(relative)
	}
	return shell.Join(clients.DSHAddPlugin(profile, folder)...)
}
