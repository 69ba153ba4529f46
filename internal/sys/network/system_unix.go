//go:build unix

package network

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// readSystemProxy reads the same sources as Chromium, on which the desktop apps are built. Other desktops have only variables.
func readSystemProxy() Proxy {
	if runtime.GOOS == "darwin" {
		return parseMacOS(outputOf("/usr/sbin/scutil", "--proxy"))
	}
	for desktop := range strings.SplitSeq(os.Getenv("XDG_CURRENT_DESKTOP"), ":") {
		switch desktop {
		case "GNOME", "Unity", "X-Cinnamon", "Pantheon", "Deepin", "UKUI":
			return parseGNOME(outputOf("gsettings", "list-recursively", "org.gnome.system.proxy"))
		case "KDE":
			folder, _ := os.UserConfigDir()
			content, _ := readSmallFile(filepath.Join(folder, "kioslaverc")) // there is none until a proxy is set
			return parseKDE(string(content))
		}
	}
	return Proxy{}
}

// outputOf is empty if the program fails, which reads as no proxy.
func outputOf(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	output, _ := cmd.Output()
	return string(output)
}
