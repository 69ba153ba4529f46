package signin

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcptray/internal/health"
)

// useOwnApp gives g the user's client id, and its secret if it has one.
func (g *grant) useOwnApp(ctx context.Context, login Login, earlier grant, issuer *oauthex.AuthServerMeta) error {
	app := login.App
	g.ClientID, g.ClientSecret, g.OwnApp = app.ClientID, app.ClientSecret, true
	known := earlier.ClientID == g.ClientID
	// The server names the issuer, so a server that has been taken over could send the secret to an attacker's.
	if known && earlier.ClientSecret != "" && !earlier.sharesIssuer(*g) {
		return health.CauseIssuerChanged.With(earlier.TokenURL, g.TokenURL)
	}
	if known && g.ClientSecret == "" {
		g.ClientSecret = earlier.ClientSecret
	}
	// No list means client_secret_basic. It is only a hint: Entra and Cognito leave "none" out, and take public clients all the same.
	likely := !known && !slices.Contains(issuer.TokenEndpointAuthMethodsSupported, "none") && !isDocumentURL(g.ClientID)
	lacking := g.ClientSecret == "" && (app.UnsetSecret != "" || likely)
	if login.AskSecret != nil && (lacking || login.NewSecret) {
		secret, err := login.AskSecret(ctx, g.ClientID, g.TokenURL)
		if err != nil {
			return err
		}
		g.ClientSecret = secret
	}
	if g.ClientSecret == "" && app.UnsetSecret != "" {
		return health.CauseNoSecret.With(app.UnsetSecret)
	}
	g.AuthStyle = authStyle(g.ClientSecret, "", issuer)
	return nil
}

// authStyle says how a secret is sent. The method is the one agreed at registration, if any.
func authStyle(secret, method string, issuer *oauthex.AuthServerMeta) oauth2.AuthStyle {
	basic := method == "client_secret_basic" ||
		method == "" && !slices.Contains(issuer.TokenEndpointAuthMethodsSupported, "client_secret_post")
	if basic && secret != "" {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}
