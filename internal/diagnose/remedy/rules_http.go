package remedy

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcptray/internal/health"
)

var (
	loginWords = `(?i:\b(sign|log)[ -]?(in|on)\b|\bSSO\b|Cloudflare Access|authentik|Authelia|Keycloak|\bвход\b|авторизаци)`
	// htmlPage starts a pattern for a page, where a POST should have met the server.
	htmlPage = `(?is)^(not-mcp|http 40[0135]|unauthorized) .*`
)

// httpRules read one line that answerLine makes: the cause, the status, and then what the server said.
var httpRules = []rule{
	{
		source: "apache/doris-mcp-server#203; haierkeys/fast-note-sync-service#424", advice: health.AdviceAllowHost,
		line: re(`(?is)^http (421 |4\d\d .*((invalid|forbidden|disallowed|untrusted|unknown)[ _:]*(http_)?host|` +
			`host( header)?( \S+)? (is )?not (allowed|permitted|trusted)|DNS rebinding))`),
	},
	{
		source: "airbytehq/PyAirbyte#1120", advice: health.AdviceAllowOrigin,
		line: re(`(?is)^http 40[03] .*((invalid|forbidden|missing|disallowed)[ _:]*origin|origin( header)?( \S+)? (is )?(not allowed|required))`),
	},
	{source: "bh-rat/context-awesome#11", advice: health.AdvicePassAccept, line: re(`(?is)^http (406 |400 .*(not acceptable|must accept))`)},
	{source: "RFC 9110, section 15.5.16", advice: health.AdvicePassContentType, line: re(`^http 415 `)},
	{
		source: "the TypeScript SDK's client", advice: health.AdviceReplyType, unless: re(`^not-mcp 0 (application/json|text/html)`),
		line: re(`(?s)^not-mcp 0 (?P<type>[^,]+), (\{.*"jsonrpc"|(event|data): )`),
	},
	{
		source: "Go's and nginx's error texts", advice: health.AdviceUseHTTPS,
		line: re(`(?is)^http 400 .*HTTP request (was sent )?to (an )?HTTPS`),
	},
	{
		source: "Go's error texts", advice: health.AdviceUseHTTP,
		line: re(`^tls 0 .*(HTTP response to HTTPS client|not look like a TLS handshake)`),
	},
	{source: "Go's error texts", advice: health.AdviceRenewCertificate, line: re(`^tls 0 .*certificate (has expired|is expired)`)},
	{
		source: "Go's error texts", advice: health.AdviceCertificateName,
		line: re(`^tls 0 .*(certificate is (valid for|not valid for any names)|doesn't contain any IP SANs)`),
	},
	{
		source: "the SDKs' error texts", advice: health.AdvicePassSession,
		line: re(`(?is)^http 400 .*((missing|no valid) session|session.?id.{0,20}required|server not initialized)`),
	},
	{source: "Cloudflare's challenge page", advice: health.AdviceBotCheck, line: re(`(?s)^http (403|503) (Just a moment|Attention Required)`)},
	{
		source: "the pages of sign-in gateways", advice: health.AdviceLoginPage,
		line: re(htmlPage + `(<title[^>]*>[^<]*` + loginWords + `|<input[^>]+type=["']?password)`),
	},
	{
		source: "the addresses of sign-in gateways", advice: health.AdviceLoginPage,
		line: re(`(?i)^redirect 30[237] \S*(\b(log-?in|logon|sign[_-]?in|sso|saml2?|authorize|oauth2?)\b|cloudflareaccess|//accounts\.)`),
	},
	{
		source: "RFC 6750, section 3.1", advice: health.AdviceTokenScope,
		line: re(`(?is)^unauthorized .*(insufficient|missing|required)[ _]scope`),
	},
	{
		source: "RFC 6750, section 3.1", advice: health.AdviceRenewToken,
		line: re(`(?i)^unauthorized \d+ [^\n]*(expired|revoked)|^http 403 [^\n]*\b(token|key)( has| is| was)? (expired|revoked)`),
	},
	{source: "RFC 9110, section 15.5.3", advice: health.AdviceCheckPlan, line: re(`^http 402 `)},
	{
		source: "RFC 9110, section 15.5.8", advice: health.AdviceProxyCredentials,
		line: re(`^http 407 |^(network|proxy) 0 .*Proxy Authentication Req`),
	},
	{source: "ngrok's and Cloudflare's error pages", advice: health.AdviceStartTunnel, line: re(`(?s)^http (530 |\d+ .*ERR_NGROK_3200)`)},
	{source: "RFC 9110, section 15.5", advice: health.AdviceCheckPath, line: re(`^http (404|405|410|422|501) `)},
	{source: "RFC 9110, section 15.5.4", advice: health.AdviceCheckRights, line: re(`^http 403 `)},
	{source: "RFC 9110, section 15.6.1", advice: health.AdviceServerFault, line: re(`^http 500 `)},
	{source: "RFC 9110, section 15.6; Cloudflare's 52x", advice: health.AdviceBehindProxy, line: re(`^http (50[234]|52[0-4]) `)},
}

// answerLine puts a failure in the form that httpRules read.
func answerLine(failure health.Reason, body string) string {
	said := failure.Quote
	if failure.Cause == health.CauseRedirect {
		said = failure.Arg("address")
	}
	return string(failure.Cause) + " " + cmp.Or(failure.Arg("status"), failure.Arg("code"), "0") + " " + said + "\n" + body
}

// forURL gives the remedy for a server that is reached over HTTP.
func forURL(failure health.Reason, c Facts) health.Remedy {
	switch {
	case c.Sibling.URL != "":
		return siblingRemedy(c)
	case failure.Cause == health.CauseTimeout:
		return health.Remedy{Advice: health.AdviceRestartServer}
	}
	remedy, _ := firstRemedy(httpRules, answerLine(failure, c.Body), "", c.Target)
	switch {
	case failure.Cause == health.CauseHTTP && strings.HasPrefix(c.Refusal.Request, "notifications/") && isByStatusAlone(remedy):
		remedy = health.Remedy{Advice: health.AdviceAcceptNotification}
	case remedy.Advice == health.AdviceAllowHost:
		remedy = health.AdviceAllowHost.With(sentHost(c))
	case remedy.Advice == "" && failure.Cause == health.CauseUnauthorized && lacksScheme(header(c, "Authorization")):
		remedy.Advice = health.AdviceAddBearer
	}
	return remedy
}

// isByStatusAlone reports a remedy that blames the address or the server as a whole, though both have served initialize.
func isByStatusAlone(remedy health.Remedy) bool {
	return slices.Contains([]health.Advice{"", health.AdviceCheckPath, health.AdviceServerFault}, remedy.Advice)
}

func siblingRemedy(c Facts) health.Remedy {
	remedy := health.AdviceOtherPath.With(c.Sibling.URL, string(c.Sibling.Transport))
	switch {
	case c.Sibling.SamePath:
		remedy.Advice = health.AdviceOtherTransport
	case c.Sibling.Transport != c.Target.Transport:
		remedy.Advice = health.AdviceOtherPathAndTransport
	}
	return remedy
}

func header(c Facts, wanted string) string {
	for name, value := range c.Target.Headers {
		if strings.EqualFold(name, wanted) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func sentHost(c Facts) string {
	address, err := url.Parse(c.Target.URL)
	if host := header(c, "Host"); host != "" || err != nil {
		return host
	}
	return address.Host
}

func lacksScheme(authorization string) bool {
	return authorization != "" && !strings.Contains(authorization, " ") && !strings.EqualFold(authorization, "Bearer")
}
