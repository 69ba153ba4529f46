package secret

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"mcptray/internal/health"
)

const token = "Zq8x1Lm4Pv7Rt2Yw9Kd3"

func command(args ...string) Launch {
	return Launch{Command: "run", Args: args}
}

func remote(url string) Launch {
	return Launch{URL: url}
}

func withEnv(name, value string) Launch {
	e := command()
	e.Env = map[string]string{name: value}
	return e
}

func withHeader(name, value string) Launch {
	e := remote("https://example.com/mcp")
	e.Headers = map[string]string{name: value}
	return e
}

func expectText(t *testing.T, mask Mask, text, want string) {
	t.Helper()
	if got := mask.Text(text); got != want {
		t.Errorf("%q became %q, want %q", text, got, want)
	}
}

// expectEchoHidden plays a server that prints a secret in an error message.
func expectEchoHidden(t *testing.T, mask Mask, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		expectText(t, mask, "got <"+secret+">", "got <***>")
	}
}

func TestURLs(t *testing.T) {
	for _, c := range []struct{ url, shown, echoed string }{
		{"https://me:hunter2@example.com/mcp", "https://me:***@example.com/mcp", "hunter2"},
		{"https://me:p%40ss+word@example.com", "https://me:***@example.com", "p@ss+word"},
		{"https://me:p%40ss@example.com", "https://me:***@example.com", base64.StdEncoding.EncodeToString([]byte("me:p@ss"))},
		{"https://me:hunter2@example.com/@owner/mcp", "https://me:***@example.com/@owner/mcp", "hunter2"},
		{"https://me:hunter2@example.com/tool@2?to=a@example.org", "https://me:***@example.com/tool@2?to=***", "hunter2"},
		{"postgres://me:pa#ss@db/shop", "postgres://me:***@db/shop", "pa#ss"},
		{"postgres://me:pa?ss@db/shop", "postgres://me:***@db/shop", "pa?ss"},
		{"postgres://me:pa/ss@db/shop", "postgres://me:***@db/shop", "pa/ss"},
		{"postgres://me:pa@ss@db/shop", "postgres://me:***@db/shop", "pa@ss"},
		{"postgres://me:2024/ab@db/shop", "postgres://me:***@db/shop", "2024/ab"},
		{"redis://:hunter2@cache:6379", "redis://:***@cache:6379", "hunter2"},
		{"https://opensesame@example.com", "https://***@example.com", "opensesame"},
		{"https://" + token + ":x-oauth-basic@example.com", "https://***@example.com", token},
		{"https://example.com/mcp?api_key=abcd&v=1", "https://example.com/mcp?api_key=***&v=***", "abcd"},
		{"https://example.com/mcp?pass=two+words%21", "https://example.com/mcp?pass=***", "two words!"},
		{"https://example.com/mcp?opensesame", "https://example.com/mcp?***", "opensesame"},
		{"https://example.com/mcp?" + token + "==", "https://example.com/mcp?***", token + "=="},
		{"https://example.com/s/" + token + "/mcp#part", "https://example.com/s/***/mcp", token},
		{"https://example.com/s/" + token + "%3D%3D/mcp", "https://example.com/s/***/mcp", token + "=="},
		{"https://example.com/bot42:" + token, "https://example.com/***", "bot42:" + token},
		{"https://example.com/3f2b8c1e-7a4d-4e9b-b6c0-5d1f2a3b4c5d/sse", "https://example.com/***/sse", "3f2b8c1e-7a4d-4e9b-b6c0-5d1f2a3b4c5d"},
		{"https://example.com/mcp;token=hunter2;v=1/sse", "https://example.com/mcp;token=***;v=1/sse", "hunter2"},
		{"https://example.com/mcp?v=1;token=hunter2", "https://example.com/mcp?v=***", "hunter2"},
		{"example.com/mcp?key=hunter2", "example.com/mcp?key=***", "hunter2"},
	} {
		t.Run(c.url, func(t *testing.T) {
			mask, shown := For(remote(c.url))
			if shown.URL != c.shown {
				t.Errorf("shown as %q, want %q", shown.URL, c.shown)
			}
			expectEchoHidden(t, mask, c.echoed)
		})
	}
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ args, shown, echoed string }{ // | parts the arguments
		{"--api-key|abcd|--port|80", "--api-key|***|--port|80", "abcd"},
		{"--password|-hunter2|-v", "--password|***|-v", "-hunter2"},
		{"--password|--hunter", "--password|***", "--hunter"},
		{"--token|-Zq8x1|--auth|--port|80|--ask-password|-v", "--token|***|--auth|--port|80|--ask-password|-v", "-Zq8x1"},
		{"--dbPass|abcd|--pw|efgh|--creds|ijkl|--jwt=mnop", "--dbPass|***|--pw|***|--creds|***|--jwt=***", "efgh"},
		{"--password=hunter2", "--password=***", "hunter2"},
		{"--oauth2Bearer|opensesame", "--oauth2Bearer|***", "opensesame"},
		{"-e|MODE=Open5esame|image", "-e|MODE=***|image", "Open5esame"},
		{"--env=MODE=Open5esame", "--env=MODE=***", "Open5esame"},
		{"--header|Authorization: Bearer abcd", "--header|Authorization:***", "abcd"},
		{"--header=X-Team:Open5esame", "--header=X-Team:***", "Open5esame"},
		{"--headers|Authorization|Bearer abcd|http://h/sse", "--headers|Authorization|***|http://h/sse", "abcd"},
		{"-u|me:hunter22", "-u|me:***", "hunter22"},
		{"--dial|me:hunter2@tcp(db:3306)/shop", "--dial|me:***@tcp(db:3306)/shop", "hunter2"},
		{"jdbc:oracle:thin:me/hunter2@db:1521:shop", "jdbc:oracle:thin:me/***@db:1521:shop", "hunter2"},
		{"LOGIN=Open5esame|MODE=debug|node", "LOGIN=***|MODE=debug|node", "Open5esame"},
		{token, "***", token},
		{"ghp_abcdefghijklmnop", "***", "ghp_abcdefghijklmnop"},
		{"--db=postgres://me:hunter2@db/shop", "--db=postgres://me:***@db/shop", "hunter2"},
		{"Server=db;Password=hunter2;User=me", "Server=db;Password=***;User=me", "hunter2"},
		{"jdbc:sqlserver://db:1433;password=pa@ss", "jdbc:sqlserver://db:1433;password=***", "pa@ss"},
		{`--config|{"apiKey":"open sesame","n":1}`, `--config|{"apiKey":"***","n":1}`, "open sesame"},
		{`--config|"{\"apiKey\":\"hunter2\"}"`, `--config|"{\"apiKey\":\"***\"}"`, "hunter2"},
		{"-c|serve --password 'open sesame' -v", "-c|serve --password '***' -v", "open sesame"},
		{"-c|serve --header 'X-Team: Open5esame'", "-c|serve --header 'X-Team: ***'", "Open5esame"},
		{"-c|API_TOKEN=hunter2 node a.js", "-c|API_TOKEN=***", "hunter2"},
	} {
		t.Run(c.args, func(t *testing.T) {
			e := command(strings.Split(c.args, "|")...)
			mask, shown := For(e)
			if got := strings.Join(shown.Args, "|"); got != c.shown {
				t.Errorf("shown as %q, want %q", got, c.shown)
			}
			if got := strings.Join(e.Args, "|"); got != c.args {
				t.Errorf("the entry itself became %q", got)
			}
			expectEchoHidden(t, mask, c.echoed)
		})
	}
}

func TestOrdinaryLaunchesShowWhole(t *testing.T) {
	for _, arg := range []string{
		"@modelcontextprotocol/server-filesystem@2025.11.25", "mcp-server-fetch==2025.4.7", "ghcr.io/github/github-mcp-server",
		"/home/me/Projects2024/ShopBackend123456", `C:\Users\Me\AppData\Roaming\Tool2024`, "./build/index.js", "--transport=stdio",
		"http://127.0.0.1:8000/mcp", "https://example.com/@owner/server/mcp", "https://example.com:8443/tool@2/mcp",
		"https://example.com/v1/streamable-http-server", "postgres://db:5432/shop", "Мой проект",
	} {
		if _, shown := For(command("--no-auth", arg)); shown.Args[1] != arg {
			t.Errorf("%q is shown as %q", arg, shown.Args[1])
		}
	}
}

func TestArgumentsInsideTheCommand(t *testing.T) {
	e := command()
	e.Command = `npx server --token hunter2 --header "X-Team: opensesame"`
	mask, shown := For(e)
	got := fmt.Sprint(shown)
	if strings.Contains(got, "hunter2") || strings.Contains(got, "opensesame") || !strings.Contains(got, "npx server --token ***") {
		t.Errorf("shown as %s", got)
	}
	expectEchoHidden(t, mask, "hunter2")
}

func TestValuesOfVariablesAndHeaders(t *testing.T) {
	for _, c := range []struct {
		name, value string
		echoed      []string
	}{
		{"ANYTHING", "Open5esame", []string{"Open5esame"}},
		{"PASSWORD", "секретное слово", []string{"секретное слово"}},
		{"DB_PASSWORD", "admin", []string{"admin"}},
		{"Authorization", "Bearer abcd", []string{"Bearer abcd", "abcd"}},
		{"Authorization", "Basic bWU6aHVudGVyMg==", []string{"hunter2"}},
		{"Cookie", "theme=dark; session=opensesame", []string{"opensesame"}},
		{"API_KEYS", "first-one,second-one", []string{"first-one", "second-one"}},
		{"DATABASE_URL", "postgres://me:hunter2@db/shop", []string{"hunter2"}},
		{"OPTIONS", `{"Authorization": "Bearer hunter2"}`, []string{"hunter2"}},
		{"SPELT_KEY", `a"b/c<d e`, []string{`a\"b/c<d e`, `a\"b\/c<d e`, `a\"b/c\u003cd e`, "a%22b%2Fc%3Cd+e", "a%22b%2Fc%3Cd%20e"}},
		{"PEM_KEY", "first/line\r\nsecond/line\r\n", []string{"first/line", "second/line"}},
	} {
		for _, e := range []Launch{withEnv(c.name, c.value), withHeader(c.name, c.value)} {
			mask, shown := For(e)
			if got := shown.Env[c.name] + shown.Headers[c.name]; got != Hidden {
				t.Errorf("%s is shown as %q", c.name, got)
			}
			expectEchoHidden(t, mask, c.echoed...)
		}
	}
}

func TestAPairPastedAsTheName(t *testing.T) {
	mask, shown := For(withHeader("Authorization: Bearer hunter2", ""))
	if len(shown.Headers) != 1 || shown.Headers["Authorization:***"] != Hidden {
		t.Errorf("shown as %q", shown.Headers)
	}
	expectEchoHidden(t, mask, "hunter2")
}

func TestShortOrdinaryValuesAreSpared(t *testing.T) {
	e := command()
	e.Env = map[string]string{"DEBUG": "1", "LEVEL": "debug", "PORT": "8080", "MODE": "verbose", "USE_AUTH": "False", "AUTH": "none"}
	mask, shown := For(e)
	const line = "debug: exit 1 on port 8080, verbose False, none found"
	expectText(t, mask, line, line)
	if shown.Env["DEBUG"] != Hidden {
		t.Errorf("the launch shows %v", shown.Env)
	}
}

func TestSubstitutedAndInheritedValues(t *testing.T) {
	e := command("hunter", "/abc+def", "postgres://me:pa55word@db/shop", "./data/shop")
	e.Secrets = e.Args
	e.Inherited = []string{"GITHUB_TOKEN=opensesame", "PWD=/home/someone", "LANG=en_US.UTF-8"}
	mask, shown := For(e)
	if got, want := strings.Join(shown.Args, " "), "*** *** postgres://me:***@db/shop ./data/shop"; got != want {
		t.Errorf("shown as %q, want %q", got, want)
	}
	expectText(t, mask, "opensesame in /home/someone, en_US.UTF-8", "*** in /home/someone, en_US.UTF-8")
}

func TestShapesAreHiddenWithoutBeingKnown(t *testing.T) {
	expectText(t, Mask{}, "key sk-abcdefghijklmnop refused", "key *** refused")
	expectText(t, Mask{}, "sent Bearer abcdefghijklmnop", "sent Bearer ***")
	expectText(t, Mask{}, "cannot reach mysql://me:x@db", "cannot reach mysql://me:***@db")
	expectText(t, Mask{}, "a bearer token is required", "a bearer token is required")
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	expectText(t, Mask{}.With("first-both").With("both-second"), "<first-both-second>", "<***>")
	expectText(t, Mask{}.With("abab"), "<ababab>", "<***>")
}

func TestColourCodesDoNotSplitASecret(t *testing.T) {
	expectText(t, Mask{}.With("opensesame"), "open\x1b[31msesame\x1b[0m!", "***!")
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	original := Mask{}.With("opensesame")
	expectText(t, original.With("hunter2"), "hunter2 opensesame", "*** ***")
	expectText(t, original, "hunter2 opensesame", "hunter2 ***")
}

func TestReasonIsMaskedBeforeItIsCut(t *testing.T) {
	mask := Mask{}.With(token)
	for padding := 170; padding < 250; padding++ {
		text := strings.Repeat("-", padding) + token + strings.Repeat("-", 100)
		got := health.CauseCannotStart.With(text).Quoting(text).Masked(mask)
		if strings.Contains(got.Arg("program")+got.Quote, token[:1]) ||
			!strings.HasSuffix(got.Arg("program"), "…") || !strings.HasSuffix(got.Quote, "…") {
			t.Fatalf("after %d characters: %+v", padding, got)
		}
	}
}

func TestReasonHidesAnUnknownURLsSecrets(t *testing.T) {
	got := health.CauseRedirect.With("https://example.com/"+token+"?code=abc", 307).Masked(Mask{})
	if want := (health.CauseRedirect.With("https://example.com/***?code=***", 307)); got != want {
		t.Errorf("got %#v", got)
	}
}

func TestSecretNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: "GITHUB_TOKEN clientSecret --password PASSWD passphrase DB_PASS MYSQL_PWD credentials " +
			"Authorization --auth --bearer Cookie apiKey KEY_ID SENTRY_DSN GH_PAT " +
			"--dbPass --dbpass --pw dbPw --creds --jwt",
		false: "PATH --author keyword bypass HOME PGHOST --design --credit",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecretName(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestSendsCredentials(t *testing.T) {
	for want, entries := range map[bool][]Launch{
		true:  {withHeader("authorization", "x"), withHeader("X-API-Key", "x"), remote("http://me:x@h"), remote("http://h?apiKey=x")},
		false: {withHeader("X-Team", "x"), remote("http://h/@owner"), remote("http://h?profile=x")},
	} {
		for _, e := range entries {
			if SendsCredentials(e.URL, e.Headers) != want {
				t.Errorf("%s %v: want %v", e.URL, e.Headers, want)
			}
		}
	}
}
