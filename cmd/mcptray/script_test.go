package main

import (
	"errors"
	"flag"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/script")

// TestScript runs the files in testdata/script. A script's files are its home folder, its settings are at $SETTINGS, and
// test-server is a stdio server that does what its MCPTEST_BEHAVIOUR says. Beside testscript's own commands it has:
//
//	exits CODE mcptray ARGS...     run, demand this exit code, and normalise stdout and stderr
//	await PATTERN mcptray ARGS...  run until stdout matches, as after "mcptray watch &"
//	server NAME [ACTION]           start or change an HTTP server, whose URL replaces ${NAME} in the script and its files
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireUniqueNames: true, Setup: setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "server": server},
	})
}

// scriptState is what the commands of one script share.
type scriptState struct {
	t       testing.TB
	servers map[string]*mcptest.Server
}

func setUpScript(env *testscript.Env) error {
	t := env.T().(testing.TB)
	user := apptest.NewUserAt(t, "mcptray", env.WorkDir)
	// Clients that run on this machine, as in other tests, must not show in the output.
	settings := user.WriteSettings("language: en\nloginShell: false\nwatchClients: false\n")
	env.Vars = append(append(env.Vars, user.Env...), mainVariable+"="+user.Home, "SETTINGS="+settings)
	env.Values["state"] = scriptState{t, map[string]*mcptest.Server{}}
	return nil
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE program args...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	_, _ = io.WriteString(ts.Stdout(), normalise(ts.ReadFile("stdout"), ts.Getenv("WORK")))
	_, _ = io.WriteString(ts.Stderr(), normalise(ts.ReadFile("stderr"), ts.Getenv("WORK")))
}

func await(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: await PATTERN program args...")
	}
	wanted := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _ = ts.Exec(args[1], args[2:]...); wanted.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("stdout never matched %s", args[0])
}

func server(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: server NAME [ACTION]")
	}
	state, name := ts.Value("state").(scriptState), args[0]
	s := state.servers[name]
	if s == nil {
		s = mcptest.NewServer(state.t, nil)
		state.servers[name] = s
		ts.Setenv(name, s.URL)
		for file, content := range filesUnder(state.t, ts.Getenv("WORK")) {
			if filled := strings.ReplaceAll(content, "${"+name+"}", s.URL); filled != content {
				ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), file), []byte(filled), 0o600))
			}
		}
	}
	switch action, value, _ := strings.Cut(strings.Join(args[1:], " "), " "); action {
	case "":
	case "stop":
		s.Stop()
	case "tools": // from a file
		s.SetTools(ts.ReadFile(value))
	case "fails": // at a method
		s.SetHook(mcptest.On(value, func(e mcptest.Exchange) { e.JSON(e.Refuse(-32603, "no index")) }))
	case "wants-sign-in":
		s.SetHook(mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(http.StatusUnauthorized, "text/plain", "") }))
	case "was-checked": // so many times, and with every session ended
		if strconv.Itoa(s.Checks()) != value || s.OpenSessions() > 0 {
			ts.Fatalf("%s was checked %d times, and has %d open sessions", name, s.Checks(), s.OpenSessions())
		}
	default:
		ts.Fatalf("unknown action %q", action)
	}
}

var (
	moment       = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)?`)
	milliseconds = regexp.MustCompile(`"ms": \d+`)
	testPort     = regexp.MustCompile(`\b2[0-5]\d{3}\b`)
	homePath     = regexp.MustCompile(`\$HOME[^\s"]*`)
	timeHeading  = regexp.MustCompile(`^(  \S+ +\S+ +\S+  ) *(TIME|ВРЕМЯ)`)
)

// normalise replaces what differs from run to run and from system to system: the home folder, times and ports.
func normalise(text, home string) string {
	text = strings.NewReplacer(home, "$HOME", strings.Trim(mcptest.Quote(home), `"`), "$HOME").Replace(text)
	text = homePath.ReplaceAllStringFunc(text, strings.NewReplacer(`\\`, "/", `\`, "/").Replace)
	text = moment.ReplaceAllString(text, "TIME")
	text = milliseconds.ReplaceAllString(text, `"ms": N`)
	return testPort.ReplaceAllString(normaliseTimeColumn(text), "PORT")
}

// normaliseTimeColumn makes the table's column of times as narrow as its heading, with N for each time.
func normaliseTimeColumn(text string) string {
	lines := strings.Split(text, "\n")
	heading := timeHeading.FindStringSubmatch(lines[0])
	if heading == nil {
		return text
	}
	from, to, padding := len([]rune(heading[1])), len([]rune(heading[0])), strings.Repeat(" ", len([]rune(heading[2]))-1)
	lines[0] = heading[1] + heading[2] + lines[0][len(heading[0]):]
	for i := 1; i < len(lines) && lines[i] != ""; i++ {
		if row := []rune(lines[i]); strings.ContainsRune("●▲✖○", row[0]) {
			value := "N"
			if row[to-1] == '-' {
				value = "-"
			}
			lines[i] = string(row[:from]) + padding + value + string(row[to:])
		}
	}
	return strings.Join(lines, "\n")
}
