package runner

import (
	"context"

	"mcptray/internal/check"
	"mcptray/internal/check/signin"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/sys/secret"
)

// Tokens knows of mcptray's own sign-ins, by a server's URL.
type Tokens interface {
	// Token gives an access token. Rejected is one that the server has just refused.
	// With no token, the reason says why, unless the user never signed in.
	Token(ctx context.Context, url, rejected string) (string, health.Reason)
	// OffersSignIn reports whether a server that has asked for no credentials has a sign-in all the same.
	OffersSignIn(ctx context.Context, url string) bool
	// IsClosed reports whether its provider has turned mcptray away.
	IsClosed(url string) bool
}

// A signedInCheck is a check repeated with mcptray's own token.
type signedInCheck struct {
	token   string // "" if there was none that the server takes
	result  check.Result
	noToken health.Reason
}

func (c *Checker) maySignIn(server *roster.Server) bool { return c.Tokens != nil && server.CanSignIn() }

// checkBare checks with no token of ours. If the server lists its tools, it is asked over the
// same connection whether it has a sign-in all the same.
func (c *Checker) checkBare(ctx context.Context, server *roster.Server, target check.Target) (result check.Result, openListing bool) {
	if !c.maySignIn(server) {
		return runFairly(ctx, target), false
	}
	connections, release := check.KeepConnections(target)
	defer release()
	target.Connections = connections
	result = runFairly(ctx, target)
	// A call that has failed some other way may still have failed for want of a token.
	served := result.Listed && result.Failure.Cause != health.CauseUnauthorized
	return result, served && c.Tokens.OffersSignIn(signin.WithConnections(ctx, connections), target.URL)
}

// retryWithToken does not touch the keyring until a server has shown that it has a sign-in.
func (c *Checker) retryWithToken(
	ctx context.Context, server *roster.Server, target check.Target, bare check.Result, openListing bool,
) signedInCheck {
	refused := bare.Failure.Cause == health.CauseUnauthorized
	if !c.maySignIn(server) || !openListing && !refused {
		return signedInCheck{}
	}
	retry := c.checkWithToken(signin.WithRoute(ctx, target.Route), target)
	// An app of the user's own may be one that the provider has approved.
	if retry.token == "" && server.App.ClientID == "" && c.Tokens.IsClosed(target.URL) {
		retry.noToken = health.Reason{Cause: health.CauseSignInClosed}
	}
	return retry
}

func (c *Checker) checkWithToken(ctx context.Context, target check.Target) signedInCheck {
	rejected := ""
	for range 2 { // the stored token, then a refreshed one
		token, noToken := c.Tokens.Token(ctx, target.URL, rejected)
		if token == "" {
			return signedInCheck{noToken: noToken}
		}
		result := runFairly(ctx, signin.WithToken(target, token))
		if result.Failure.Cause != health.CauseUnauthorized {
			return signedInCheck{token: token, result: result}
		}
		if scope, missing := signin.MissingScope(result.Challenge); missing { // a refresh would bring the same scopes
			return signedInCheck{noToken: health.Reason{Cause: health.CauseMoreScope, Quote: secret.Mask{}.With(token).Known(scope)}}
		}
		rejected = token
	}
	return signedInCheck{noToken: health.Reason{Cause: health.CauseSignedOut}}
}
