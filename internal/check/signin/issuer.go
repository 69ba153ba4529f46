package signin

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcptray/internal/health"
)

// findIssuer reads a sign-in server's metadata. The SDK's reader gives up at an HTML page, and allows for neither Entra nor Cognito.
func findIssuer(ctx context.Context, issuer string) (*oauthex.AuthServerMeta, error) {
	issuer = strings.TrimSuffix(issuer, "/")
	if !isSecure(issuer) {
		return nil, health.Reason{Cause: health.CauseUnsafePage}
	}
	for _, address := range issuerMetadataURLs(issuer) {
		var metadata oauthex.AuthServerMeta
		switch err := fetchMetadata(ctx, address, &metadata); {
		case errors.Is(err, errNoMetadata):
		case err != nil:
			return nil, failed("the sign-in server's metadata: " + err.Error())
		default:
			return &metadata, validateIssuer(&metadata, issuer)
		}
	}
	// The defaults of revision 2025-03-26, which demands PKCE of every server.
	return &oauthex.AuthServerMeta{
		Issuer: issuer, AuthorizationEndpoint: issuer + "/authorize", TokenEndpoint: issuer + "/token",
		RegistrationEndpoint: issuer + "/register", CodeChallengeMethodsSupported: []string{s256},
	}, nil
}

const s256 = "S256"

// issuerMetadataURLs are in the order that the MCP specification gives.
func issuerMetadataURLs(issuer string) []string {
	u, _ := url.Parse(issuer)
	origin, path := u.Scheme+"://"+u.Host, u.EscapedPath()
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	return slices.Compact([]string{origin + oauth + path, origin + openID + path, origin + path + openID})
}

func validateIssuer(metadata *oauthex.AuthServerMeta, asked string) error {
	methods := metadata.CodeChallengeMethodsSupported
	switch {
	case !sameIssuer(metadata.Issuer, asked) && !standsForTenant(asked, metadata.Issuer):
		return health.CauseWrongIssuer.With(asked).Quoting(metadata.Issuer)
	case !isEndpoint(metadata.AuthorizationEndpoint):
		return health.Reason{Cause: health.CauseUnsafePage}
	case !isEndpoint(metadata.TokenEndpoint):
		return failed("the sign-in server has no https token_endpoint")
	case metadata.RegistrationEndpoint != "" && !isEndpoint(metadata.RegistrationEndpoint):
		return failed("the sign-in server has no https registration_endpoint")
	case len(methods) > 0 && !slices.Contains(methods, s256):
		return health.Reason{Cause: health.CauseNoPKCE}
	}
	return nil
}

// isEndpoint keeps untrusted metadata from aiming a request at a bare address inside the user's network.
func isEndpoint(address string) bool {
	if !isSecure(address) {
		return false
	}
	u, _ := url.Parse(address)
	ip, err := netip.ParseAddr(u.Hostname())
	if err != nil {
		return true
	}
	ip = ip.Unmap()
	carrierNAT := netip.MustParsePrefix("100.64.0.0/10")
	return ip.IsLoopback() || ip.IsGlobalUnicast() && !ip.IsPrivate() && !carrierNAT.Contains(ip)
}

func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }
