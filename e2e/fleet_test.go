//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

// bodyAt is "" while nothing answers.
func bodyAt(address string) string {
	response, err := http.Get(address)
	if err != nil {
		return ""
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestAlertsReachNtfyThoughItIsDownForAWhile(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	const topic = "s3cret-topic"
	owner, address := newUser(t), mcptest.FreeAddress(t)
	config := owner.Write("server.yml", "visitor-request-limit-burst: 100000\n") // the test's polling counts too
	serve := func() *apptest.Process {
		server := apptest.Start(t, owner.Command("ntfy", "serve", "--config", config, "--listen-http", address))
		apptest.AwaitPort(t, address)
		return server
	}
	awaitMessages := func(count int) (messages []string) {
		mcptest.Eventually(t, "ntfy has the messages", func() bool {
			messages = nil
			for line := range strings.Lines(bodyAt("http://" + address + "/" + topic + "/json?poll=1")) {
				var published struct{ Message string }
				_ = json.Unmarshal([]byte(line), &published)
				messages = append(messages, published.Message)
			}
			return len(messages) >= count
		})
		return messages
	}
	ntfy, user, db := serve(), newUser(t), mcptest.NewServer(t, nil)
	user.Env = append(user.Env, "TOPIC="+topic)
	user.WriteSettings("language: ru\nalerts:\n  - url: ntfy://" + address + "/${TOPIC}?scheme=http\n")
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"база @all": {URL: db.URL}})
	if ending := user.Run("alerts", "test"); ending.Code != 0 {
		t.Fatalf("%+v", ending)
	}
	awaitMessages(1)

	watch := user.Start("watch")
	mcptest.Eventually(t, "the server is checked", func() bool { return user.Run("status").Stdout == "MCP 1/1\n" })
	ntfy.Stop() // and it forgets its messages
	db.Stop()
	watch.Await(`\(ntfy\).*соединение отклонено`)
	serve()
	awaitMessages(1)
	db.Start()
	messages := awaitMessages(2)
	if len(messages) != 2 || !strings.Contains(messages[0], "«база ＠all» не работает") || !strings.Contains(messages[1], "снова") {
		t.Errorf("ntfy has %q", messages)
	}
	if output := watch.Output(); strings.Contains(output, topic) || strings.Contains(output, address) {
		t.Errorf("the destination is shown:\n%s", output)
	}
}

func TestPrometheusScrapesWatchAndRaisesTheShippedAlert(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	const awkward = "a \"quoted\\\" имя\n{x}"
	user, db := newUser(t), mcptest.NewServer(t, nil)
	user.WriteSettings("language: en\n")
	user.WriteServers(".cursor/mcp.json", apptest.Servers{
		"db": {URL: db.URL}, awkward: {URL: mcptest.NewServer(t, nil).URL}, "broken": {URL: "http://" + mcptest.FreeAddress(t)},
	})
	watch := user.Start("watch", "--metrics-listen", "127.0.0.1:0")
	target := watch.Await(`Metrics: http://(\S+)/metrics`)
	watch.Await("2 of 3 answering")
	lint := user.Command("promtool", "check", "metrics")
	lint.Stdin = strings.NewReader(bodyAt("http://" + target + "/metrics"))
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}

	owner, address := newUser(t), mcptest.FreeAddress(t)
	owner.Write("mcptray.rules.yml", readProjectFile(t, "packaging/prometheus/mcptray.rules.yml"))
	documented := strings.Replace(recipe(t, "reference/metrics.md", "scrape_configs"), "localhost:9391", target, 1)
	config := owner.Write("prometheus.yml", "global: {scrape_interval: 1s, evaluation_interval: 1s}\n"+documented)
	apptest.Start(t, owner.Command("prometheus", "--config.file", config, "--web.listen-address", address, "--storage.tsdb.path", "data"))
	awaitNames := func(query string, want ...string) {
		mcptest.Eventually(t, query+" gives "+strings.Join(want, ", "), func() bool {
			var answer struct {
				Data struct {
					Result []struct{ Metric struct{ Name string } }
				}
			}
			_ = json.Unmarshal([]byte(bodyAt("http://"+address+"/api/v1/query?query="+url.QueryEscape(query))), &answer)
			var names []string
			for _, series := range answer.Data.Result {
				names = append(names, series.Metric.Name)
			}
			slices.Sort(names)
			return slices.Equal(names, want)
		})
	}
	awaitNames(`mcptray_server_tools{id=~"(?s)cursor:a.*\n.x."} == 3 or mcptray_server_up{name="db"} == 1`, awkward, "db")
	awaitNames(`ALERTS`, "broken")
	if checks := db.Checks(); checks != 1 {
		t.Errorf("%d checks: a scrape must start none", checks)
	}
	db.Stop()
	awaitNames(`ALERTS{alertname="MCPServerDown"}`, "broken", "db")
	awaitNames(`mcptray_server_cause_info{cause="refused"}`, "broken", "db")
	db.Start()
	awaitNames(`ALERTS{alertname="MCPServerDown"}`, "broken")
}

func TestTheAlertRulesPassPromtool(t *testing.T) {
	folder, _ := filepath.Abs("../packaging/prometheus")
	for _, args := range [][]string{{"check", "rules", "mcptray.rules.yml"}, {"test", "rules", "mcptray.rules.test.yml"}} {
		promtool := newUser(t).Command("promtool", args...)
		promtool.Dir = folder
		if output, err := promtool.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", args, err, output)
		}
	}
}
