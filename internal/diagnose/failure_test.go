package diagnose

import (
	"strings"
	"testing"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var toolSamples = []sample{
	{"npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree\nnpm error Found: b@1.0.0" + npmLog, "peer-conflict"},
	{`error Couldn't find package "left" on the "npm" registry.`, "check-package left"},
	{"error: externally-managed-environment\n\n× This environment is externally managed\n╰─> To install Python packages", "managed-python"},
	{"error: The interpreter at /usr is externally managed, and indicates the following:\n\n  To install", "managed-python"},
	{"go: go.mod requires go >= 1.99 (running go 1.26.8; GOTOOLCHAIN=local)", "newer-go 1.99"},
	{"go: download go1.99.0 for linux/amd64: toolchain not available", "newer-go 1.99.0"},
	{"go: go.mod file not found in current directory or any parent directory; see 'go help modules'", "go-folder"},
	{"no main manifest attribute, in a.jar", "wrong-jar"},
	{"Error: Invalid or corrupt jarfile c.jar", "wrong-jar"},
	{"Error: Could not find or load main class x.Y\nCaused by: java.lang.ClassNotFoundException: x.Y", "wrong-jar"},
	{"sh: 1: ./arm: Exec format error", "other-build"},
	{pyStart + "OSError: [Errno 8] Exec format error: './arm'", "other-build"},
	{"exec /usr/bin/server: exec format error", "image-processor"},
	{daemon + `unable to start container process: exec: "./run": permission denied: unknown`, "broken-image ./run"},
	{"error: could not determine executable to run for package a", "no-npm-program"},
	{"'C:\\Users\\Ann' is not recognized as an internal or external command,\noperable program or batch file.", `space-in-path C:\Users\Ann`},
	{`SyntaxError: Unexpected token '<', "<html>" is not valid JSON` + nodeEnd, "backend-page"},
}

const (
	nodePackages   = "\n    at run (file://" + npxCopy + "/node_modules/"
	pythonPackages = "\n  File \"/v/lib/python3.13/site-packages/"
)

var crashSamples = []sample{
	{"TypeError: a is not a function" + nodePackages + "@x/kit/a.js:1:2)" + nodePackages + "wiki/b.js:3:4)" + nodeEnd,
		"crash-in-dependency @x/kit wiki"},
	{"Error: old" + nodePackages + "old/a.js:1:2)\nstarting\nRangeError: new" + nodePackages + "wiki/b.js:3:4)", "crash-in-package wiki"},
	{"TypeError: x\n    at f (C:\\Ann Lee\\node_modules\\@x\\wiki\\a.js:1:2)", "crash-in-package @x/wiki"},
	{"/srv/my app/i.js:7\nlet = = 1\n      ^\n\nSyntaxError: Unexpected token '='" + nodeEnd, "crash-in-file i.js:7"},
	{pyStart + pythonPackages + "wiki/a.py\", line 1" + pythonPackages + "kit.py\", line 2\n" +
		"  File \"/usr/lib/python3.13/enum.py\", line 3\nValueError: no", "crash-in-dependency kit wiki"},
	{pyStart + "AttributeError: 'Server' object has no attribute 'tools'", "crash-in-file app.py:1"},
	{"panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/wiki/main.go:12 +0x1d", "crash-in-file main.go:12"},
	{"thread 'main' panicked at src/main.rs:4:5:\nboom", "crash-in-file main.rs:4"},
	{"Exception in thread \"main\" java.lang.IllegalStateException: no\n\tat a.App.main(App.java:9)", "crash-in-file App.java:9"},
	{"Unhandled exception. System.Exception: no\n   at App.Main() in /src/App.cs:line 8", "crash-in-file App.cs:8"},
	{"Error: survived" + nodePackages + "wiki/b.js:3:4)\n" + strings.Repeat("working\n", 20), ""},
}

func TestErrorsOnStdoutCountIfStderrHasNone(t *testing.T) {
	const yarn404 = "➤ YN0035: Package not found\n➤ YN0035:   Response Code: 404 (File not found)\n➤ YN0035:   Request URL: http://r/left\n"
	for _, c := range []struct{ stdout, stderr, want string }{
		{yarn404, "warning: cannot check for updates", "check-package left"},
		{"➤ YN0082: │ b@npm:9: No candidates found\n➤ YN0000: · Failed with errors in 0s", "", "check-version b 9"},
		{" ERR_PNPM_NO_MATCHING_VERSION  No matching version found for a@9", "", "check-version a 9"},
		{"java.lang.IllegalStateException: no\n\tat a.App.main(App.java:9)\n\t... 3 more", "", "crash-in-file App.java:9"},
		{yarn404, "Error: DB_URL is required", "set-variable DB_URL"},
	} {
		seen := crashed(c.stderr)
		seen.Stdout = c.stdout
		if got := advised(Entry(command(), Facts{Check: seen})); got != c.want {
			t.Errorf("%q: got %q, want %q", c.stdout, got, c.want)
		}
	}
	seen := crashed("")
	seen.Stdout = "what a command prints is not quoted"
	if got := Entry(command(), Facts{Check: seen}).Reason.Quote; got != "" {
		t.Errorf("quoted %q", got)
	}
	seen.Failure, seen.Stdout = health.CauseTimeout.With(health.Stdio), "Content-Length: 99\r\n\r\n"
	if got := advised(Entry(command(), Facts{Check: seen})); got != "line-framing" {
		t.Errorf("got %q", got)
	}
}

func TestACommandThatIsNoProgramIsNotToBeInstalled(t *testing.T) {
	for line, want := range map[string]string{
		"https://wiki.example/mcp":      "url-as-command",
		"http https://wiki.example/mcp": "url-as-command",
		"wiki uvx wiki-mcp":             "command-in-args uvx",
		"wiki -- /bin/node a.js":        "command-in-args /bin/node",
		"-s user npx wiki":              "command-in-args npx",
		"@acme/wiki":                    "package-as-command",
		"wiki-mcp --stdio":              "",
		"/opt/gone/wrap node a.js":      "",
	} {
		e := commandEntry("cursor", line)
		if got := advised(Entry(e, Facts{Check: failed(health.CauseNotFound.With(e.Command))})); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAServerThatCannotReachItsServiceGetsANote(t *testing.T) {
	for stderr, noted := range map[string]bool{
		"WARN could not connect to Redis at cache:6379\nServer connected to stdio": true,
		"dial tcp: lookup db: no such host":                                        true,
		"connect ECONNREFUSED 127.0.0.1:5432, retrying\nConnected to PostgreSQL":   false,
		"telemetry: connection refused":                                            false,
		"If you cannot connect, see the manual":                                    false,
		"Server running on stdio":                                                  false,
	} {
		got := Entry(command(), Facts{Check: &Check{Result: check.Result{Stderr: stderr}}})
		if got.State != health.OK || (len(got.Notes) == 1) != noted {
			t.Errorf("%q: got %+v", stderr, got)
		}
		if noted && (got.Notes[0].Quote == "" || got.For(health.LocalProgram).Notes[0].Quote != "") {
			t.Errorf("%q: its words are for the owner alone: %+v", stderr, got)
		}
	}
}

func TestATimeoutNamesItsClientsKey(t *testing.T) {
	silent, slow := failed(health.CauseTimeout.With(health.HTTP)), &Check{Result: check.Result{Handshake: time.Minute}}
	for key, want := range map[spec.TimeoutKey]string{
		{Key: "wait", Unit: time.Second}:                        "raise-timeout wait s",
		{Key: "WAIT", Unit: time.Millisecond, IsVariable: true}: "raise-timeout-variable WAIT ms",
	} {
		e := command()
		e.TimeoutKey, e.Traits.StartupTimeout = key, time.Second
		for _, seen := range []*Check{silent, slow} {
			if got := advised(Entry(e, Facts{Check: seen})); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestA401IsAFaultIfTheClientIgnoresTheEntrysCredentials(t *testing.T) {
	e, refused := command(), Facts{Check: failed(health.CauseUnauthorized.With(401))}
	if got := brief(Entry(e, refused)); got != "skipped sign-in" {
		t.Errorf("got %s", got)
	}
	e.IgnoredCredentials = health.CauseKeyIgnored.With("token", "headers")
	if got := Entry(e, refused); brief(got) != "dead unauthorized" || got.Mistake != e.IgnoredCredentials {
		t.Errorf("got %+v", got)
	}
}

func TestARefusedEntryNamesItsBareNumberAndNoOtherMistake(t *testing.T) {
	e := command()
	e.Standing, e.Reason = spec.Refused, health.CauseWantText.With("args")
	for mistake, named := range map[health.Cause]bool{health.CauseBareNumber: true, health.CauseUnsetVar: false} {
		e.Mistake = mistake.With("args")
		if got := Entry(e, Facts{}); got.State != health.Dead || got.Mistake.IsZero() == named {
			t.Errorf("%s: got %+v", mistake, got)
		}
	}
}
