package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcptray/internal/health/i18n"
)

// localizeHelp takes the descriptions of commands and flags from the catalog. It does so only when they are shown,
// since the language may be set in a file that a flag names.
func localizeHelp(root *cobra.Command, language func() i18n.Language) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		l := language()
		describe(root, l)
		fmt.Print(helpText(cmd, l))
	})
	if slices.Contains(os.Args, cobra.ShellCompRequestCmd) { // completions show descriptions too
		root.InitDefaultHelpCmd()
		root.InitDefaultCompletionCmd()
		describe(root, language())
	}
}

func describe(cmd *cobra.Command, l i18n.Language) {
	path := cmd.CommandPath()
	words := l.Command(path)
	cmd.Short, cmd.Long, cmd.Example = words.Short, words.Long, words.Example
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = l.Flag(path, flag.Name) })
	for _, child := range cmd.Commands() {
		describe(child, l)
	}
}

func helpText(cmd *cobra.Command, l i18n.Language) string {
	sections := []string{cmp.Or(cmd.Long, cmd.Short)}
	add := func(heading i18n.Phrase, body string) {
		if body != "" {
			sections = append(sections, l.Say(heading)+":\n"+strings.TrimRight(body, "\n"))
		}
	}
	add(i18n.UsageHeading, usageLines(cmd))
	add(i18n.UsageExamples, cmd.Example)
	add(i18n.UsageCommands, commandLines(cmd))
	add(i18n.UsageFlags, cmd.LocalFlags().FlagUsages())
	add(i18n.UsageGlobalFlags, cmd.InheritedFlags().FlagUsages())
	if cmd.HasAvailableSubCommands() {
		sections = append(sections, l.Say(i18n.UsageMore, "command", cmd.CommandPath()))
	}
	return strings.Join(sections, "\n\n") + "\n"
}

func usageLines(cmd *cobra.Command) (lines string) {
	if cmd.Runnable() {
		lines += "  " + cmd.UseLine() + "\n"
	}
	if cmd.HasAvailableSubCommands() {
		lines += "  " + cmd.CommandPath() + " COMMAND\n"
	}
	return lines
}

func commandLines(cmd *cobra.Command) (lines string) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			lines += fmt.Sprintf("  %-*s %s\n", child.NamePadding(), child.Name(), child.Short)
		}
	}
	return lines
}
