package signin

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/oauth2"
)

// Entra is known by the form of its issuer, https://HOST/TENANT/v2.0, as it has a host for each national cloud and for many customers.
var (
	entraIssuer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(https?://[^/]+)/([^/]+)/v2\.0/?$`) })
	tenantID    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`) })
)

// anyTenant stands in Entra's metadata for the tenant of whoever will sign in.
const anyTenant = "{tenantid}"

func isEntra(issuer string) bool { return entraIssuer().MatchString(issuer) }

// isEntraAppURI reports whether a resource is the name of an Entra application, which is no address.
func isEntraAppURI(resource, issuer string) bool {
	return isEntra(issuer) && strings.HasPrefix(resource, "api://")
}

// standsForTenant reports whether given is an issuer that Entra may return when asked for another.
// Only the tenant may differ, and only if the one asked for is an alias, not an id.
func standsForTenant(asked, given string) bool {
	a, g := entraIssuer().FindStringSubmatch(asked), entraIssuer().FindStringSubmatch(given)
	if a == nil || g == nil || a[1] != g[1] {
		return false
	}
	tenant, answered := a[2], g[2]
	if slices.Contains([]string{"common", "organizations"}, tenant) {
		return answered == anyTenant
	}
	isAlias := tenant == anyTenant || tenant == "consumers" || strings.Contains(tenant, ".")
	return isAlias && tenantID().MatchString(answered)
}

// isOneOfItsTenants reports whether iss fills in the tenant that an issuer's metadata leaves open.
func isOneOfItsTenants(issuer, iss string) bool {
	return strings.Contains(issuer, "/"+anyTenant+"/") && standsForTenant(issuer, iss)
}

// offlineOptions ask Google for a refresh token. It has no offline_access scope, and gives one only on a fresh consent.
func offlineOptions(issuer string) []oauth2.AuthCodeOption {
	if !sameIssuer(issuer, "https://accounts.google.com") {
		return nil
	}
	return []oauth2.AuthCodeOption{oauth2.AccessTypeOffline, oauth2.ApprovalForce}
}

// isDocumentURL reports whether a client id is the address of a client ID metadata document. Such a client has no secret.
func isDocumentURL(clientID string) bool {
	u, err := url.Parse(clientID)
	return err == nil && u.Scheme == "https" && u.Host != ""
}

// The standard codes, then GitHub's and Slack's words for the same.
var (
	badClientCodes = []string{
		"invalid_client", "unauthorized_client", "incorrect_client_credentials", "bad_client_secret", "invalid_client_id",
	}
	badRedirectCodes = []string{"invalid_redirect_uri", "redirect_uri_mismatch", "bad_redirect_uri"}
)
