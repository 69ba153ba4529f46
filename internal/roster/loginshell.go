package roster

import (
	"bytes"
	"context"
	"log"
	"os"
	"slices"
	"time"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch/proc"
	"mcptray/internal/launch/shellenv"
	"mcptray/internal/sys/network"
)

// The first reading holds up the icon, so it is kept short. A later one runs beside the checks.
const (
	firstShellWait = 5 * time.Second
	laterShellWait = 30 * time.Second
)

// A loginShell lends its variables to a process that was started without a terminal.
type loginShell struct {
	shellenv.Shell
	asked    bool
	current  bool   // it need not be asked again
	barePath string // PATH before the shell's was added
}

func (l *loginShell) ask(ctx context.Context) {
	wait := laterShellWait
	if !l.asked {
		wait, l.barePath = firstShellWait, os.Getenv("PATH")
	}
	l.asked, l.current = true, true
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if err := l.Import(ctx); err != nil {
		log.Printf("login shell: %v", err)
	}
}

// A windowsLogin takes up the variables that were set after we started.
type windowsLogin struct {
	shellenv.Login
	current bool
}

func (w *windowsLogin) follow() {
	if w.current {
		return
	}
	w.current = true
	if err := w.Follow(); err != nil {
		log.Printf("the user's variables: %v", err)
	}
}

// onlyWayTo gives the full path of a command that a desktop app, which has the bare PATH, may not find.
func (l *loginShell) onlyWayTo(server *Server) string {
	graphical := slices.ContainsFunc(server.Entries, func(e spec.Entry) bool { return e.Graphical })
	if !l.asked || !graphical || server.Target.Transport != health.Stdio {
		return ""
	}
	target := server.TargetOf(server.Launches[0])
	if _, err := proc.LookPath(target.Command, []string{"PATH=" + l.barePath}, target.Dir); err == nil {
		return ""
	}
	path, _ := proc.LookPath(target.Command, target.Environ, target.Dir)
	return path
}

// needsEnvironment is true of a command, and of a URL that a proxy variable could affect.
func needsEnvironment(e spec.Entry) bool {
	address, ok := parseURL(e.URL)
	return !ok || address.Scheme != "http" || !network.IsLoopback(address.Hostname())
}

// mayNameVariables errs toward yes: every client's notation has "$" or "env" in it.
func mayNameVariables(path string) bool {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > read.MaxFileBytes) {
		return false // it was refused unread, and a pipe would never end
	}
	content, err := os.ReadFile(path)
	return err != nil || bytes.ContainsAny(content, "$\x00") || bytes.Contains(content, []byte("env"))
}
