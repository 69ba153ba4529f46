package autostart

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// The keys are variables so that tests can leave the user's own alone.
var (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager and Settings turn an entry off, by an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

const (
	valueName = "mcptray"
	// maxCommandLength is the most that Windows runs from that key.
	maxCommandLength = 260
)

// Place is the registry value that starts mcptray at login.
func Place() string { return `HKCU\` + runKey + `\` + valueName }

func withKey(path string, access uint32, use func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, access)
	if err != nil {
		return err
	}
	return errors.Join(use(key), key.Close())
}

// Enabled reports whether mcptray starts at login.
func Enabled() bool {
	var approval []byte
	_ = withKey(approvedKey, registry.QUERY_VALUE, func(key registry.Key) (err error) {
		approval, _, err = key.GetBinaryValue(valueName)
		return err
	})
	err := withKey(runKey, registry.QUERY_VALUE, func(key registry.Key) error {
		_, _, err := key.GetStringValue(valueName)
		return err
	})
	return err == nil && (len(approval) == 0 || approval[0]%2 == 0)
}

// Disable stops mcptray from starting at login.
func Disable() error { return errors.Join(deleteFrom(runKey), deleteFrom(approvedKey)) }

func deleteFrom(path string) error {
	err := withKey(path, registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(valueName) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func install(program string, args []string) error {
	windowless := filepath.Join(filepath.Dir(program), "mcptrayw.exe")
	if _, err := os.Stat(windowless); err == nil {
		program = windowless
	}
	command := windows.ComposeCommandLine(append([]string{program}, args...))
	if len(windows.StringToUTF16(command)) > maxCommandLength {
		return errors.New("the command is longer than the 260 characters that Windows runs at login: move flags into the settings file")
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(key.SetStringValue(valueName, command), key.Close(), deleteFrom(approvedKey))
}
