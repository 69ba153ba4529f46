//go:build e2e && linux

package e2e

import (
	"maps"
	"os"
	"slices"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
	"mcptray/internal/testkit/registrytest"
)

// titledServer puts a title in place of its command line, and leaves the protocol to the test binary.
const titledServer = `process.title = 'srv';
require('node:child_process').spawn(process.argv[2], [], { stdio: 'inherit', env: { ...process.env, MCPTEST_BEHAVIOUR: 'healthy' } })
  .on('exit', (code, signal) => signal ? process.kill(process.pid, signal) : process.exit(code));`

func wrappedServers(user *apptest.User) apptest.Servers {
	healthy, server := map[string]string{mcptest.BehaviourVariable: "healthy"}, mcptest.Command()
	return apptest.Servers{
		"npx":    {Command: "npx", Args: []string{"-y", registrytest.Server + "@latest", "my files"}},
		"shell":  {Command: "sh", Args: []string{"-c", "cd / && " + server + " shell"}, Env: healthy},
		"script": {Command: user.Write("run.sh", "#!/bin/sh\nexec "+server+" \"$@\"\n"), Args: []string{"script"}, Env: healthy},
		"titled": {Command: "node", Args: []string{user.Write("titled.js", titledServer), server}},
	}
}

func TestLiveWrappersInTwoWindows(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	rig, registry := clienttest.New(t, newUser(t)), registrytest.New()
	defer registry.Close()
	rig.User.Env = append(rig.User.Env, registry.Env()...)
	servers := wrappedServers(rig.User)
	names := slices.Sorted(maps.Keys(servers))
	rig.Configure(clienttest.ClaudeCode, servers)
	rig.User.WriteSettings("loginShell: false\n")
	watch := livetest.Start(t, livetest.Command(rig.User))
	awaitAll := func(summary string) (rows []livetest.Row) {
		for _, name := range names {
			rows = append(rows, watch.Await(name, summary))
		}
		return rows
	}
	awaitAll("ok")
	first := rig.Open(clienttest.ClaudeCode)
	awaitAll("ok connected")
	second := rig.Open(clienttest.ClaudeCode)

	var alarms []string
	for _, row := range awaitAll("ok connected connected") {
		rig.Eventually("the wrapper has started its server", func() bool { return row.Name == "script" || row.Live[0].Server() != row.Live[0] })
		watch.Signal(row.Live[0].Server(), os.Kill)
		alarms = append(alarms, row.Name+" client-lost")
	}
	awaitAll("warn lost connected")
	rig.Eventually("all four are told", func() bool { return slices.Equal(slices.Sorted(slices.Values(watch.Alarms())), alarms) })
	first.Quit()
	awaitAll("ok connected")
	second.Close()
	awaitAll("ok")
	if got := watch.Alarms(); len(got) != len(alarms) {
		t.Errorf("the alarms are %q", got)
	}
}
