package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

func TestTimeoutEndsTheWholeTree(t *testing.T) {
	user, witness := newUser(t), mcptest.NewWitness(t)
	hung := mcptest.NewServer(t, mcptest.On("initialize", mcptest.Exchange.Hang))
	config := user.WriteServers("mcp.json", apptest.Servers{"hung": {URL: hung.URL}, "stuck": stdio("stubborn-mute", witness)})
	report := user.Check("--config", config, "--stdio-timeout", "5", "--timeout", "1")
	equal(t, report.Verdicts(), map[string]string{"stuck": "dead timeout", "hung": "dead timeout"})
	contains(t, report.Servers[0].Hint, "restart")
	contains(t, report.Servers[1].Hint, "stdout")
	mcptest.Eventually(t, "both processes are gone", func() bool { return witness.Started() == 2 && witness.Alive() == 0 })
}

func TestNoProcessOutlivesMcptray(t *testing.T) {
	for name, end := range map[string]func(*apptest.Process){"stopped": (*apptest.Process).Stop, "killed": (*apptest.Process).Kill} {
		for _, command := range []string{"check", "watch"} {
			t.Run(command+" "+name, func(t *testing.T) {
				user, witness := newUser(t), mcptest.NewWitness(t)
				config := user.WriteServers("mcp.json", apptest.Servers{"stuck": stdio("stubborn-mute", witness)})
				running := user.Start(command, "--stdio-timeout", "5m", "--config", config)
				mcptest.Eventually(t, "the server has a child", func() bool { return witness.Alive() == 2 })
				end(running)
				mcptest.Eventually(t, "both are gone", func() bool { return witness.Alive() == 0 })
			})
		}
	}
}

func TestSecretsAppearNowhere(t *testing.T) {
	user := newUser(t)
	secrets := []string{"env-Zq81xPw0", "arg-Kd72mLs4", "header-Vb63nHt9", "query-Rf54cJu2", "password-Xy45"}
	leaky := stdio("leak", nil)
	leaky.Env["API_TOKEN"], leaky.Args = secrets[0], []string{"--token", secrets[1]}
	echo := mcptest.NewServer(t, mcptest.On("initialize", func(e mcptest.Exchange) {
		e.JSON(e.Refuse(-32000, "bad "+e.HTTP.Header.Get("X-Key")+" at "+e.HTTP.URL.String()))
	}))
	config := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.Rename(user.WriteServers("mcp.json", apptest.Servers{
		"leaky": leaky, "db": {URL: strings.Replace(closedURL(t), "//", "//me:"+secrets[4]+"@", 1)},
		"echo": {URL: echo.URL + "?k=" + secrets[3], Headers: map[string]string{"X-Key": secrets[2]}},
	}), config); err != nil {
		t.Fatal(err)
	}
	watch := user.Start("watch", "--listen", "127.0.0.1:0", "--config", config)
	watch.Await("0 of 3 answering")
	page := get(t, watch.Await(`Details: (\S+)`))
	contains(t, page, "bad token ***", "bad *** at")
	shown := page + get(t, watch.Await(`Status: +(\S+)`))
	watch.Stop()
	for _, args := range [][]string{{"check"}, {"check", "--json"}, {"list"}, {"list", "--json"}} {
		ending := user.Run(append(args, "--config", config)...)
		shown += ending.Stdout + ending.Stderr
	}
	for _, content := range filesUnder(t, user.Home) {
		shown += content
	}
	lacks(t, shown+watch.Output(), secrets...)
	contains(t, user.Run("list", "--show-secrets", "--config", config).Stdout, secrets...)
}
