//go:build !windows

package autostart

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"
)

const agentLabel = "app.mcptray"

// Place is the file that starts mcptray at login; "" if the user has no home.
func Place() string {
	config, _ := os.UserConfigDir()
	place := filepath.Join(config, "autostart", "mcptray.desktop")
	if runtime.GOOS == "darwin" {
		home, _ := os.UserHomeDir()
		place = filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist")
	}
	if !filepath.IsAbs(place) {
		return ""
	}
	return place
}

// Enabled reports whether mcptray starts at login.
func Enabled() bool {
	content, err := os.ReadFile(Place())
	// A desktop's own settings turn an entry off by one of these keys.
	return err == nil && !strings.Contains(string(content), "\nHidden=true") && !strings.Contains(string(content), "Autostart-enabled=false")
}

// Disable stops mcptray from starting at login.
func Disable() error {
	if err := os.Remove(Place()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func install(program string, args []string) error {
	if Place() == "" {
		return errors.New("there is no home folder")
	}
	content := desktopEntry
	if runtime.GOOS == "darwin" {
		content = launchAgent
	}
	if err := os.MkdirAll(filepath.Dir(Place()), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(Place(), strings.NewReader(content(append([]string{program}, args...))))
}

// execEscaper applies both layers of the Desktop Entry Specification: that of a quoted
// argument, and that of a string value.
var execEscaper = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`, "\r", `\r`)

func desktopEntry(command []string) string {
	quoted := make([]string, len(command))
	for i, word := range command {
		if quoted[i] = word; word == "" || strings.ContainsAny(word, " \t\r\n\"'\\><~|&;$*?#()`%") {
			quoted[i] = `"` + execEscaper.Replace(word) + `"`
		}
	}
	return "[Desktop Entry]\nType=Application\nName=mcptray\nComment=Status of your MCP servers\nIcon=mcptray\nTerminal=false\n" +
		"Exec=" + strings.Join(quoted, " ") + "\n"
}

func launchAgent(command []string) string {
	var plist strings.Builder
	plist.WriteString(xml.Header + `<plist version="1.0"><dict>` + "\n<key>Label</key><string>" + agentLabel + "</string>\n" +
		"<key>RunAtLoad</key><true/>\n<key>ProcessType</key><string>Interactive</string>\n" +
		"<key>LimitLoadToSessionType</key><string>Aqua</string>\n<key>ProgramArguments</key><array>\n")
	for _, word := range command {
		plist.WriteString("<string>")
		_ = xml.EscapeText(&plist, []byte(word))
		plist.WriteString("</string>\n")
	}
	return plist.String() + "</array></dict></plist>\n"
}
