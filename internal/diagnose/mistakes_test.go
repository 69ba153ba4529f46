package diagnose

import (
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// commandEntry splits the line at spaces; ␣ is a space inside a word.
func commandEntry(client health.Client, line string) spec.Entry {
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "␣", " ")
	}
	return spec.Entry{
		Client: client, Owner: clients.Find(client), Launch: spec.Launch{Transport: health.Stdio, Command: words[0], Args: words[1:]},
		ClientEnv: []string{"SHELL_KEY=1"},
	}
}

func TestAMistakeIsNamedOnlyIfItFitsTheFailure(t *testing.T) {
	const wantsKey, noBackend = "Error: GIVEN_KEY is required", "Error: connect ECONNREFUSED 127.0.0.1:5432"
	for _, c := range []struct{ line, stderr, want string }{
		{"docker run -it --rm db", "the input device is not a TTY", "drop-terminal -it"},
		{"podman run --rm -i --tty db", "", "drop-terminal --tty"},
		{"sh -c docker␣run␣-ti␣db", "", "drop-terminal -ti"},
		{"docker run -i -t=false db -t", "", ""},
		{"docker run -it db", "Cannot connect to the Docker daemon", "start-docker"},
		{"docker run -di db", "", "drop-detach"},
		{"docker run --rm -e A db", "", "keep-input"},
		{"docker compose run --rm db", "", ""},
		{"sh -c docker␣run␣$FLAGS␣db", "", ""},
		{"docker run db --rm -i", "error: unknown option '--rm'", "options-first --rm"},
		{"docker run -i db -v", "panic: no", ""},
		{"docker run -i db", wantsKey, "pass-to-container GIVEN_KEY"},
		{"docker run -i db", "Error: no API key", "pass-to-container GIVEN_KEY"},
		{"docker run -i db -e GIVEN_KEY", wantsKey, "options-first -e"},
		{"docker run -ieGIVEN_KEY db", wantsKey, "variable-unseen GIVEN_KEY"},
		{"docker run -i --env=GIVEN_KEY=2 db", wantsKey, "variable-unseen GIVEN_KEY"},
		{"docker run -i --env-file f db", wantsKey, "variable-unseen GIVEN_KEY"},
		{"docker run -i db", noBackend, "container-host 127.0.0.1:5432"},
		{"docker run -i --network host db", noBackend, "start-backend 127.0.0.1:5432"},
		{"server --port␣80", "error: unknown option '--port 80'", "split-argument --port"},
		{"server --title␣a␣b", "panic: no", ""},
		{"server a && b", "", "no-shell &&"},
		{"server --root=$HOME/a", "", "no-shell $HOME"},
		{"KEY=1 server", "", "no-shell KEY="},
		{"ssh host a && b", "", ""},
		{`server "/srv/a"`, "", "drop-quotes args"},
		{"node /path/to/index.js", "Error: Cannot find module '/path/to/index.js'", "fill-placeholder args"},
		{"server --key <your-key>", "Error: invalid API key", "fill-placeholder args"},
		{"npx a YOUR_API_KEY", "npm ERR! 404 Not Found - GET http://r/a - Not found", "check-package a"},
	} {
		e := commandEntry("cursor", c.line)
		e.Env = map[string]string{"GIVEN_KEY": "1", "DOCKER_HOST": "h"}
		if got := advised(Entry(e, Facts{Check: crashed(c.stderr)})); got != c.want {
			t.Errorf("%s, which said %q: got %q, want %q", c.line, c.stderr, got, c.want)
		}
	}
}

func TestAVariableThatTheClientKeepsBack(t *testing.T) {
	for _, c := range []struct {
		client       health.Client
		stderr, want string
	}{
		{"codex", "SHELL_KEY is not set", "forward-variable SHELL_KEY"},
		{"codex", "OTHER_KEY is not set", "set-variable OTHER_KEY"},
		{"gemini", "SHELL_KEY is not set", "refer-to-variable SHELL_KEY $SHELL_KEY"},
		{"claude-desktop", "SHELL_KEY is not set", "write-variable SHELL_KEY Claude Desktop"},
	} {
		if got := advised(Entry(commandEntry(c.client, "server"), Facts{Check: crashed(c.stderr)})); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.client, c.stderr, got, c.want)
		}
	}
}

func TestAnIgnoredKeyIsTheMistakeOrElseANote(t *testing.T) {
	ignored := health.CauseKeyIgnored.With("env", "environment")
	e := commandEntry("opencode", "server")
	e.Ignored = []health.Reason{ignored}
	if got := Entry(e, Facts{Check: crashed("A_KEY is required")}); got.Mistake != ignored || advised(got) != "" || got.Notes != nil {
		t.Errorf("for a missing variable: %+v", got)
	}
	got := Entry(e, Facts{Check: crashed("Cannot connect to the Docker daemon")})
	if advised(got) != "start-docker" || len(got.Notes) != 1 || got.Notes[0] != ignored {
		t.Errorf("for another fault: %+v", got)
	}
}

func TestWhatOnlyTheClientCanReachIsNotDead(t *testing.T) {
	seen := failed(health.Reason{Cause: health.CauseDNS, Stage: health.StageHandshake})
	seen.ProxyScript = true
	if got := Entry(spec.Entry{}, Facts{Check: seen}); got.State != health.Skipped || got.Reason.Cause != health.CauseProxyScript {
		t.Errorf("behind a proxy script: %+v", got)
	}
	e := commandEntry("claude-code", "server")
	e.Mistake = health.CauseProjectVar.With("A_KEY")
	if got := Entry(e, Facts{Check: crashed("")}); got.State != health.Skipped || got.Reason != e.Mistake {
		t.Errorf("with a project's variable: %+v", got)
	}
}

func TestABridgeThatLacksTheUsersProxyOrAuthority(t *testing.T) {
	e := commandEntry("claude-desktop", "npx mcp-remote https://h/mcp")
	e.ClientEnv = []string{"HTTPS_PROXY=http://p", "NODE_EXTRA_CA_CERTS=/ca"}
	for cause, want := range map[health.Cause]string{
		health.CauseDNS: "bridge-enable-proxy", health.CauseTLS: "write-variable NODE_EXTRA_CA_CERTS Claude Desktop", health.CauseRefused: "",
	} {
		seen := failed(health.Reason{Cause: cause, Stage: health.StageHandshake})
		seen.Target = check.Target{Transport: health.HTTP, URL: "https://h/mcp", Route: &network.Route{}}
		if got := advised(Entry(e, Facts{Check: seen})); got != want {
			t.Errorf("%s: got %q, want %q", cause, got, want)
		}
	}
}
