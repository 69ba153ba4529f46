package secret

import (
	"slices"
	"strings"
	"unicode"
)

// tokenPrefixes begin the tokens of well-known services. They are matched in either letter case.
const tokenPrefixes = `gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|sk-|[sr]k_(?:live|test)_|whsec_|xox[abcdeprs]-|xapp-|AKIA|AIza|ya29\.|` +
	`GOCSPX-|eyJ|ntn_|sntry[su]_|lin_api_|figd_|tvly-|ATATT|sbp_|sb_secret_|hf_|npm_|pypi-|dckr_pat_|do[opr]_v1_|shp(?:at|ss)_|` +
	`gsk_|xai-|pplx-|r8_|glsa_|hvs\.|dp\.(?:st|pt)\.|PMAK-|AGE-SECRET-KEY-`

var (
	prefixed = pattern(`(?i)\b(?:` + tokenPrefixes + `)([\w.-]{12,})`)
	// wordsOnly is the rest of a name such as HF_HUB_DISABLE_TELEMETRY or sk-learn-mcp-server.
	wordsOnly = pattern(`^(?:(?:[A-Z]?[a-z]{1,11}|[A-Z]{1,11}|\d{1,2})(?:[-_.]+|$))+$`)
	bearer    = pattern(`(?i)\bbearer\s+([\w.~+/=-]{12,})`)
	// Documentation has "bearer" before these.
	proseAfterBearer = pattern(`(?i)auth|token|credential`)
	// privateKey also finds a key that has lost its start or its end.
	privateKey = pattern(`(?i)-----BEGIN[A-Z ]* PRIVATE KEY[A-Z ]*-----\s*(?:((?s:.*?))\s*-----END|((?:[\w+/=\\]+\s*)+))|` +
		`((?:[\w+/=]{16,}\s+)*[\w+/=]+)\s+-----END[A-Z ]* PRIVATE KEY`)
	// loginInDSN finds the password in user:password@host:port, Go's user:password@tcp(host) and Oracle's thin:user/password@host.
	loginInDSN = pattern(`:thin:[^\s/@]+/("[^"]+"|\S+)@|:(\S+|[^\s:][^:\n]*)@(?:tcp|unix)\(|` +
		`(?:^|[\s="'])[\w.-]+:([^\s/]+)@[\w.-]+:\d{4,5}\b`)
	// oracleLogin is user/password@host, which reads like owner/repository@revision.
	oracleLogin = pattern(`(?:^|[\s="'(])\pL[\w$#]*/(?:([^\s/]\S*)@[\w./-]+:\d{4,5}\b|("[^"]+"|[^\s/]+)@[\w(/])`)
	revision    = pattern(`^(?:v?\d+(?:\.\w+){0,2}|main|master|latest|next|beta|dev|develop|HEAD|sha256|[\da-f]{7,})(?:$|[-_])`)
)

func hasTokenPrefix(word string) bool {
	match := prefixed().FindStringSubmatch(word)
	return match != nil && !wordsOnly().MatchString(match[1])
}

// eachGroup calls found with the first group that took part in each match.
func eachGroup(matches [][]int, found func(start, end int)) {
	for _, match := range matches {
		if at := slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 }); at >= 0 {
			found(match[2+at], match[3+at])
		}
	}
}

// eachShape finds what is a secret by its looks alone, such as one that a server loaded by itself. With doubtful it also gives
// the names that only resemble one. Each pattern runs only on text that may match, as thousands of descriptions pass through here.
func eachShape(text string, doubtful bool, found func(start, end int)) {
	const shortestToken = 15
	for start, end := 0, 0; end < len(text); start = end + 1 {
		if end = wordEnd(text, start); end-start < shortestToken || !doubtful && isWords(text[start:end]) {
			continue
		}
		if match := prefixed().FindStringIndex(text[start:end]); match != nil && (doubtful || hasTokenPrefix(text[start:end])) {
			found(start+match[0], end)
		}
	}
	lower := foldCase(text)
	if strings.Contains(lower, "bearer") {
		eachGroup(bearer().FindAllStringSubmatchIndex(text, -1), func(start, end int) {
			if value := text[start:end]; !proseAfterBearer().MatchString(value) || strings.ContainsAny(value, "0123456789") {
				found(start, end)
			}
		})
	}
	if strings.Contains(lower, "private key") {
		eachGroup(privateKey().FindAllStringSubmatchIndex(text, -1), found)
	}
	eachLogin(text, found)
	repeated := map[string]bool{}
	eachNamed(text, lower, func(n named) bool {
		isSecret := n.looksSecret() || doubtful && looksGenerated(n.value)
		if isSecret {
			found(n.start, n.start+len(n.value))
		}
		if isSecret && !n.crowded && !repeated[n.value] && looksGenerated(n.value) {
			repeated[n.value] = true
			each(text, n.value, func(at int) { found(at, at+len(n.value)) })
		}
		return isSecret
	})
}

// isWords is the quick test that spares most long names the patterns.
func isWords(name string) bool {
	const longestWord = 11
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(word) > longestWord || !allOf(word, unicode.IsLower) {
			return false
		}
	}
	return true
}

// eachLogin finds the passwords in URLs and in the addresses of databases.
func eachLogin(text string, found func(start, end int)) {
	if !strings.Contains(text, "@") {
		return
	}
	if strings.Contains(text, "://") {
		for _, match := range embeddedURL().FindAllStringIndex(text, -1) {
			scheme, rest, _ := strings.Cut(text[match[0]:match[1]], "://")
			start, end := match[1]-len(rest), max(0, userInfoEnd(scheme, rest))
			if colon := strings.Index(rest[:end], ":"); colon >= 0 {
				found(start+colon+1, start+end)
			} else if looksLikeToken(rest[:end]) {
				found(start, start+end)
			}
		}
	}
	if strings.Contains(text, ":") {
		eachGroup(loginInDSN().FindAllStringSubmatchIndex(text, -1), found)
	}
	if strings.Count(text, "/") > 2*strings.Count(text, "://") {
		eachGroup(oracleLogin().FindAllStringSubmatchIndex(text, -1), func(start, end int) {
			if host := text[end+1 : wordEnd(text, end+1)]; !revision().MatchString(host) {
				found(start, end)
			}
		})
	}
}

func isWordByte(b byte) bool {
	return 'a' <= b|' ' && b|' ' <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b == '.'
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}
