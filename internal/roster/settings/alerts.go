package settings

import (
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// An AlertKind is the key that names a destination.
type AlertKind string

// The kinds of destination.
const (
	AlertService AlertKind = "url"
	AlertWebhook AlertKind = "webhook"
	AlertCommand AlertKind = "command"
)

// An Alert is one destination as it is written, with its variables not yet filled in.
type Alert struct {
	Kind AlertKind
	// Words are the URL alone, or the command and its arguments. They are secret.
	Words []string
	After time.Duration
	Line  int
}

// alerts also takes a single destination for a list of one.
func (r *reader) alerts(into *[]Alert) field {
	return func(key string, node *document.Node) {
		items := node.Items()
		if !node.Is(document.List) {
			items = []*document.Node{node}
		}
		for _, item := range items {
			if alert, usable := r.alert(key, item); usable {
				*into = append(*into, alert)
			}
		}
	}
}

func (r *reader) alert(key string, item *document.Node) (alert Alert, usable bool) {
	alert.Line = item.Line
	kinds, before := 0, len(r.problems)
	for _, pair := range item.Fields() {
		switch kind := AlertKind(pair.Key); {
		case kind == AlertService || kind == AlertWebhook || kind == AlertCommand:
			alert.Kind, alert.Words = kind, r.alertWords(kind, pair.Value)
			kinds++
		case pair.Key != "after":
			name, _, _ := strings.Cut(pair.Key, ":") // {url:ntfy://…}, with no space, is one key with the secret in it
			r.report(pair.Line, health.CauseUnknownSetting, key+"."+name, "")
		case !pair.Value.Is(document.Null):
			scalar(r, &alert.After, parseAfter, "2m")(key+".after", pair.Value)
		}
	}
	usable = kinds == 1 && len(alert.Words) > 0
	if !usable && len(r.problems) == before {
		r.report(item.Line, health.CauseBadSetting, key, "[{url: 'ntfy://ntfy.example.com/mcp'}, {command: [page-me, --urgent]}]")
	}
	return alert, usable
}

// alertWords gives nil for a value of the wrong shape.
func (r *reader) alertWords(kind AlertKind, value *document.Node) []string {
	items := []*document.Node{value}
	if kind == AlertCommand && value.Is(document.List) {
		items = value.Items()
	}
	var words []string
	for _, item := range items {
		if !item.IsScalar() {
			return nil
		}
		words = append(words, item.Text)
	}
	if len(words) == 0 || words[0] == "" {
		return nil
	}
	if kind == AlertCommand && strings.ContainsAny(words[0], `/\`) && !strings.HasPrefix(words[0], "${") {
		if path, err := r.filePath(words[0]); err == nil {
			words[0] = path
		}
	}
	return words
}

func parseAfter(text string) (time.Duration, error) {
	if slices.Contains([]string{"0", "0s", "0m"}, text) {
		return 0, nil
	}
	return ParseDuration(text, 0)
}

// Expand fills in each ${NAME} from the environment, and gives the values used. Its error is a health.Reason.
func Expand(text string) (expanded string, values []string, err error) {
	expanded = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(text, func(mention string) string {
		name := mention[len("${") : len(mention)-len("}")]
		value := os.Getenv(name)
		if value == "" && err == nil {
			err = health.CauseSettingsVariable.With(name)
		}
		values = append(values, value)
		return value
	})
	return expanded, values, err
}

// ParseMetricsListen reads host:port, :port for every interface, or a bare port for loopback.
func ParseMetricsListen(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "127.0.0.1", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", i18n.NewError(i18n.UsageWantAddress)
	}
	return net.JoinHostPort(host, port), nil
}
