package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

func TestAProjectRunsOnlyWhenWatchedAndApproved(t *testing.T) {
	user, approved, pending := newUser(t), mcptest.NewWitness(t), mcptest.NewWitness(t)
	servers := apptest.Servers{"approved": stdio("healthy", approved), "pending": stdio("healthy", pending)}
	project := filepath.Dir(user.WriteServers("shop/.mcp.json", servers))
	user.Write(".claude.json", `{"projects": {`+mcptest.Quote(filepath.ToSlash(project))+
		`: {"hasTrustDialogAccepted": true, "enabledMcpjsonServers": ["approved"]}}}`)

	unwatched := user.Check("approved", "pending")
	equal(t, unwatched.Verdicts()["approved"], "skipped project-not-watched")
	equal(t, unwatched.Code, 0)
	equal(t, approved.Started(), 0)
	equal(t, user.Check("--project", project, "approved", "pending").Verdicts()["approved"], "ok 3")
	equal(t, pending.Started(), 0)
}

func TestEDTHasItsOwnBlockAndNoSayInTheExitCode(t *testing.T) {
	user, orphan := newUser(t), mcptest.NewServer(t, nil)
	_, port, _ := net.SplitHostPort(orphan.Address)
	user.WriteSettings("language: en\nloginShell: false\nedt: {ports: " + port + "}")
	user.WriteServers("проекты 1С/Мой магазин/.mcp.json", apptest.Servers{"edt": {Type: "http", URL: mcptest.NewServer(t, nil).URL}})
	user.WriteServers("проекты 1С/Склад/.mcp.json", apptest.Servers{"edt": {Type: "http", URL: closedURL(t)}})
	config := user.WriteServers("mcp.json", apptest.Servers{"a": stdio("healthy", nil)})
	args := []string{"--edt-roots", "проекты 1С", "--edt-timeout", "1m", "--config", config}

	report := user.Check(append(args, "--strict")...)
	equal(t, report.Code, 0)
	equal(t, fmt.Sprint(report.OrphanPorts), "["+port+"]")
	projects := map[string]string{}
	for _, row := range report.EDT {
		projects[row.Project] = row.Verdict()
	}
	equal(t, projects, map[string]string{"Мой магазин": "ok 3", "Склад": "dead ide-closed"})
	contains(t, user.Run(append([]string{"check"}, args...)...).Stdout, "1C:EDT — 1 of 2 projects", "not open in the IDE")
	equal(t, user.Check(append(args, "--no-scan")...).OrphanPorts, []int{})
	equal(t, user.Check(append(args, "--no-edt")...).EDT, []apptest.Row{})
}

func TestLoginArgumentsGiveTheSameOptions(t *testing.T) {
	here, _ := os.Getwd()
	in := func(name string) string { return filepath.Join(here, name) }
	given := options{
		configs: []string{in("a b.json"), in("б.json")}, projects: []string{in("p")}, edtRoots: []string{in("e"), in("f")},
		profile: "desktop", settingsFile: in("s.yaml"), listen: "127.0.0.1:7391", noEDT: true, noScan: true, atLogin: true,
		timeout: time.Second, stdioTimeout: 90 * time.Second, edtTimeout: 1500 * time.Millisecond, interval: time.Hour,
	}
	_ = given.addClient("cursor")
	var parsed options
	if err := newRoot(&parsed).ParseFlags(given.loginArgs()); err != nil {
		t.Fatal(err)
	}
	equal(t, parsed, given)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}
