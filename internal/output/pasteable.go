package output

import (
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/build"
	"mcptray/internal/sys/network"
	"mcptray/internal/sys/safetext"
)

// Pasteable is a server's story for a public bug report, in English. A snapshot holds no
// secrets; this also leaves out who and where the user is: the home folder, e-mail
// addresses and other machines.
func Pasteable(server health.Server, home string) string {
	var text strings.Builder
	add := func(name, value string) {
		if value != "" {
			text.WriteString(name + ": " + value + "\n")
		}
	}
	detail, hint := i18n.English.Explain(server.Outcome)
	add("server", server.Label)
	add("state", fmt.Sprintf("%s (%s)", server.State, server.Reason.Cause))
	add("detail", detail)
	add("hint", hint)
	add("fix", server.Remedy.Fix)
	add("stage", string(server.Reason.Stage))
	add(string(server.Transport), server.Endpoint)
	add("clients", i18n.Clients(server.Clients()))
	add("implementation", strings.TrimSpace(server.ServerName+" "+server.ServerVersion))
	add("protocol", server.Protocol)
	if server.ExitCode != nil {
		add("exit code", strconv.Itoa(*server.ExitCode))
	}
	if server.Stderr != "" {
		text.WriteString("stderr:\n    " + strings.ReplaceAll(server.Stderr, "\n", "\n    ") + "\n")
	}
	return anonymous(text.String(), home) + fmt.Sprintf("checked by: mcptray %s on %s/%s", build.Version(), runtime.GOOS, runtime.GOARCH)
}

// anySpellingOf matches a path as programs print it: with either slash, doubled or not, in any case, and with any of its
// characters escaped as in a URL or in JSON.
func anySpellingOf(path string) *regexp.Regexp {
	expression := "(?i)"
	for _, r := range strings.TrimRight(path, `\/`) {
		if r == '/' || r == '\\' {
			expression += `(?:[\\/]|%(?:25)?(?:2F|5C))+`
			continue
		}
		spellings := []string{regexp.QuoteMeta(string(r))}
		for _, cased := range []rune{unicode.ToLower(r), unicode.ToUpper(r)} {
			percent := ""
			for _, b := range []byte(string(cased)) {
				percent += fmt.Sprintf("%%(?:25)?%02X", b)
			}
			spellings = append(spellings, percent, fmt.Sprintf(`\\u%04X`, cased))
		}
		if r == ' ' {
			spellings = append(spellings, `\+`, `\\ `)
		}
		expression += "(?:" + strings.Join(spellings, "|") + ")"
	}
	return regexp.MustCompile(expression)
}

func anonymous(text, home string) string {
	if len(home) > len(`C:\`) {
		text = anySpellingOf(home).ReplaceAllLiteralString(text, "~")
	}
	text = regexp.MustCompile(`//[^\s/]*@`).ReplaceAllLiteralString(text, "//") // a URL's user name
	text = regexp.MustCompile(`[\pL\d._%+-]+@(?:[\pL\d-]+\.)+\pL{2,}`).ReplaceAllLiteralString(text, safetext.Hidden)
	hosts := regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}\b`).FindAllString(text, -1)
	for _, address := range regexp.MustCompile(`://[^\s/?#"'<>,;)]+`).FindAllString(text, -1) {
		if parsed, err := url.Parse(address[1:]); err == nil && parsed.Hostname() != "" {
			hosts = append(hosts, parsed.Hostname())
		}
	}
	for _, host := range hosts {
		if !network.IsLoopback(host) && host != "0.0.0.0" {
			alone := regexp.MustCompile(`(?i)(^|[^\pL\d.-])` + regexp.QuoteMeta(host) + `($|[^\pL\d-])`)
			text = alone.ReplaceAllString(text, "${1}"+safetext.Hidden+"${2}")
		}
	}
	return text
}
