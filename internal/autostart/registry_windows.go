package autostart

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// runKey is a variable so that tests can leave the user's own alone.
var runKey = `Software\Microsoft\Windows\CurrentVersion\Run`

const (
	valueName = "mcptray"
	// longestCommand is the most that Windows runs from that key.
	longestCommand = 260
)

// Place is the registry value that starts mcptray at login.
func Place() string { return `HKCU\` + runKey + `\` + valueName }

func withKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}

// Enabled reports whether mcptray starts at login.
func Enabled() bool {
	return withKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(valueName)
		return err
	}) == nil
}

// Disable stops that.
func Disable() error {
	if err := withKey(func(key registry.Key) error { return key.DeleteValue(valueName) }); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

func install(program string, args []string) error {
	windowless := filepath.Join(filepath.Dir(program), "mcptrayw.exe")
	if _, err := os.Stat(windowless); err == nil {
		program = windowless
	}
	command := windows.ComposeCommandLine(append([]string{program}, args...))
	if len(windows.StringToUTF16(command)) > longestCommand {
		return errors.New("the command is longer than the 260 characters that Windows runs at login: move flags into the settings file")
	}
	return withKey(func(key registry.Key) error { return key.SetStringValue(valueName, command) })
}
