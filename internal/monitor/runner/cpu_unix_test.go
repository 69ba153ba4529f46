//go:build unix

package runner

import (
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func TestCPUCountsADescendantThatNobodyWaitsFor(t *testing.T) {
	direct := outcomeOf(t, New(), command("claude-code", "busy")).CPU
	if idle := outcomeOf(t, New(), command("claude-code", "healthy")).CPU; direct < idle+100*time.Millisecond {
		t.Fatalf("a busy server used %v, and an idle one %v", direct, idle)
	}
	orphaned := func(client health.Client) spec.Entry {
		e := command(client, "busy", "-c", `exec 3<&0; ("$0" <&3 &); exec sleep 60`, mcptest.Command())
		e.Command, e.Inherited = "sh", append(e.Inherited, "CLIENT="+string(client))
		return e
	}
	outcome := outcomeOf(t, New(), orphaned("claude-code"), orphaned("codex"), orphaned("cursor"), orphaned("gemini"))
	expect(t, outcome, health.OK, "")
	if outcome.CPU < direct*3/2 {
		t.Errorf("four launches used %v, and one alone %v", outcome.CPU, direct)
	}
}
