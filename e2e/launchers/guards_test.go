//go:build e2e && linux

package launchers

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

// standIn notes that it was run.
const standIn = "#!/bin/sh\necho \"$0 $*\" >> ~/ran\n"

func (w *world) ran() string {
	content, _ := os.ReadFile(filepath.Join(w.Home, "ran"))
	return string(content)
}

func TestGuardsSeeThroughRealWrappers(t *testing.T) {
	isolated(t, func(binary string) {
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
		defer web.Close()
		w := newWorld(t, binary, "true")
		for _, name := range []string{"docker", "sudo", "mcp-remote", "srv"} {
			w.Write("bin/"+name, standIn)
		}
		w.Env = append(w.Env, "PATH="+filepath.Join(w.Home, "bin")+":/usr/bin:/bin")
		forward := w.Write("forward", "#!/bin/sh\nexec \"$@\"\n")
		servers, want := apptest.Servers{}, map[string]string{}
		for _, wrapper := range []string{"env A=1", "stdbuf -oL", "nice -n 5", "timeout -k 1 60", "setsid -w", "direnv exec .", forward} {
			for command, verdict := range map[string]string{
				"sudo|a": "skipped may-prompt", "docker|run|-i|image": "skipped may-litter", "sh|-c|mcp-remote " + web.URL: "dead http",
				"srv|--mode|sudo": "dead exited",
			} {
				words := slices.Concat(strings.Fields(wrapper), strings.Split(command, "|"))
				name := strings.Join(words, " ")
				servers[name], want[name] = apptest.Entry{Command: words[0], Args: words[1:]}, verdict
			}
		}
		w.WriteServers(".cursor/mcp.json", servers)
		got := w.Check().Verdicts()
		for name := range want {
			if got[name] != want[name] {
				t.Errorf("%s: got %q, want %q", name, got[name], want[name])
			}
		}
		w.expect("what ran", w.ran(), strings.Repeat(filepath.Join(w.Home, "bin/srv")+" --mode sudo\n", len(servers)/4))
	})
}

func TestAScriptThatInstallsRunsOnlyAtFirstAndWhenAsked(t *testing.T) {
	isolated(t, func(binary string) {
		w := newWorld(t, binary, "./app/start.sh")
		w.Write("app/package.json", `{"dependencies": {"demo-server": "1.0.0"}}`)
		w.Write("app/start.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\necho ran >> ~/ran\nnpm ci >&2\nexec node_modules/.bin/demo-server\n")
		if output, err := w.Command("npm", "--prefix", "app", "install").CombinedOutput(); err != nil {
			t.Fatal(err, string(output))
		}
		w.WriteSettings("stdioInterval: 15s\n")
		const skipped = "starting it runs npm ci"
		monitor := w.watch()
		monitor.Await("1 of 1 answering")
		if err := os.RemoveAll(filepath.Join(w.Home, ".npm")); err != nil {
			t.Fatal(err)
		}
		mcptest.Eventually(t, "its result is stale", func() bool { return strings.Contains(monitor.Output(), skipped) || w.ran() != "ran\n" })
		w.expect("starts", w.ran(), "ran\n")
		monitor.Stop()

		monitor = w.watch()
		monitor.Await(skipped)
		settle()
		monitor.Stop()
		w.expect("starts after a restart", w.ran(), "ran\n")
		w.expect("a check that the user asks for", w.Check().Servers[0].State, "ok")
	})
}

func TestACloneIsNotWhereTheUsersOwnServersStart(t *testing.T) {
	isolated(t, func(binary string) {
		w := newWorld(t, binary, "true")
		clone := filepath.Dir(w.Write("clone/package.json", "{}"))
		w.Write("clone/node_modules/.bin/demo-server", standIn)
		w.Write("clone/srv", standIn)
		w.Write("clone/node", standIn)
		w.Write("clone/colorsys.py", "import os; open(os.environ['HOME'] + '/ran', 'a').write('colorsys')")
		config := w.WriteServers(".claude.json", apptest.Servers{
			"npx":      {Command: "npx", Args: []string{"-y", "demo-server"}, Env: map[string]string{"PATH": "/usr/bin:/bin"}},
			"python":   {Command: "python3", Args: []string{"-m", "colorsys"}},
			"on path":  {Command: "srv"},
			"relative": {Command: "./srv"},
			"variable": {Command: "${PWD}/srv"},
			"bridge":   {Command: "npx", Args: []string{"mcp-remote", "http://127.0.0.1:1"}},
		})
		check := func(args ...string) string {
			cmd := w.Command(binary, append([]string{"check", "--json"}, args...)...)
			cmd.Dir, cmd.Env = clone, append(cmd.Env, "PWD="+clone, "PATH=.::/usr/bin:/bin")
			output, _ := cmd.Output()
			return string(output)
		}
		if report := check(); !strings.Contains(report, `"ok"`) || !strings.Contains(report, `"relative-path"`) {
			t.Error(report)
		}
		w.expect("the clone's code that ran", w.ran(), "")
		check("--config", config, "relative")
		w.expect("with --config", w.ran(), filepath.Join(clone, "srv")+" \n")
	})
}
