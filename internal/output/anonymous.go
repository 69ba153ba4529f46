package output

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcptray/internal/sys/network"
	"mcptray/internal/sys/safetext"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	userInURL  = pattern(`//[^\s/]*@`)
	email      = pattern(`[\pL\d._%+-]+@(?:[\pL\d-]+\.)+\pL{2,}`)
	withColons = pattern(`[\pL\d.]*(?::[\pL\d.]*){2,}(?:%\w+)?`)
)

// anonymous leaves out who and where the user is.
func anonymous(text, home string) string {
	homes := []string{home}
	if target, err := filepath.EvalSymlinks(home); err == nil {
		homes = append(homes, target)
	}
	slices.SortFunc(homes, func(a, b string) int { return len(b) - len(a) }) // /var/home/ann before /home/ann
	for _, path := range slices.Compact(homes) {
		if len(path) > len(`C:\`) {
			text = withoutHome(text, path)
		}
	}
	text = userInURL().ReplaceAllLiteralString(text, "//")
	text = email().ReplaceAllLiteralString(text, safetext.Hidden)
	return withoutHosts(text)
}

func withoutHome(text, home string) string {
	home = strings.TrimRight(home, `\/`)
	path := regexp.MustCompile(`(?i)` + anySpellingOf(home) + `([\pL\d]|[-_.]+[\pL\d])?`)
	text = path.ReplaceAllStringFunc(text, func(found string) string {
		switch rest := path.FindStringSubmatch(found)[1]; {
		case rest == "" && strings.HasSuffix(found, "…"):
			return "~…"
		case rest == "":
			return "~"
		case strings.IndexAny(rest, "-_.") == 0: // another folder, which has the user's name in its own
			return safetext.Hidden + rest
		}
		return found
	})
	if strings.LastIndexAny(home, `\/`) == 0 { // -root is more likely a flag, and names nobody
		return text
	}
	// Claude Code names a project's folder so: -home-ann-shop.
	dashed := regexp.MustCompile(`[^a-zA-Z\d]`).ReplaceAllString(home, "-")
	return regexp.MustCompile(`(?i)`+orCutShort(strings.Split(dashed, ""), strings.LastIndexAny(home, `\/`))+`([^\pL\d]|$)`).
		ReplaceAllString(text, "~${1}")
}

// anySpellingOf matches a path as programs print it: with either slash, doubled or not, and with any of its characters
// escaped as in a URL, in JSON or byte by byte.
func anySpellingOf(path string) string {
	var characters []string
	lastSlash := 0
	for _, r := range path {
		if r == '/' || r == '\\' {
			lastSlash, characters = len(characters), append(characters, `(?:[\\/]|%(?:25)?(?:2F|5C))+`)
			continue
		}
		spellings := []string{regexp.QuoteMeta(string(r))}
		for _, cased := range slices.Compact([]rune{unicode.ToLower(r), unicode.ToUpper(r)}) {
			bytes := ""
			for _, b := range []byte(string(cased)) {
				bytes += fmt.Sprintf(`(?:(?:%%(?:25)?|\\+x)%02X|\\+%03o)`, b, b)
			}
			spellings = append(spellings, bytes, fmt.Sprintf(`\\+(?:u%04X|x%02X|u\{%X\})`, cased, cased, cased))
		}
		if r == ' ' {
			spellings = append(spellings, `\+`, `\\ `)
		}
		characters = append(characters, "(?:"+strings.Join(spellings, "|")+")")
	}
	return orCutShort(characters, lastSlash)
}

// orCutShort joins the patterns of a path's characters, so that it also matches when an ellipsis ends it within its last name.
func orCutShort(characters []string, lastSlash int) string {
	whole := min(len(characters), lastSlash+2)
	rest := ""
	for _, character := range slices.Backward(characters[whole:]) {
		rest = `(?:` + character + rest + `|(?:[\\%][\\%\w]{0,12})?(?:…|\.\.\.))`
	}
	return strings.Join(characters[:whole], "") + rest
}

// The places where a host stands. Each pattern's group is the host.
var hostPatterns = []func() *regexp.Regexp{
	pattern(`://([\pL\d._-]+)`),
	pattern(`\b(\d{1,3}(?:\.\d{1,3}){3})\b`),
	// The words of resolvers, drivers and flags.
	pattern(`(?:ENOTFOUND |EAI_AGAIN |\blookup |(?i:resolve host(?:name)?:? |unknown ?host(?:exception)?:? |--host(?:name)? |` +
		`(?:host(?: ?name)?|data source|\bserver)=['"]?|(?:host(?: ?name)?['"]?:?|server (?:at|on)|resolve) ?['"]))([\pL\d][\pL\d._-]*)`),
	pattern(`\*\*\*@([\pL\d][\pL\d._-]*)`),
	pattern(`(?:^|[\s'"(=@,\[])(\pL[\pL\d._-]*):\d{4,5}\b`),
	// A name under a country's domain or a usual one.
	pattern(`(?im)(?:^|[^\pL\d./\\_-])((?:[\pL\d-]+\.)+(?:[a-z]{2}|рф|com|net|org|edu|gov|biz|dev|app|cloud|tech|example|internal|` +
		`intranet|local|localdomain|lan|corp|home|svc|invalid))\.?(?:$|[^\pL\d._(-])`),
}

// notAHost is a file, a member of an object, or the name of a number.
var notAHost = pattern(`(?i)\.(?:[cm]?[jt]sx?|py|rs|go|sh|md|rb|cs|cc|kt|so|pl|db|gz|id|fs|os|java|php|json)$|` +
	`^(?:java|system|this|self|process)\.|^(?:node|port|pid|code|line|error|errno|status|timeout)$`)

func withoutHosts(text string) string {
	text = withColons().ReplaceAllStringFunc(text, withoutIPv6)
	own, _ := os.Hostname()
	hosts := []string{own}
	for _, place := range hostPatterns {
		for rest := text; ; {
			match := place().FindStringSubmatchIndex(rest)
			if match == nil {
				break
			}
			hosts, rest = append(hosts, strings.TrimRight(rest[match[2]:match[3]], ".")), rest[match[3]:]
		}
	}
	slices.Sort(hosts)
	for _, host := range slices.Backward(slices.Compact(hosts)) { // db.example before db
		if host == "" || network.IsLoopback(host) || notAHost().MatchString(host) && !strings.Contains(text, "://"+host) || host == "0.0.0.0" {
			continue
		}
		alone := regexp.MustCompile(`(?i)(^|[^\pL\d.-])` + regexp.QuoteMeta(host) + `($|[^\pL\d-])`)
		for alone.MatchString(text) { // matches may overlap
			text = alone.ReplaceAllString(text, "${1}"+safetext.Hidden+"${2}")
		}
	}
	return text
}

// withoutIPv6 takes a word with colons, which may be an address with a name before it and a port after it, unbracketed.
func withoutIPv6(word string) string {
	trimmed := strings.TrimRight(word, ".")
	for _, start := range []int{0, strings.Index(trimmed, ":") + 1} {
		for _, end := range []int{strings.LastIndex(trimmed, ":"), len(trimmed)} {
			address, err := netip.ParseAddr(trimmed[start:max(start, end)])
			if err != nil || !strings.ContainsAny(trimmed[start:end], "0123456789") {
				continue
			}
			if address.IsLoopback() || address.IsUnspecified() {
				return word
			}
			return word[:start] + safetext.Hidden + word[len(strings.TrimRight(trimmed, ":")):]
		}
	}
	return word
}
