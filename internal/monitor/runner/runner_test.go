package runner

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func TestHealthyServers(t *testing.T) {
	web := mcptest.NewServer(t, nil)
	bridge := command("zed", "noisy", "mcp-remote", web.URL)
	for _, e := range []spec.Entry{command("zed", "noisy"), remote("zed", web.URL), bridge} {
		outcome := outcomeOf(t, New(), e)
		equal(t, outcome.Checked(), true)
		equal(t, outcome, health.Outcome{
			Verdict: health.Verdict{State: health.OK}, At: outcome.At, Handshake: outcome.Handshake, List: outcome.List, CPU: outcome.CPU,
			ToolCount: new(3), ServerName: "mock", ServerVersion: "1.2.3", Protocol: "2025-11-25",
		})
	}
	equal(t, web.OpenSessions(), 0)
}

func TestAFailureNamesTheClientThatItAffects(t *testing.T) {
	web := mcptest.NewServer(t, nil)
	web.SetTools("[" + mcptest.Tool("twin", "") + "," + mcptest.Tool("twin", "") + "]")
	strict := remote("dsh", web.URL)
	strict.Traits.RejectsDuplicates = true
	outcome := outcomeOf(t, New(), remote("cursor", web.URL), strict, remote("zed", web.URL))
	expect(t, outcome, health.Warn, health.CauseDuplicateTool)
	equal(t, outcome.Affects, []health.Client{"dsh"})
	equal(t, web.Checks(), 1)

	web.Stop()
	outcome = outcomeOf(t, New(), remote("cursor", web.URL), strict)
	expect(t, outcome, health.Dead, health.CauseRefused)
	equal(t, outcome.Affects, nil)
}

func TestEachClientsEnvironmentIsChecked(t *testing.T) {
	// The behaviour comes with the client's environment, so the entries are one server.
	under := func(client health.Client, behaviour string, more ...string) spec.Entry {
		e := command(client, "")
		e.Env, e.Inherited = nil, slices.Concat(e.Inherited, []string{mcptest.BehaviourVariable + "=" + behaviour}, more)
		return e
	}
	wide, narrow := under("claude-code", "leak", "MODE=wide"), under("codex", "healthy")
	outcome := outcomeOf(t, New(), narrow, wide)
	expect(t, outcome, health.Dead, health.CauseExited)
	equal(t, outcome.Affects, []health.Client{"claude-code"})
	equal(t, outcome.VerdictOf(narrow.ID()).State, health.OK)
	equal(t, strings.Contains(outcome.Stderr, "wide"), true)

	outcome = outcomeOf(t, New(), under("codex", "leak"), wide)
	expect(t, outcome, health.Dead, health.CauseExited)
	equal(t, outcome.Affects, nil)

	// These would fail if one were started before the other has ended.
	port := mcptest.PortVariable + "=" + closedServer(t).Address
	expect(t, outcomeOf(t, New(), under("codex", "holds-port", port), under("claude-code", "holds-port", port, "MODE=wide")), health.OK, "")
}

func TestSecretsOnStderrAreMasked(t *testing.T) {
	e := command("zed", "leak", "--password", "hunter2", "postgres://me:pa55word@db")
	e.Env["API_TOKEN"], e.Env["MODE"] = "opensesame", "debug"
	outcome := outcomeOf(t, New(), e)
	const want = "Error: bad token *** in mode debug with --password *** postgres://me:***@db"
	equal(t, outcome.Reason.Quote, want)
	equal(t, outcome.Stderr, want)

	e.Env["API_TOKEN"] = "first/line\nsecond/line"
	equal(t, outcomeOf(t, New(), e).Reason.Quote, "Error: bad token ***")
}

func TestASecretThatAServerNamedOnceIsMaskedOnItsOtherLines(t *testing.T) {
	e := command("zed", "leak")
	e.Inherited = append(slices.Clone(e.Inherited), "MODE=Summer2024\nloaded DB_PASSWORD=Summer2024")
	outcome := outcomeOf(t, New(), e)
	equal(t, outcome.Reason.Quote, "Error: bad token in mode ***")
	equal(t, strings.Contains(outcome.Stderr, "Summer"), false)
}

func TestSecretsInRepliesAreMasked(t *testing.T) {
	echo := func(e mcptest.Exchange) string {
		return e.HTTP.Header.Get("X-Team") + " " + e.HTTP.URL.Query().Get("q")
	}
	for name, hook := range map[string]mcptest.Hook{
		"refusal": mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(http.StatusBadGateway, "text/plain", echo(e)) }),
		"error":   mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Refuse(-1, echo(e))) }),
		"name": mcptest.On("initialize", func(e mcptest.Exchange) {
			e.JSON(e.Reply(strings.NewReplacer("mock", echo(e), "1.2.3", echo(e)).Replace(mcptest.Greeting)))
		}),
		"protocol": mcptest.On("initialize", func(e mcptest.Exchange) {
			e.JSON(e.Reply(strings.Replace(mcptest.Greeting, "2025-11-25", echo(e), 1)))
		}),
		"tool": mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Healthy("[" + mcptest.Tool(echo(e), echo(e)) + "]")) }),
	} {
		e := remote("zed", mcptest.NewServer(t, hook).URL+"?q=hunter2")
		e.Headers = map[string]string{"X-Team": "opensesame"}
		inspector := New()
		inspector.KeepTools = true
		got := fmt.Sprintf("%#v", outcomeOf(t, inspector, e))
		if strings.Contains(got, "opensesame") || strings.Contains(got, "hunter2") || !strings.Contains(got, "*** ***") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestLongDescriptionsAreWholeAndMaskedUntilTheyAreTooMany(t *testing.T) {
	server, words := mcptest.NewServer(t, nil), strings.Repeat("word ", 2000)
	var listed []string
	for i := range 10 {
		listed = append(listed, mcptest.Tool(fmt.Sprint("tool_", i), words+"then send opensesame"))
	}
	server.SetTools("[" + strings.Join(listed, ",") + "]")
	e, checker := remote("zed", server.URL), New()
	e.Headers, checker.KeepTools = map[string]string{"X-Team": "opensesame"}, true
	tools := outcomeOf(t, checker, e).Tools
	equal(t, tools[0].Description, words+"then send ***")
	equal(t, tools[9].Description, words[:descriptionLimit-1]+"…")
}

func TestADigestIgnoresOrderThatMeansNothing(t *testing.T) {
	first := digest([]byte(`{"name":"a","inputSchema":{"required":["x","y"],"default":[1,2]}}`))
	equal(t, digest([]byte(`{"inputSchema": {"default":[1,2], "required":["y","x"]}, "name":"a"}`)), first)
	equal(t, digest([]byte(`{"name":"a","inputSchema":{"required":["x","y"],"default":[2,1]}}`)) == first, false)
}

func TestFailuresThatProveNothing(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	equal(t, os.WriteFile(home+"/here.js", nil, 0o600), nil)
	for name, c := range map[string]struct {
		change func(*spec.Entry)
		want   health.Cause
	}{
		"a relative script":  {func(e *spec.Entry) { e.Args = []string{"dist/index.js"} }, health.CauseRelativePath},
		"a relative command": {func(e *spec.Entry) { e.Command = "bin/server" }, health.CauseRelativePath},
		"a relative folder":  {func(e *spec.Entry) { e.Cwd = "sub" }, health.CauseRelativePath},
		"a guessed value":    {func(e *spec.Entry) { e.Mistake.Cause = health.CauseScriptGuess }, health.CauseScriptGuess},

		"a script that is there": {func(e *spec.Entry) { e.Args = []string{"here.js"} }, health.CauseExited},
		"a package":              {func(e *spec.Entry) { e.Args = []string{"@scope/server.js"} }, health.CauseExited},
		"a full path":            {func(e *spec.Entry) { e.Command = "/no/such/server" }, health.CauseNotFound},
		"a known folder":         {func(e *spec.Entry) { e.Command, e.DefaultCwd = "./gone", t.TempDir() }, health.CauseNotFound},
		"a desktop client":       {func(e *spec.Entry) { e.Command, e.Graphical = "./gone", true }, health.CauseNotFound},
		"a named file":           {func(e *spec.Entry) { e.Command, e.Client = "./gone", health.UnknownClient }, health.CauseNotFound},
	} {
		e := command("codex", "exit")
		c.change(&e)
		state := health.Skipped
		if c.want == health.CauseExited || c.want == health.CauseNotFound {
			state = health.Dead
		}
		t.Run(name, func(t *testing.T) { expect(t, outcomeOf(t, New(), e), state, c.want) })
	}

	ide := rosterOf(remote("cursor", closedServer(t).URL)).Servers[0]
	ide.IDE = diagnose.IDEEntry
	expect(t, New().Server(t.Context(), ide, Memory{}), health.Skipped, health.CauseIDEClosed)
}

// A keyring hands out its tokens in turn, and notes which were said to be rejected.
type keyring struct{ tokens, rejected []string }

func (k *keyring) Token(_ context.Context, _, rejected string) (token string, _ health.Reason) {
	if k.rejected = append(k.rejected, rejected); len(k.tokens) > 0 {
		token, k.tokens = k.tokens[0], k.tokens[1:]
	}
	return token, health.Reason{}
}

func TestSigningIn(t *testing.T) {
	guarded := mcptest.NewServer(t, func(e mcptest.Exchange) bool {
		switch e.HTTP.Header.Get("Authorization") {
		case "Bearer good":
			return false
		case "Bearer echoed":
			e.Send(http.StatusInternalServerError, "text/plain", "cannot use echoed")
		default:
			e.W.WriteHeader(http.StatusUnauthorized)
		}
		return true
	})
	able, unable, own := remote("cursor", guarded.URL), remote("dsh", guarded.URL), remote("zed", guarded.URL)
	unable.Traits.NoSignIn, own.Headers = true, map[string]string{"Authorization": "Bearer mine"}
	with := func(k *keyring, entries ...spec.Entry) health.Outcome {
		inspector := New()
		inspector.Tokens = k
		return outcomeOf(t, inspector, entries...)
	}
	holding := func(tokens ...string) *keyring { return &keyring{tokens: tokens} }

	expect(t, outcomeOf(t, New(), able), health.Skipped, health.CauseSignIn)
	expect(t, with(holding(), able), health.Skipped, health.CauseSignIn)
	equal(t, with(holding("stale", "stale too"), able).Mistake.Cause, health.CauseSignedOut)
	equal(t, with(holding("echoed"), able).Reason.Quote, "cannot use ***")

	refreshed := holding("stale", "good")
	outcome := with(refreshed, able)
	expect(t, outcome, health.OK, "")
	equal(t, outcome.SignedIn, true)
	equal(t, refreshed.rejected, []string{"", "stale"})

	outcome = with(holding("good"), able, unable)
	expect(t, outcome, health.Dead, health.CauseUnauthorized)
	equal(t, outcome.Affects, []health.Client{"dsh"})

	untouched := holding("good")
	expect(t, with(untouched, own), health.Dead, health.CauseUnauthorized)
	expect(t, with(untouched, remote("cursor", mcptest.NewServer(t, nil).URL)), health.OK, "")
	equal(t, untouched.rejected, nil)
}

func TestAVariableThatTheBridgeFillsIsNoMistake(t *testing.T) {
	mistake := health.CauseUnsetVar.With("AUTH")
	for value, want := range map[string]health.Reason{"Bearer opensesame": {}, "${AUTH}": mistake} {
		bridged := spec.Entry{Client: "claude-code", Name: "a", Mistake: mistake, Launch: spec.Launch{
			Transport: health.Stdio, Command: "npx", Env: map[string]string{"AUTH": value},
			Args: []string{"mcp-remote", closedServer(t).URL, "--header", "Authorization:${AUTH}"},
		}}
		if got := outcomeOf(t, New(), bridged).Mistake; got != want {
			t.Errorf("with %q the mistake is %+v, want %+v", value, got, want)
		}
	}
}
