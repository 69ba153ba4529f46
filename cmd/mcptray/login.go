package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mcptray/internal/app"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/roster"
	"mcptray/internal/sys/desktop"
)

func newLogin(o *options) *cobra.Command {
	var noBrowser, askSecret bool
	cmd := &cobra.Command{
		Use:  "login NAME",
		Args: oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			w, servers, err := openNamed(ctx, o, args[0])
			if err != nil {
				return err
			}
			server, err := w.SignInTarget(servers, args[0])
			if err != nil {
				return err
			}
			show := func(address string) {
				if server.App.ClientID != "" { // a provider that dislikes the redirect says so only in the browser
					w.Terminal(os.Stderr).Line(w.RedirectNotice(server))
				}
				w.Terminal(os.Stderr).Line(w.Say(i18n.TerminalOpenToSignIn))
				fmt.Println(address)
				if !noBrowser {
					go func() { _ = desktop.OpenURL(address) }() // failing that, it has been printed
				}
			}
			dialog := app.Dialog{Show: show, NewSecret: askSecret}
			if askSecret || output.IsTerminal(os.Stdin) {
				dialog.AskSecret = func(ctx context.Context, question string) (string, error) {
					return readSecret(ctx, func() { w.Terminal(os.Stderr).Line(question) })
				}
			}
			if err := w.Login(ctx, server, dialog); err != nil {
				output.Complain(w.Say(i18n.NotSignedIn, "name", server.Label) + ": " + err.Error())
				return exitFailed
			}
			fmt.Println(w.Say(i18n.SignedIn, "name", server.Label) + ": " + w.Language().Brief(w.CheckOne(ctx, server)))
			return nil
		},
	}
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "")
	cmd.Flags().BoolVar(&askSecret, "ask-secret", false, "")
	return cmd
}

func newLogout(o *options) *cobra.Command {
	return &cobra.Command{
		Use:  "logout NAME",
		Args: oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, servers, err := openNamed(cmd.Context(), o, args[0])
			if err != nil {
				return err
			}
			hadOne, err := w.Logout(cmd.Context(), servers)
			if err != nil {
				output.Complain(err.Error())
				return exitFailed
			}
			outcome := i18n.TerminalNoToken
			if hadOne {
				outcome = i18n.TerminalSignedOut
			}
			fmt.Println(w.Say(outcome, "name", i18n.Path(args[0])))
			return nil
		},
	}
}

func openNamed(ctx context.Context, o *options, name string) (*app.Workspace, []*roster.Server, error) {
	w, err := o.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	servers, err := w.SignInServers(ctx, name)
	return w, servers, err
}

// readSecret reads a line of standard input. At a terminal it asks the question first, and shows nothing of the answer.
func readSecret(ctx context.Context, ask func()) (string, error) {
	read := readLine
	input := int(os.Stdin.Fd())
	if state, err := term.GetState(input); err == nil {
		ask()
		read = func() ([]byte, error) { return term.ReadPassword(input) }
		defer fmt.Fprintln(os.Stderr)
		defer func() { _ = term.Restore(input, state) }() // after Ctrl+C the read never ends, and would leave the echo off
	}
	type answer struct {
		line []byte
		err  error
	}
	answers := make(chan answer, 1)
	go func() {
		line, err := read()
		answers <- answer{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case got := <-answers:
		if got.err != nil && !errors.Is(got.err, io.EOF) {
			return "", got.err
		}
		return strings.TrimSpace(strings.TrimPrefix(string(got.line), "\ufeff")), nil
	}
}

func readLine() ([]byte, error) {
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	return lines.Bytes(), lines.Err()
}
