package runner

import (
	"os"
	"reflect"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	mcptest.ServeIfChild()
	m.Run()
}

// patient is never reached by a passing test.
const patient = time.Minute

func command(client health.Client, behaviour string, args ...string) spec.Entry {
	return spec.Entry{Client: client, Owner: clients.Find(client), Name: behaviour, Inherited: os.Environ(), Launch: spec.Launch{
		Transport: health.Stdio, Command: mcptest.Command(), Args: args, Env: map[string]string{mcptest.BehaviourVariable: behaviour},
	}}
}

func remote(client health.Client, url string) spec.Entry {
	return spec.Entry{Client: client, Owner: clients.Find(client), Name: url, Launch: spec.Launch{Transport: health.HTTP, URL: url}}
}

func rosterOf(entries ...spec.Entry) *roster.Roster {
	return roster.Build(spec.Inventory{Entries: entries}, settings.Settings{Timeout: patient, StdioTimeout: patient}, store.Choices{})
}

// outcomeOf checks entries that must be one server.
func outcomeOf(t *testing.T, inspector *Checker, entries ...spec.Entry) health.Outcome {
	t.Helper()
	servers := rosterOf(entries...).Servers
	if len(servers) != 1 {
		t.Fatalf("%d servers", len(servers))
	}
	return inspector.Server(t.Context(), servers[0], Memory{})
}

func once(t *testing.T, r *roster.Roster) *health.Snapshot {
	return New().Once(t.Context(), r, Round{func(s *roster.Server) health.Reason { return s.Pause(store.Choices{}) }, func() {}})
}

func closedServer(t *testing.T) *mcptest.Server {
	server := mcptest.NewServer(t, nil)
	server.Stop()
	return server
}

func expect(t *testing.T, outcome health.Outcome, state health.State, cause health.Cause) {
	t.Helper()
	if outcome.State != state || outcome.Reason.Cause != cause {
		t.Errorf("got %s %#v, want %s %s", outcome.State, outcome.Reason, state, cause)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
