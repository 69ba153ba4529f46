package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

// loginWait is how long the user has to finish in the browser.
const loginWait = 5 * time.Minute

// A Login is a request by the user to sign in.
type Login struct {
	Target   check.Target
	ClientID string // "" to register
	// Show takes the user to the authorization page, whose address is http or https.
	Show func(address string)
	// Farewell is the text of the page that the browser ends on.
	Farewell string
}

// Login runs the authorization flow and stores its token. It fails with a check.Reason,
// having stored nothing.
func (k *Keeper) Login(ctx context.Context, login Login) error {
	ctx, cancel := context.WithTimeout(ctx, loginWait)
	defer cancel()
	err := k.login(ctx, login)
	if reason, ok := errors.AsType[check.Reason](err); ok {
		return reason
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return check.Reason{Cause: status.CauseLoginAbandoned}
	}
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its body may echo the code
		return check.Reason{Cause: status.CauseLoginFailed, Text: "token exchange: " + cmp.Or(answer.ErrorCode, answer.Response.Status)}
	}
	return check.Reason{Cause: status.CauseLoginFailed, Text: err.Error()}
}

func (k *Keeper) login(ctx context.Context, login Login) error {
	// Asked first, so that the user does not consent for nothing. A locked one may prompt: they are here.
	if _, err := bounded(ctx, keyringWait, k.locked); err != nil {
		return check.Reason{Cause: status.CauseNoKeyring, Text: err.Error()}
	}
	refused := check.Run(ctx, login.Target)
	if refused.Failure.Cause != check.CauseUnauthorized {
		return cmp.Or(refused.Failure, check.Reason{Cause: status.CauseNoLoginNeeded})
	}
	client := newClient()
	found, err := discover(ctx, client, login.Target.URL, refused.Challenge)
	if err != nil {
		return err
	}
	known := registration(ctx, login, found.issuer)
	callback, err := listenForCallback(known.RedirectURL, login)
	if err != nil {
		return err
	}
	defer callback.close()

	g := grant{Issuer: found.issuer, Resource: found.resource, RedirectURL: callback.url}
	config := &auth.AuthorizationCodeHandlerConfig{
		Client: client, RedirectURL: callback.url, AuthorizationCodeFetcher: callback.fetch,
		RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		NewTokenSource: func(_ context.Context, used *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			g.take(used, token)
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if callback.url != known.RedirectURL { // its port is taken, so the registration is of no use
		known = grant{}
	}
	identify(config, cmp.Or(login.ClientID, known.ClientID), known.ClientSecret)
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, found.resource, nil)
	if err != nil {
		return err
	}
	response := &http.Response{StatusCode: http.StatusUnauthorized, Body: http.NoBody, Header: http.Header{"Www-Authenticate": {found.challenge}}}
	if err := handler.Authorize(ctx, request, response); err != nil {
		return err
	}
	return k.store(ctx, login.Target.URL, g)
}

func (g *grant) take(used *oauth2.Config, token *oauth2.Token) {
	g.TokenURL, g.ClientID, g.ClientSecret, g.AuthStyle = used.Endpoint.TokenURL, used.ClientID, used.ClientSecret, used.Endpoint.AuthStyle
	g.Access, g.Refresh, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	// Never auto-detection, which sends a refresh token twice.
	if g.ClientSecret == "" {
		g.AuthStyle = oauth2.AuthStyleInParams
	} else if g.AuthStyle == oauth2.AuthStyleAutoDetect {
		g.AuthStyle = oauth2.AuthStyleInHeader
	}
}

// identify says which OAuth client we are, or has the handler register one.
func identify(config *auth.AuthorizationCodeHandlerConfig, clientID, secret string) {
	if clientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "mcptray", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: clientID}
	if secret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: secret}
	}
}

// registration gives the client of an earlier sign-in, if the issuer still knows it, so
// that each sign-in does not leave another one behind there. An issuer that knows the
// client refuses a made-up refresh token as a bad grant, not as a bad client.
func registration(ctx context.Context, login Login, issuer string) grant {
	if login.ClientID != "" {
		return grant{}
	}
	earlier, err := bounded(ctx, loginWait, vaultFor(login.Target.URL).load)
	if err != nil || strings.TrimSuffix(earlier.Issuer, "/") != strings.TrimSuffix(issuer, "/") {
		return grant{}
	}
	if _, err := earlier.refresh(ctx, rand.Text()); refusal(err) != invalidGrant {
		return grant{}
	}
	return earlier
}
