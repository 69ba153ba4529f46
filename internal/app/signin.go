package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcptray/internal/check/signin"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/roster"
)

// SignInServers gives the servers of a name, if sign-ins can be kept here.
func (w *Workspace) SignInServers(ctx context.Context, name string) ([]*roster.Server, error) {
	switch {
	case w.options.Demo:
		return nil, errors.New(w.Say(i18n.TerminalNoDemo))
	case w.signIns == nil:
		return nil, errors.New(w.Say(i18n.TerminalNoHome))
	}
	r, err := w.Read(ctx, name)
	return r.Servers, err
}

// SignInTarget picks the one address, among the servers of a name, that can be signed in to.
func (w *Workspace) SignInTarget(servers []*roster.Server, name string) (*roster.Server, error) {
	var able []*roster.Server
	var ids []string
	for _, server := range servers {
		if server.CanSignIn() {
			able, ids = append(able, server), append(ids, i18n.Path(server.ID))
		}
	}
	switch {
	case len(able) == 0 && !servers[0].Checkable():
		return nil, errors.New(servers[0].Label + ": " + w.Language().Note(servers[0].Fixed.Reason))
	case len(able) == 0:
		return nil, errors.New(w.Say(i18n.TerminalCannotSignIn, "name", servers[0].Label))
	case slices.ContainsFunc(able, func(server *roster.Server) bool { return server.Target.URL != able[0].Target.URL }):
		return nil, errors.New(w.Say(i18n.TerminalAmbiguous, "name", i18n.Path(name), "ids", strings.Join(ids, ", ")))
	}
	withApp := slices.IndexFunc(able, func(server *roster.Server) bool { return server.App.ClientID != "" })
	return able[max(withApp, 0)], nil
}

// A Dialog is how a sign-in reaches the user.
type Dialog struct {
	// Show is given the provider's page.
	Show func(address string)
	// AskSecret gives the answer to a question. It is nil where nobody can be asked.
	AskSecret func(ctx context.Context, question string) (string, error)
	// NewSecret asks even if a secret is known.
	NewSecret bool
}

// Login signs in to a server. Its error is worded for the user.
func (w *Workspace) Login(ctx context.Context, server *roster.Server, dialog Dialog) error {
	if w.signIns == nil {
		return errors.New(w.Say(i18n.TerminalNoHome))
	}
	hasSecret := dialog.NewSecret || server.App.ClientSecret != "" || server.App.UnsetSecret != ""
	if hasSecret && server.App.ClientID == "" {
		return w.sayWhereTheAppGoes(server, errors.New(w.Say(i18n.SignInSecretWithoutApp)))
	}
	login := signin.Login{
		Target: server.TargetOf(server.Launches[0]), // with the user's call, which may be all that the server guards
		App:    server.App, Show: dialog.Show, NewSecret: dialog.NewSecret, Farewell: w.Say(i18n.TerminalBackToMcptray),
	}
	if dialog.AskSecret != nil {
		login.AskSecret = func(ctx context.Context, clientID, tokenURL string) (string, error) {
			return dialog.AskSecret(ctx, server.Mask.Known(w.Say(i18n.SignInTypeSecret, "id", clientID, "address", tokenURL)))
		}
	}
	err := w.signIns.Login(ctx, login)
	reason, _ := errors.AsType[health.Reason](err)
	if reason.Cause == health.CauseNoClient || reason.Cause == health.CauseUnsaidPKCE {
		return w.sayWhereTheAppGoes(server, w.explain(server, err))
	}
	return w.explain(server, err)
}

// sayWhereTheAppGoes adds the id of a project's server to an error that asks for an app: one set under its name does not count.
func (w *Workspace) sayWhereTheAppGoes(server *roster.Server, err error) error {
	if slices.ContainsFunc(server.Entries, func(e spec.Entry) bool { return e.Scope != spec.Project }) {
		return err
	}
	return fmt.Errorf("%w; %s", err, w.Say(i18n.SignInOnlyByID, "id", i18n.Path(server.ID)))
}

// RedirectNotice names the address that must be registered for a server's own app.
func (w *Workspace) RedirectNotice(server *roster.Server) string {
	return server.Mask.Known(w.Say(i18n.SignInReturnsTo, "id", server.App.ClientID, "address", signin.RedirectURL(server.App.Callback)))
}

// Logout forgets the sign-ins to servers, and reports whether there was one.
func (w *Workspace) Logout(ctx context.Context, servers []*roster.Server) (hadOne bool, err error) {
	for _, server := range servers {
		had, err := w.signIns.Logout(ctx, cmp.Or(server.Target.URL, server.Entries[0].URL))
		if err != nil {
			return hadOne, w.explain(server, err)
		}
		hadOne = hadOne || had
	}
	return hadOne, nil
}

// CheckOne checks a server, even if it is paused.
func (w *Workspace) CheckOne(ctx context.Context, server *roster.Server) health.Outcome {
	return w.checker.Server(ctx, server, runner.Memory{})
}

// explain words a failed sign-in, without the server's secrets.
func (w *Workspace) explain(server *roster.Server, err error) error {
	if err == nil {
		return nil
	}
	if reason, ok := errors.AsType[health.Reason](err); ok {
		return errors.New(w.Language().Note(reason.Masked(server.Mask)))
	}
	return errors.New(server.Mask.Text(err.Error()))
}

// SignIn replaces a sign-in that is still waiting: the user has given up on that one.
func (a *actions) SignIn(id string, show func(address string)) error {
	server := a.Server(id)
	if server == nil || !server.CanSignIn() {
		return a.gone()
	}
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	if cancelEarlier := a.signingIn.Swap(&cancel); cancelEarlier != nil {
		(*cancelEarlier)()
	}
	if show == nil {
		show = a.browse
	}
	err := a.workspace.Login(ctx, server, Dialog{Show: show})
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	a.CheckNow(id)
	return nil
}
