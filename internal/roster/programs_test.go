package roster

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheProgramStampFollowsScriptsButNotData(t *testing.T) {
	for _, c := range []struct {
		line, file string
		follows    bool
	}{
		{"node server.js", "server.js", true},
		{"node --watch dist/index.mjs --db data.db", "dist/index.mjs", true},
		{"node server.js --db data.db", "data.db", false},
		{"python3 serve", "serve", true},
		{"uv --directory app run main.py", "app/main.py", true},
		{"sh -c cd_app;_exec_node_server.js_--stdio", "app/server.js", true},
		{"./bin/tool.exe log.txt", "bin/tool.exe", true},
		{"./bin/tool.exe log.txt", "log.txt", false},
	} {
		u, words := newUser(t), strings.Fields(c.line)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "_", " ")
		}
		e := command("cursor", "a", words...)
		e.Cwd = filepath.Clean(u.home)
		server := only(t, build(e))
		missing := Stamp(server.ProgramFiles())
		u.write(c.file, "one")
		first := Stamp(server.ProgramFiles())
		u.write(c.file, "other")
		if got := missing != first && first != Stamp(server.ProgramFiles()); got != c.follows {
			t.Errorf("%s: following %s is %v", c.line, c.file, got)
		}
	}
}

func TestTheFingerprintOutlastsALogin(t *testing.T) {
	with := func(variables ...string) uint64 {
		e := command("cursor", "a", "run")
		e.Inherited = variables
		return only(t, build(e)).Fingerprint
	}
	equal(t, with("PATH=/run/fnm_multishells/41_1766/bin:/bin"), with("PATH=/run/fnm_multishells/977_1799/bin:/bin"))
	first := with("TOKEN=a", "HOME=/h", "SSH_AUTH_SOCK=/1", "XDG_SESSION_ID=1")
	equal(t, with("HOME=/h", "TOKEN=a", "SSH_AUTH_SOCK=/2", "XDG_SESSION_ID=2", "SYSTEMD_EXEC_PID=7"), first)
	equal(t, with("TOKEN=b", "HOME=/h", "SSH_AUTH_SOCK=/1", "XDG_SESSION_ID=1") == first, false)
}
