package roster

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func bridged(line string) spec.Entry {
	e := command("claude-desktop", "a", strings.Split(line, "|")...)
	e.Env, e.Inherited = map[string]string{"TOKEN": "hunter2", "VAULTED": "op://a/b"}, []string{"WORD=opensesame", "BASE=https://h"}
	e.Traits = spec.Traits{NoSignIn: true, NoSSEFallback: true}
	return e
}

func TestABridgeIsNeverStarted(t *testing.T) {
	for line, want := range map[string]string{ // | parts the words
		"npx|-y|mcp-remote|https://h/mcp":                                         "http https://h/mcp map[]",
		"npx|mcp-remote@0.1.29|--resource|https://r|https://h/mcp|3334":           "http https://h/mcp map[]",
		"mcp-remote|https://h/sse|--transport|sse-only":                           "sse https://h/sse map[]",
		"node|/lib/mcp-remote/dist/proxy.js|https://h":                            "http https://h map[]",
		"deno|run|npm:mcp-remote|https://h":                                       "http https://h map[]",
		"docker|run|--rm|node|npx|mcp-remote|https://h":                           "http https://h map[]",
		"npx|mcp-remote|https://h|--header|A:${TOKEN}|--header|B: $WORD ${UNSET}": "http https://h map[A:hunter2 B:$WORD]",
		"cmd|/c|npx|mcp-remote|https://h?a=1&b=2|--header|A: Bearer %TOKEN%":      "http https://h?a=1&b=2 map[A:Bearer hunter2]",
		`sh|-c|exec npx mcp-remote $BASE/mcp --header A:"Bearer $TOKEN"`:          "http https://h/mcp map[A:Bearer hunter2]",

		"npx|mcp-remote":                        "bridge",
		"sh|-c|npx mcp-remote $UNSET":           "bridge",
		"ssh|box|mcp-remote|http://localhost:1": "bridge",
		"docker|run|--rm|node|npx|mcp-remote|http://host.docker.internal:1": "bridge",
		`sh|-c|npx mcp-remote https://h --header "A: $(cat token)"`:         "client-value",
		`sh|-c|. ./env; npx mcp-remote https://h --header "A: $UNSET"`:      "client-value",
		"op|run|--|npx|mcp-remote|https://h|--header|A:${UNSET}":            "client-value",
		"op|run|--|npx|mcp-remote|https://h|--header|A:${VAULTED}":          "client-value",
	} {
		server := only(t, build(bridged(line)))
		target := server.Target
		got := cmp.Or(string(server.Fixed.Reason.Cause), fmt.Sprintf("%s %s %v", target.Transport, target.URL, target.Headers))
		if got != want || target.Command != "" {
			t.Errorf("%s: got %q with the command %q, want %q", line, got, target.Command, want)
		}
	}
}

func TestWhatOnlyLooksLikeABridge(t *testing.T) {
	checkout := filepath.Join(t.TempDir(), "mcp-remote")
	equal(t, os.Mkdir(checkout, 0o700), nil)
	for _, line := range []string{"npx|server-filesystem|" + checkout, "npx|mcp-remote-shell", "proxy|https://h/mcp-remote"} {
		equal(t, only(t, build(bridged(line))).Target.Transport, health.Stdio)
	}
}

func TestTheBridgeSignsInAndFallsBackNotTheClient(t *testing.T) {
	server := only(t, build(bridged("npx|mcp-remote|https://h")))
	equal(t, server.Entries[0].Traits.CanSignIn(), true)
	equal(t, server.Target.TrySSE, true)
	equal(t, server.Transport, health.Stdio)

	server = only(t, build(bridged("npx|mcp-remote|https://h|--transport|http-only|--header|Authorization:Bearer ${WORD}")))
	equal(t, server.Entries[0].Traits.CanSignIn(), false)
	equal(t, server.Target.TrySSE, false)
	equal(t, server.Mask.Text("bad token opensesame"), "bad token ***")
}
