package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcptray/internal/health"
)

// authorize gets the user's consent, and exchanges it for g's tokens.
func (g *grant) authorize(ctx context.Context, issuer *oauthex.AuthServerMeta, callback *callback, login Login) error {
	config := oauth2.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, RedirectURL: g.RedirectURL, Scopes: strings.Fields(g.Scope),
		Endpoint: oauth2.Endpoint{AuthURL: issuer.AuthorizationEndpoint, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle},
	}
	var resource []oauth2.AuthCodeOption
	if g.Resource != "" {
		resource = append(resource, oauth2.SetAuthURLParam("resource", g.Resource))
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	options := append(slices.Concat(resource, offlineOptions(g.Issuer)), oauth2.S256ChallengeOption(verifier))
	login.Show(printable(config.AuthCodeURL(state, options...)))
	redirect := RedirectURL(login.App.Callback)
	answer, err := callback.wait(ctx)
	if err != nil && g.OwnApp { // a provider that dislikes the id or the redirect tells only the browser
		return health.CauseNoReturn.With(redirect)
	}
	if err != nil {
		return err
	}
	if err := validateCallback(answer, state, issuer); err != nil {
		return err
	}
	if code := answer.Get("error"); code != "" {
		return g.refusedReason(code, answer.Get("error_description"), redirect)
	}
	token, err := config.Exchange(withClient(ctx), answer.Get("code"), append(resource, oauth2.VerifierOption(verifier))...)
	if err != nil {
		return g.exchangeReason(err, redirect)
	}
	g.Access, g.Refresh, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	if g.Scope == "" || g.Scope == offlineScope { // the provider chose, and a step-up must not lose its choice
		g.Scope = strings.Join(distinct(append(grantedScopes(token), strings.Fields(g.Scope)...)), " ")
	}
	return nil
}

// refusedReason turns a provider's error code into the user's next step.
func (g grant) refusedReason(code, description, redirect string) health.Reason {
	text := strings.TrimSpace(code + " " + description)
	switch {
	case code == "access_denied":
		return health.Reason{Cause: health.CauseLoginDenied, Quote: description}
	case code == "invalid_scope":
		return health.CauseLoginScope.With(g.Scope).Quoting(text)
	case g.OwnApp && slices.Contains(badRedirectCodes, code):
		return health.CauseLoginRedirect.With(redirect).Quoting(text)
	case g.OwnApp && slices.Contains(badClientCodes, code):
		return health.CauseAppRefused.With(g.ClientID).Quoting(text)
	}
	return failed(text)
}

// exchangeReason leaves out the provider's description, which may echo the code or the secret.
func (g grant) exchangeReason(err error, redirect string) health.Reason {
	code := refusal(err)
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	// Google calls a missing secret a malformed request, and only its description tells.
	if answered && code == "invalid_request" && strings.Contains(answer.ErrorDescription, "client_secret") {
		code = "invalid_client"
	}
	if reason := g.refusedReason(code, "", redirect); reason.Cause != health.CauseLoginFailed {
		return reason
	}
	return failed("token exchange: " + cmp.Or(code, tokenErrorText(err)))
}

// printable escapes all but visible ASCII: the issuer chose the address, and it goes to a terminal.
func printable(address string) string {
	var escaped strings.Builder
	for _, r := range address {
		if r > ' ' && r <= '~' {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.PathEscape(string(r)))
		}
	}
	return escaped.String()
}

// validateCallback accepts only an answer to our request that comes from the issuer that we asked.
func validateCallback(answer url.Values, state string, issuer *oauthex.AuthServerMeta) error {
	// Some issuers leave state and iss out of an error, and a forged error is of no use to an attacker.
	isError, iss := answer.Get("error") != "", answer.Get("iss")
	switch {
	case answer.Get("state") != state && (!isError || answer.Has("state")):
		return health.Reason{Cause: health.CauseLoginState}
	case iss != "" && !sameIssuer(iss, issuer.Issuer) && !isOneOfItsTenants(issuer.Issuer, iss),
		iss == "" && !isError && issuer.AuthorizationResponseIssParameterSupported:
		return health.CauseWrongIssuer.With(issuer.Issuer)
	}
	return nil
}
