package signin

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

// A discovery is what to tell the SDK's handler about a server.
type discovery struct {
	resource  string
	issuer    string
	challenge string
}

// discover reads the server's resource metadata before the SDK does. The SDK silently
// drops metadata whose resource differs from the URL at all, even by a trailing slash,
// and goes on to guess an issuer. We accept the harmless differences and refuse the rest.
func discover(ctx context.Context, client *http.Client, serverURL string, challenges []string) (discovery, error) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return discovery{}, err
	}
	origin := server.Scheme + "://" + server.Host
	const wellKnown = "/.well-known/oauth-protected-resource"
	places := []string{origin + wellKnown + strings.TrimSuffix(server.EscapedPath(), "/"), origin + wellKnown}
	scope := ""
	parsed, _ := oauthex.ParseWWWAuthenticate(challenges)
	for _, challenge := range parsed {
		if place := challenge.Params["resource_metadata"]; place != "" {
			places = append([]string{place}, places...)
		}
		if challenge.Scheme == "bearer" {
			scope = challenge.Params["scope"]
		}
	}
	challenge := `Bearer realm="mcp"`
	if scope != "" {
		challenge += fmt.Sprintf(", scope=%q", scope)
	}
	for _, place := range places {
		metadata, ok := fetchMetadata(ctx, client, place)
		if !ok {
			continue
		}
		if !covers(metadata.Resource, server) {
			return discovery{}, check.Reason{Cause: status.CauseLoginResource, Subject: metadata.Resource}
		}
		// Read again by the SDK's rules, to report what the handler would pass over in silence.
		if _, err := oauthex.GetProtectedResourceMetadata(ctx, place, metadata.Resource, client); err != nil {
			return discovery{}, err
		}
		return discovery{resource: metadata.Resource, issuer: metadata.AuthorizationServers[0], challenge: challenge + fmt.Sprintf(", resource_metadata=%q", place)}, nil
	}
	// Servers of revision 2025-03-26 have no such metadata, and are their own issuer.
	return discovery{resource: origin + server.EscapedPath(), issuer: origin, challenge: challenge}, nil
}

func fetchMetadata(ctx context.Context, client *http.Client, place string) (metadata oauthex.ProtectedResourceMetadata, ok bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil || request.URL.Scheme != "https" && !check.IsLoopback(request.URL.Hostname()) {
		return metadata, false
	}
	response, err := client.Do(request)
	if err != nil {
		return metadata, false
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&metadata)
	return metadata, err == nil && response.StatusCode == http.StatusOK && len(metadata.AuthorizationServers) > 0
}

// covers reports whether a resource is the server's URL, or a folder above it.
func covers(resource string, server *url.URL) bool {
	parsed, err := url.Parse(resource)
	folder := func(u *url.URL) string { return strings.TrimSuffix(u.Path, "/") + "/" }
	return err == nil && check.SameOrigin(parsed, server) && strings.HasPrefix(folder(server), folder(parsed))
}
