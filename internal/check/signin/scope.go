package signin

import (
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// offlineScope opens nothing, but without it OpenID issuers give no refresh token.
const offlineScope = "offline_access"

// bearerParams gives the parameters of a refusal's Bearer challenge, if it has one that can be read.
func bearerParams(challenges []string) map[string]string {
	parsed, _ := oauthex.ParseWWWAuthenticate(challenges)
	for _, challenge := range parsed {
		if challenge.Scheme == "bearer" {
			return challenge.Params
		}
	}
	return nil
}

// MissingScope reports whether a refusal is of a sound token that allows too little, and gives the scopes that the server wants.
func MissingScope(challenges []string) (scope string, missing bool) {
	params := bearerParams(challenges)
	if params["error"] != "insufficient_scope" {
		return "", false
	}
	return params["scope"], true
}

// grantedScopes gives the scopes that a provider says a token has. GitHub and Slack separate them with commas.
func grantedScopes(token *oauth2.Token) []string {
	granted, _ := token.Extra("scope").(string)
	return strings.Fields(strings.ReplaceAll(granted, ",", " "))
}

// scopesToAsk never drops what an earlier sign-in had, as a server names only what the refused request lacks.
// The user's own list replaces the server's and the earlier one, until the server asks for more.
func scopesToAsk(own []string, found discovery, earlier, stepUp string) []string {
	scopes := own
	switch {
	case len(own) == 0 && (stepUp == "" || earlier == ""):
		scopes = slices.Concat(strings.Fields(earlier), found.scopes, strings.Fields(stepUp))
	case stepUp != "":
		scopes = slices.Concat(strings.Fields(earlier), own, strings.Fields(stepUp))
	}
	if slices.Contains(found.issuer.ScopesSupported, offlineScope) {
		scopes = append(slices.Clone(scopes), offlineScope)
	}
	return distinct(scopes)
}

// distinct keeps the first of each scope, in order.
func distinct(scopes []string) []string {
	var kept []string
	for _, scope := range scopes {
		if !slices.Contains(kept, scope) {
			kept = append(kept, scope)
		}
	}
	return kept
}
