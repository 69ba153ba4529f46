package i18n

import (
	"path/filepath"
	"testing"

	"mcptray/internal/health"
)

func TestASummarysTitle(t *testing.T) {
	change := func(name string, state health.State, atStart bool) health.Change {
		return health.Change{Label: name, State: state, AtStart: atStart}
	}
	file := health.Change{Kind: health.ConfigUnreadable, Label: filepath.FromSlash("/home/me/.cursor/mcp.json")}
	for want, alert := range map[string]health.Alert{
		"2 servers are down: b, c; 1 server needs attention: a": {
			change("a", health.Warn, true), change("b", health.Dead, true), change("c", health.Dead, true),
		},
		"2 servers need attention: a, b":                      {change("a", health.Warn, true), change("b", health.Warn, true)},
		"1 server is down: b":                                 {change("a", health.OK, false), change("b", health.Dead, true), file},
		"2 servers have changed: a, b":                        {change("a", health.OK, false), change("b", health.Dead, false)},
		filepath.FromSlash(".cursor/mcp.json cannot be read"): {file},
	} {
		if got, _ := English.Alert(alert); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
