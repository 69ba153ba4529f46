package output

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/health"
)

const spared = "(node:12345) at 10:20:30 std::fs ::1:5432 [::]:80 0.0.0.0:8000 server.js:1234 main.py mcp.server.stdio os.path.join(a) " +
	"java.net.ConnectException: host not found in .env.local"

func TestPasteableHidesTheFolderThatHomeLinksTo(t *testing.T) {
	target, err := filepath.EvalSymlinks(t.TempDir())
	home := filepath.Join(t.TempDir(), "ann")
	if err != nil || os.Symlink(target, home) != nil || !exists(home) {
		t.Skip("no symbolic links here")
	}
	if got := anonymous(target+"/a "+home+"/b", home); got != "~/a ~/b" {
		t.Errorf("got %q", got)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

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
		{"/home/josé", "node", `/home/jos\303\251/a b'/home/jos\xc3\xa9/b' /home/jos\\xe9/c -home-jos--shop`, `~/a b'~/b' ~/c ~-shop`},
		{"/home/maria", "node", "projects/-home-maria-proj/a -home-mariaa-proj", "projects/~-proj/a -home-mariaa-proj"},
		{`C:\Users\Jo Ann`, "node", `projects\C--Users-Jo-Ann-shop`, `projects\~-shop`},
		{"/home/maria", "node /home/mar…", "/home/mariaa/a /home/maria-old/b /home/maria.",
			"node ~…\nexit code: 3\nstderr:\n    /home/mariaa/a ***-old/b ~."},
		{"/home/josé", "node", `at /home/jos\30…`, "at ~…"},
		{"", "pg --host dbbox", "no route to dbbox, wiki.corp.example wiki.firma.de.",
			"--host ***\nexit code: 3\nstderr:\n    no route to ***, *** ***."},
		{"", "pg", `ENOTFOUND nas; host name "vault"; cache7:6379; host='billing'`, `ENOTFOUND ***; host name "***"; ***:6379; host='***'`},
		{"", "pg", "[2001:db8::7]:80 fe80::1%eth0, 2001:db8:1:2:3:4:5:6:54321 addr:fd00::5.", "[***]:80 ***, *** addr:***."},
		{"", "pg", spared, spared},
	} {
		got := Pasteable(health.Server{
			Identity: health.Identity{Name: "db\x1b[31m\nstate: ok", Label: "db", Transport: health.Stdio, Endpoint: c.endpoint},
			Outcome: health.Outcome{
				Verdict:  health.Verdict{State: health.Dead, Reason: health.CauseExited.With(3)},
				ExitCode: new(3), Stderr: c.stderr,
			},
		}, c.home)
		if !strings.Contains(got, c.want) || !strings.HasPrefix(got, "server: db\nstate: dead (exited)\n") {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}
