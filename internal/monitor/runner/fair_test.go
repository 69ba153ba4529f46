package runner

import (
	"fmt"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestLargeRepliesTakeTurns(t *testing.T) {
	inspector := New()
	inspector.KeepTools = true
	occupant := &largeReplySlot{semaphore: inspector.largeReplies}
	equal(t, occupant.TryAcquire(), true)
	expect(t, outcomeOf(t, inspector, command(health.UnknownClient, "healthy")), health.OK, "")
	occupant.release()
	equal(t, occupant.TryAcquire(), false)

	var entries []spec.Entry
	for i := range 4 {
		entries = append(entries, command(health.UnknownClient, "megabytes-3", fmt.Sprint(i)))
	}
	rows := once(t, rosterOf(entries...)).Servers
	equal(t, len(rows), len(entries))
	for _, row := range rows {
		expect(t, row.Outcome, health.OK, "")
	}
}
