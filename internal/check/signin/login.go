package signin

import (
	"cmp"
	"context"
	"errors"
	"log"
	"maps"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// userWait is how long the user has to finish in the browser, or to answer a keyring's prompt.
const userWait = 5 * time.Minute

// A Login is a request by the user to sign in.
type Login struct {
	Target check.Target
	App    spec.App // with no ClientID, mcptray registers itself
	// AskSecret has the user type an app's secret, which will go to tokenURL. It is nil where nobody can be asked.
	AskSecret func(ctx context.Context, clientID, tokenURL string) (string, error)
	// NewSecret asks even if a secret is known, or none seems needed.
	NewSecret bool
	// Show takes the user to the authorization page, whose address is http or https.
	Show func(address string)
	// Farewell is the text of the page that the browser ends on.
	Farewell string
}

// Login runs the authorization flow and stores its token. It fails with a health.Reason,
// having stored no token and no secret.
func (m *Manager) Login(ctx context.Context, login Login) error {
	err := m.login(WithRoute(ctx, login.Target.Route), login)
	if err == nil {
		return nil
	}
	reason, explained := errors.AsType[health.Reason](err)
	switch {
	case ctx.Err() != nil && reason.Cause != health.CauseNoReturn:
		return health.Reason{Cause: health.CauseLoginAbandoned}
	case !explained:
		return failed(err.Error())
	case reason.Cause == health.CauseSignInClosed:
		if err := m.markClosed(login.Target.URL); err != nil {
			log.Printf("remembering a refused registration: %v", err)
		}
	}
	return reason
}

// login joins the SDK's parts itself. The SDK's AuthorizationCodeHandler guesses an issuer
// when it dislikes the metadata, may send a code twice, and gives errors with no types.
func (m *Manager) login(ctx context.Context, login Login) error {
	challenges, err := m.challenges(ctx, login.Target)
	if err != nil {
		return err
	}
	// The keyring comes first, so that the user does not consent for nothing.
	if err := unlock(ctx, m.secrets); err != nil {
		return keyringReason(err)
	}
	named, _ := MissingScope(challenges)
	stepUp := cmp.Or(m.missingScopes(ctx, login.Target), named) // before the grant is read, as this may refresh it
	grants := m.grantStore(login.Target.URL)
	earlier, err := grants.loadWithin(ctx, userWait)
	if err != nil {
		return keyringReason(err)
	}
	found, err := discover(ctx, login.Target.URL, challenges, login.App)
	if err != nil {
		return err
	}
	g := grant{Issuer: found.issuer.Issuer, Resource: found.resource, TokenURL: found.issuer.TokenEndpoint}
	if !earlier.sharesIssuer(g) {
		earlier.Scope = ""
	}
	g.Scope = strings.Join(scopesToAsk(login.App.Scopes, found, earlier.Scope, stepUp), " ")
	callback, err := g.chooseClient(ctx, login, earlier, found.issuer)
	if err != nil {
		return err
	}
	defer callback.close()
	m.clearClosed(login.Target.URL)
	if err := g.authorize(ctx, found.issuer, callback, login); err != nil {
		return err
	}
	if err := m.store(ctx, grants, g); err != nil {
		return keyringReason(err)
	}
	return nil
}

// challenges gives the WWW-Authenticate headers for a request with no token. A server that guards only its calls sends none.
func (m *Manager) challenges(ctx context.Context, target check.Target) ([]string, error) {
	bare := check.Run(ctx, target)
	if bare.Failure.Cause == health.CauseUnauthorized {
		return bare.Challenge, nil
	}
	if !bare.Failure.IsZero() && !bare.Listed { // a tool may fail just for want of a token
		return nil, bare.Failure
	}
	m.forgetOffers(target.URL)
	if !m.offersSignIn(ctx, target.URL, requestWait) {
		return nil, health.Reason{Cause: health.CauseNoLoginNeeded}
	}
	return nil, nil
}

// missingScopes gives the scopes that the server wants beyond those of the stored token.
// The server names them only to a request with that token.
func (m *Manager) missingScopes(ctx context.Context, target check.Target) string {
	token, _ := m.Token(ctx, target.URL, "")
	if token == "" {
		return ""
	}
	scope, _ := MissingScope(check.Run(ctx, WithToken(target, token)).Challenge)
	return scope
}

// WithToken gives a target that bears an access token, beside its own headers.
func WithToken(target check.Target, token string) check.Target {
	own := target.Headers
	target.Headers = map[string]string{"Authorization": "Bearer " + token}
	maps.Copy(target.Headers, own)
	return target
}

// chooseClient gives g a client and a redirect URL: the user's app, an earlier registration or a new one.
func (g *grant) chooseClient(ctx context.Context, login Login, earlier grant, issuer *oauthex.AuthServerMeta) (*callback, error) {
	if login.App.ClientID != "" {
		if err := g.useOwnApp(ctx, login, earlier, issuer); err != nil {
			return nil, err
		}
	}
	if g.OwnApp || !earlier.clientReusable(ctx, *g) {
		earlier = grant{}
	}
	callback, err := listenForCallback(login.App.Callback, earlier.RedirectURL, login.Farewell)
	if err != nil {
		return nil, err
	}
	g.RedirectURL = callback.url
	if g.RedirectURL == earlier.RedirectURL { // a registration is good only for its own port
		g.ClientID, g.ClientSecret, g.AuthStyle = earlier.ClientID, earlier.ClientSecret, earlier.AuthStyle
	}
	if g.ClientID != "" {
		return callback, nil
	}
	if err := g.register(ctx, issuer, login.App.Callback); err != nil {
		callback.close()
		return nil, err
	}
	return callback, nil
}

func failed(text string) health.Reason {
	return health.Reason{Cause: health.CauseLoginFailed, Quote: text}
}
