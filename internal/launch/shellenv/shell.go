package shellenv

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/launch/proc"
)

// The markers set the variables apart from whatever the start-up files print. The script
// is one command, so that no hook of the shell can print between them.
const (
	beginMarker = "mcptray-begin"
	endMarker   = "mcptray-end"
	script      = `/bin/sh -c 'printf "\000` + beginMarker + `\000"; /usr/bin/env -0; printf "` + endMarker + `\000"'`
)

// shellsOwn describe the shell that we asked, not the user's set-up.
var shellsOwn = []string{"_", "PWD", "OLDPWD", "SHLVL", "PS1", proc.MarkVariable}

// systemFolders are those of the PATH that launchd, systemd, cron and display managers give a session.
var systemFolders = []string{
	"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/games", "/usr/local/games", "/snap/bin",
}

// A Shell lends this process the variables of the user's login shell.
type Shell struct {
	inherited variables // our own, from before the first Import
	lent      variables
}

// Import asks the shell, and replaces what it lent before. Inherited values win. A shell whose start-up files hang is ended when ctx is.
func (s *Shell) Import(ctx context.Context) error {
	if s.inherited == nil {
		s.inherited = parse(os.Environ())
	}
	// It gets nothing that it has lent, or it could never take that back.
	pairs, err := ask(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), s.inherited.pairs())
	if err != nil {
		return err
	}
	offered := parse(pairs)
	path := mergePaths(s.inherited["PATH"], offered["PATH"], systemFolders)
	maps.DeleteFunc(offered, func(name, _ string) bool {
		_, inherited := s.inherited[name]
		return inherited || slices.Contains(shellsOwn, name)
	})
	offered["PATH"] = path
	err = replace(s.lent, offered)
	s.lent = offered
	return err
}

func ask(ctx context.Context, shell string, environ []string) ([]string, error) {
	// Interactive as well, since version managers such as nvm set themselves up only then.
	args := []string{"-l", "-i", "-c", script}
	if strings.HasSuffix(shell, "csh") {
		args = args[1:] // it takes -l only on its own
	}
	// As at login. In another folder, the hooks of direnv and its like would load that folder's settings.
	home, _ := os.UserHomeDir()
	tree, err := proc.Start(proc.Spec{Command: shell, Args: args, Environ: environ, Dir: home})
	if err != nil {
		return nil, err
	}
	defer tree.Stop(100 * time.Millisecond)
	_ = tree.Stdin.Close()
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	defer context.AfterFunc(ctx, func() { _ = tree.Stdout.Close() })()

	const outputLimit = 8 << 20
	output := bufio.NewReader(io.LimitReader(tree.Stdout, outputLimit))
	var pairs []string
	for {
		record, err := output.ReadString(0)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), errors.New("the shell printed no environment"))
		}
		switch record = strings.TrimSuffix(record, "\x00"); record {
		case beginMarker:
			pairs = nil
		case endMarker:
			return pairs, nil
		default:
			pairs = append(pairs, record)
		}
	}
}
