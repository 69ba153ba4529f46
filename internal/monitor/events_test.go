package monitor

import (
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
)

func TestARecoveryNamesAWindowThatKeepsItsDeadSession(t *testing.T) {
	db := local("db")
	db.Client = "gemini"
	simulate(t, []spec.Entry{db}, func(w *world) {
		w.start()
		w.openClient(db)
		w.set("db", stopped)
		w.pass(2 * interval)
		w.notified("“db” is down")
		w.set("db", working)
		w.pass(2 * interval)
		w.shows("db ok")
		w.notified("“db” works again")
		w.locked(func() {
			if !strings.Contains(w.lastBody, "may still be disconnected: in Gemini CLI, type /mcp reload") {
				t.Errorf("it said %q", w.lastBody)
			}
		})
	})
}

func TestAProjectThatIsFoundOnlyWhileInUseRepeatsNoFailure(t *testing.T) {
	db := local("db")
	db.Project, db.Source = t.TempDir(), ".mcp.json"
	simulate(t, []spec.Entry{db}, func(w *world) {
		w.set("db", stopped)
		w.start()
		w.WatchAllProjects(true)
		w.pass(time.Minute)
		w.notified("“db” is down")
		w.edit(func() { w.entries = nil })
		w.pass(time.Hour)
		w.edit(func() { w.entries = []spec.Entry{db} })
		w.pass(time.Minute)
		w.shows("db dead")
		w.notified()
	})
}
