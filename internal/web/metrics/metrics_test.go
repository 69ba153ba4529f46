package metrics

import (
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
)

func row(id string, state health.State) health.Server {
	server := health.Server{Identity: health.Identity{ID: id, Name: "n", Transport: health.HTTP}}
	server.State, server.ToolCount = state, new(3)
	return server
}

func TestOnlyAFreshVerdictIsUpOrDown(t *testing.T) {
	old, secure := row("old", health.OK), row("ok", health.OK)
	old.Old, secure.CertificateExpiry = true, time.Unix(1900000000, 0)
	var out strings.Builder
	servers := []health.Server{secure, old, row("warn", health.Warn), row("off", health.Off), row("skipped", health.Skipped)}
	if err := Write(&out, &health.Snapshot{Servers: servers}); err != nil {
		t.Fatal(err)
	}
	scraped := strings.ReplaceAll(out.String(), `,name="n",transport="http"`, "")
	for part, want := range map[string]int{
		"\nmcptray_server_up{":                                                    2,
		`mcptray_server_up{id="ok"} 1`:                                            1,
		`mcptray_server_up{id="warn"} 0`:                                          1,
		`mcptray_server_tools{id="old"}`:                                          0,
		`mcptray_server_state{id="old",state="skipped"} 1`:                        1,
		`mcptray_server_certificate_expiry_timestamp_seconds{id="ok"} 1900000000`: 1,
		"\nmcptray_server_certificate_expiry":                                     1,
	} {
		if got := strings.Count(scraped, part); got != want {
			t.Errorf("%q is %d times in:\n%s", part, got, scraped)
		}
	}
}

func TestANameStaysInsideItsLabel(t *testing.T) {
	if got, want := label("name", "я\"} 1\n\\\x1b\u200b"), `,name="я\"} 1\n\\U+001BU+200B"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
