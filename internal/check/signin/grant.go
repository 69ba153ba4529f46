package signin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcptray/internal/health"
)

// expiryMargin lets a token outlast the check that it is fetched for.
const expiryMargin = 30 * time.Second

// A grant is one sign-in, bound to a server's URL by its place in the keyring and to the
// issuer by the only address that it is ever refreshed at. Its JSON names are a format.
type grant struct {
	Issuer   string `json:"issuer"`
	Resource string `json:"resource"` // "" for an issuer that must not be sent one
	TokenURL string `json:"tokenUrl"`
	Scope    string `json:"scope,omitempty"`

	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret,omitempty"`
	OwnApp       bool   `json:"ownApp,omitempty"` // the user registered the client
	// AuthStyle is never auto-detection, which sends a code or a refresh token twice.
	AuthStyle   oauth2.AuthStyle `json:"authStyle"`
	RedirectURL string           `json:"redirectUrl"`

	Access  string    `json:"access,omitempty"` // "" once the grant has ended
	Refresh string    `json:"refresh,omitempty"`
	Expiry  time.Time `json:"expiry,omitzero"`
}

func (g grant) validFor(margin time.Duration) bool {
	return g.Access != "" && (g.Expiry.IsZero() || time.Until(g.Expiry) > margin)
}

func (g grant) sharesIssuer(other grant) bool {
	return sameIssuer(g.Issuer, other.Issuer) && g.TokenURL == other.TokenURL
}

// renewed gives the grant with a usable access token, or else the reason why it has none.
// Either way, a grant that has changed must be saved.
func (g grant) renewed(ctx context.Context, rejected string) (grant, health.Reason) {
	signedOut := health.Reason{Cause: health.CauseSignedOut}
	stillGood := g.Access != rejected && g.validFor(0)
	if stillGood && (g.Refresh == "" || g.validFor(expiryMargin)) {
		return g, health.Reason{}
	}
	if g.Refresh == "" {
		return g, signedOut
	}
	fresh, err := g.refresh(ctx, g.Refresh)
	switch code := refusal(err); {
	case err == nil:
		g.Access, g.Refresh, g.Expiry = fresh.AccessToken, cmp.Or(fresh.RefreshToken, g.Refresh), fresh.Expiry
		return g, health.Reason{}
	case code == invalidGrant:
		g.Access, g.Refresh = "", "" // the registration may serve the next sign-in
		return g, signedOut
	case code == "invalid_client" && g.OwnApp: // the issuer that its secret belongs to must not be forgotten
		g.Access, g.Refresh = "", ""
		return g, signedOut
	case code == "invalid_client":
		return grant{}, signedOut
	case stillGood:
		return g, health.Reason{}
	case code != "": // issuers word a revocation in many ways, but this may yet be a passing fault
		return g, signedOut
	}
	return g, health.Reason{Cause: health.CauseIssuerDown, Quote: tokenErrorText(err)}
}

// refresh goes through clientcredentials because oauth2's own refresh cannot send the
// resource, which MCP requires.
func (g grant) refresh(ctx context.Context, refreshToken string) (*oauth2.Token, error) {
	config := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refreshToken}},
	}
	if g.Resource != "" {
		config.EndpointParams.Set("resource", g.Resource)
	}
	return config.Token(withClient(ctx))
}

const invalidGrant = "invalid_grant"

// refusal gives the OAuth error code if the issuer has turned a request down, rather than
// merely failed to serve it.
func refusal(err error) string {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || answer.Response.StatusCode >= http.StatusInternalServerError || answer.Response.StatusCode == http.StatusTooManyRequests ||
		slices.Contains([]string{"server_error", "temporarily_unavailable", "slow_down"}, answer.ErrorCode) {
		return ""
	}
	return answer.ErrorCode
}

// tokenErrorText says why a token request failed. It leaves out the answer's body, which
// may echo the credentials.
func tokenErrorText(err error) string {
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return "HTTP " + answer.Response.Status
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err.Error()
	}
	return err.Error()
}
