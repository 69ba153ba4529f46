package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
)

// hostFirst matches what follows "://" in a URL that has no user before its host.
var hostFirst = pattern(`^(?:\[[^\]]*\]|[^/?#@:;]*)(:\d+)?(?:[/?;]|$)`)

var (
	// embeddedURL ends at a space or a quote, unless that is in the password.
	embeddedURL = pattern(`[a-zA-Z][a-zA-Z0-9+.-]*://(?:[^\s/:@"'\[]*:(?:\d*[^\d\s/@"',.;:)$][^\n@]{0,64}@|[^\n@/]{1,64}@[\w.-]+(?:/|:\d))` +
		`[^\s"']*|[^\s"']+)`)
	// hostAndPort has a colon, but is no name with a value.
	hostAndPort = pattern(`^[\w.-]+:\d{1,5}/`)
	fullHost    = pattern(`^(?:localhost|[\w.-]+\.[a-z]{2,}|[\d.]{7,}|[\w.-]+:\d+)(?:[:/?]|$)`)
	parameter   = pattern(`[?&;][\w.-]+=`)
)

// hideURL remembers a URL's secrets and returns it without them. It works on the text,
// because a URL that does not parse has secrets too.
func (m *Mask) hideURL(address string) string {
	shown, rest := "", address
	if scheme, after, hasScheme := strings.Cut(address, "://"); hasScheme {
		shown, rest = scheme+"://", after
	}
	if end := userInfoEnd(shown, rest); end >= 0 {
		shown, rest = shown+m.hideUserInfo(rest[:end])+"@", rest[end+1:]
	}
	m.hideNamed(strings.TrimPrefix(rest, hostAndPort().FindString(rest)))
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	shown += m.hidePath(rest)
	if hasQuery {
		shown += "?" + m.hideQuery(query)
	}
	return shown
}

// userInfoEnd finds the @ before the host, or -1. People leave / ? # and @ unescaped in
// passwords, while paths and queries hold an @ of their own.
func userInfoEnd(scheme, rest string) int {
	first := strings.Index(rest, "@")
	if first < 0 {
		return -1
	}
	if host := hostFirst().FindStringSubmatch(rest); host != nil {
		// In a database URL, what looks like a port may be the start of a password.
		if host[1] == "" || strings.HasPrefix(scheme, "http") || strings.Contains(rest[:first], "=") {
			return -1
		}
	}
	path := len(rest)
	if end := strings.IndexAny(rest[first:], "/?"); end >= 0 {
		path = first + end
	}
	query := len(rest)
	if found := parameter().FindStringIndex(rest[path:]); found != nil {
		query = path + found[0]
	}
	// Only on the web does a path hold an @, and there no host follows it.
	last := strings.LastIndex(rest[:query], "@")
	if !strings.HasPrefix(scheme, "http") || fullHost().MatchString(rest[last+1:]) {
		return last
	}
	return strings.LastIndex(rest[:path], "@")
}

func (m *Mask) hideUserInfo(info string) string {
	user, password, hasPassword := strings.Cut(info, ":")
	m.addCredential(base64.StdEncoding.EncodeToString([]byte(unescape(user) + ":" + unescape(password)))) // as Basic sends it

	if !hasPassword || password == "" || looksLikeToken(user) { // a token in the user's place
		m.addEscaped(user)
		m.addEscaped(password)
		return Hidden
	}
	m.addEscaped(password)
	return user + ":" + Hidden
}

var segmentPunctuation = strings.NewReplacer(":", "-", "~", "-", "/", "+")

func (m *Mask) hidePath(hostAndPath string) string {
	segments := strings.Split(hostAndPath, "/")
	for i, segment := range segments {
		parts := strings.Split(segment, ";")
		if i > 0 && looksLikeToken(segmentPunctuation.Replace(unescape(parts[0]))) {
			m.addEscaped(parts[0])
			parts[0] = Hidden
		}
		for j, pair := range parts[1:] {
			if name, value, _ := strings.Cut(pair, "="); m.isSecretValue(name, value) {
				m.addEscaped(value)
				parts[j+1] = name + "=" + Hidden
			}
		}
		segments[i] = strings.Join(parts, ";")
	}
	return strings.Join(segments, "/")
}

func (m *Mask) hideQuery(query string) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, hasValue := strings.Cut(pair, "=")
		pairs[i] = name + "=" + Hidden
		if !hasValue || strings.Trim(value, "=") == "" && looksLikeToken(pair) { // the = is base64's
			name, value, pairs[i] = "", pair, Hidden
		}
		if m.isSecretWord(name, unescape(value)) {
			m.addEscaped(value)
		}
	}
	return strings.Join(pairs, "&")
}

// addEscaped remembers a part of a URL as written, and as a server may decode it.
func (m *Mask) addEscaped(part string) {
	m.addCredential(part)
	m.addCredential(unescape(part))
	m.addCredential(unescape(strings.ReplaceAll(part, "+", " ")))
}

func unescape(part string) string {
	decoded, _ := url.PathUnescape(part)
	return cmp.Or(decoded, part)
}

// SendsCredentials reports whether a request to a URL with these headers bears credentials.
func SendsCredentials(address string, headers map[string]string) bool {
	for name := range headers {
		if IsSecretName(name) {
			return true
		}
	}
	if !strings.ContainsAny(address, "@?") {
		return false
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	for name := range parsed.Query() {
		if IsSecretName(name) {
			return true
		}
	}
	return parsed.User != nil
}
