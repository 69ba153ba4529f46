package output

import (
	"strings"
	"testing"

	"mcptray/internal/health"
)

func TestPasteableHidesWhoAndWhere(t *testing.T) {
	for _, c := range []struct{ home, endpoint, stderr, want string }{
		{"/home/ann", "node /home/ann/srv.js", "at /home/ann/lib.js:3", "stdio: node ~/srv.js\nexit code: 3\nstderr:\n    at ~/lib.js:3"},
		{`C:\Users\Анна`, `c:\users\анна\a.exe`, `file:///C:/Users/Анна/a.js "C:\\Users\\Анна\\b"`,
			`~\a.exe` + "\nexit code: 3\nstderr:\n    " + `file:///~/a.js "~\\b"`},
		{"", "https://wiki.corp.example:8443/mcp", "lookup wiki.corp.example: no such host",
			"https://***:8443/mcp\nexit code: 3\nstderr:\n    lookup ***: no such host"},
		{"", "npx pg@1.2.3", "ann@corp.example refused by 10.1.2.3:5432, 10.1.2.34 and 127.0.0.1",
			"npx pg@1.2.3\nexit code: 3\nstderr:\n    *** refused by ***:5432, *** and 127.0.0.1"},
		{"", "pg postgres://ann:***@db.corp.example/shop", "", "pg postgres://***/shop"},
		{"/home/john smith", "node", "file:///home/john%20smith/a.js", "file:~/a.js"},
		{"/home/Анна", "node", `/home/%D0%90%d0%bd%D0%BD%D0%B0/a "/home/\u0410\u043d\u043d\u0430/b"`, `~/a "~/b"`},
		{`C:\Users\Jo Ann`, "node", "file:///c%3A/Users/Jo%20Ann/a C%3A%5CUsers%5CJo+Ann%5Cb", "file:///~/a ~%5Cb"},
		{"", "http://localhost:8000/mcp", "", "http://localhost:8000/mcp"},
	} {
		got := Pasteable(health.Server{
			Identity: health.Identity{Name: "db\x1b[31m\nstate: ok", Label: "db", Transport: health.Stdio, Endpoint: c.endpoint},
			Outcome: health.Outcome{
				Verdict:  health.Verdict{State: health.Dead, Reason: health.Reason{Cause: health.CauseExited, Number: 3}},
				ExitCode: new(3), Stderr: c.stderr,
			},
		}, c.home)
		if !strings.Contains(got, c.want) || !strings.HasPrefix(got, "server: db\nstate: dead (exited)\n") {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}
