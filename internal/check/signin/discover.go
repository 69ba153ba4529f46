package signin

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A discovery says where to sign in to a server, and what to ask for.
type discovery struct {
	resource string // "" if the issuer must not be sent one
	scopes   []string
	issuer   *oauthex.AuthServerMeta
}

// discover departs from the specification only for an app of the user's own: they have chosen its provider, not the server.
func discover(ctx context.Context, serverURL string, challenges []string, app spec.App) (discovery, error) {
	challenge := bearerParams(challenges)
	resource, err := findResource(ctx, serverURL, challenge["resource_metadata"])
	if err != nil {
		return discovery{}, err
	}
	asked := resource.AuthorizationServers[0]
	issuer, err := findIssuer(ctx, asked)
	if err != nil {
		return discovery{}, err
	}
	found := discovery{resource: resource.Resource, scopes: strings.Fields(challenge["scope"]), issuer: issuer}
	if len(found.scopes) == 0 {
		found.scopes = resource.ScopesSupported
	}
	switch {
	case app.ClientID != "" && isEntra(asked): // it takes the audience from the scopes, and refuses a resource that differs
		found.resource = ""
	case app.ClientID != "": // the user has chosen the provider, and Entra and Cognito support S256 without saying so
	case issuer.RegistrationEndpoint == "", !sameIssuer(asked, issuer.Issuer), isEntraAppURI(found.resource, asked):
		return discovery{}, health.CauseNoClient.With(RedirectURL(app.Callback))
	case len(issuer.CodeChallengeMethodsSupported) == 0:
		return discovery{}, health.CauseUnsaidPKCE.With(RedirectURL(app.Callback))
	}
	return found, nil
}

// findResource reads the server's own metadata. The SDK's reader refuses a resource that
// differs from the URL at all, even by a trailing slash; we accept the harmless differences.
func findResource(ctx context.Context, serverURL, named string) (oauthex.ProtectedResourceMetadata, error) {
	var none oauthex.ProtectedResourceMetadata
	server, err := url.Parse(serverURL)
	if err != nil {
		return none, err
	}
	for _, address := range slices.Compact(append([]string{named}, resourceMetadataURLs(server)...)) {
		found, err := fetchResource(ctx, address)
		switch {
		case err != nil:
		case describes(found, server):
			return found, nil
		default:
			return none, health.CauseLoginResource.With(found.Resource)
		}
	}
	if named != "" {
		return none, failed("no usable resource metadata at " + named)
	}
	// Servers of revision 2025-03-26 have no such metadata, and are their own issuer.
	origin := server.Scheme + "://" + server.Host
	return oauthex.ProtectedResourceMetadata{Resource: origin + server.EscapedPath(), AuthorizationServers: []string{origin}}, nil
}

func resourceMetadataURLs(server *url.URL) []string {
	wellKnown := server.Scheme + "://" + server.Host + "/.well-known/oauth-protected-resource"
	return slices.Compact([]string{wellKnown + strings.TrimSuffix(server.EscapedPath(), "/"), wellKnown})
}

func fetchResource(ctx context.Context, address string) (metadata oauthex.ProtectedResourceMetadata, err error) {
	err = fetchMetadata(ctx, address, &metadata)
	if err == nil && len(metadata.AuthorizationServers) == 0 {
		err = errNoMetadata
	}
	return metadata, err
}

func describes(metadata oauthex.ProtectedResourceMetadata, server *url.URL) bool {
	return covers(metadata.Resource, server) || isEntraAppURI(metadata.Resource, metadata.AuthorizationServers[0])
}

// covers reports whether a resource is the server's URL, or a folder above it.
func covers(resource string, server *url.URL) bool {
	parsed, err := url.Parse(resource)
	folder := func(u *url.URL) string { return strings.TrimSuffix(u.Path, "/") + "/" }
	return err == nil && check.SameOrigin(parsed, server) && strings.HasPrefix(folder(server), folder(parsed))
}
