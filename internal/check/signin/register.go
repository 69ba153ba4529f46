package signin

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// register makes a new OAuth client for g's redirect URL and scope.
func (g *grant) register(ctx context.Context, issuer *oauthex.AuthServerMeta, at spec.Callback) error {
	grantTypes := []string{"authorization_code"}
	if len(issuer.GrantTypesSupported) == 0 || slices.Contains(issuer.GrantTypesSupported, "refresh_token") {
		grantTypes = append(grantTypes, "refresh_token")
	}
	httpClient := newClient(ctx)
	watch := &allowListDetector{RoundTripper: httpClient.Transport}
	httpClient.Transport = watch
	client, err := oauthex.RegisterClient(ctx, issuer.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "mcptray", ApplicationType: "native", RedirectURIs: []string{g.RedirectURL}, TokenEndpointAuthMethod: "none",
		GrantTypes: grantTypes, ResponseTypes: []string{"code"},
		Scope: g.Scope, // some issuers grant only what the client was registered with
	}, httpClient)
	switch {
	case err != nil && watch.refused:
		return health.Reason{Cause: health.CauseSignInClosed}
	case err != nil:
		return registrationReason(err, RedirectURL(at))
	}
	g.ClientID, g.ClientSecret = client.ClientID, client.ClientSecret
	g.AuthStyle = authStyle(g.ClientSecret, client.TokenEndpointAuthMethod, issuer)
	return nil
}

// An allowListDetector notices a 403 in plain text, which is how Figma answers a client that is not on its list.
// A provider that wants a client registered by hand says so in JSON, and a firewall in HTML.
type allowListDetector struct {
	http.RoundTripper
	refused bool
}

func (w *allowListDetector) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.RoundTripper.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusForbidden {
		return response, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadataBytes))
	_ = response.Body.Close()
	w.refused = err == nil && len(body) > 0 && !json.Valid(body) && !isWebPage("", body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func registrationReason(err error, redirect string) health.Reason {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return failed("registration: " + request.Err.Error())
	}
	// What follows a colon is the answer's body, which may hold a client secret.
	text, _, _ := strings.Cut(err.Error(), ": ")
	if refused, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
		text = strings.TrimSpace(refused.ErrorCode + " " + refused.ErrorDescription)
	}
	return health.CauseNoClient.With(redirect).Quoting(text)
}

// clientReusable reports whether the client of an earlier sign-in will do for the next, so that
// each does not leave another one behind at the issuer. An issuer that still knows the
// client refuses a made-up refresh token as a bad grant, not as a bad client.
func (g grant) clientReusable(ctx context.Context, next grant) bool {
	if g.OwnApp || !g.sharesIssuer(next) || g.Scope != next.Scope {
		return false
	}
	_, err := g.refresh(ctx, rand.Text())
	return refusal(err) == invalidGrant
}
