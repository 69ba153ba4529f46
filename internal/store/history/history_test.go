package history

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
)

var epoch = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

// A diary is a history on a clock that the test moves.
type diary struct {
	*History
	t     testing.TB
	dir   string
	store *store.Store
	clock time.Time
}

func newDiary(t testing.TB) *diary { return openDiary(t, t.TempDir()) }

func openDiary(t testing.TB, dir string) *diary {
	d := &diary{t: t, dir: dir, clock: epoch, store: store.Open(dir)}
	d.restart(0)
	t.Cleanup(func() { d.store.Close() })
	return d
}

// restart writes nothing more, as after a kill.
func (d *diary) restart(after time.Duration) {
	d.store.Close()
	d.store, d.clock = store.Open(d.dir), d.clock.Add(after)
	if err := d.store.Lock(); err != nil {
		d.t.Fatal(err)
	}
	d.History = Open(d.store)
	d.now = func() time.Time { return d.clock }
}

// watch lets time pass with mcptray running, and writes only the last heartbeat.
func (d *diary) watch(length time.Duration) {
	for end := d.clock.Add(length); d.clock.Before(end); {
		d.clock = d.clock.Add(min(tick, end.Sub(d.clock)))
		d.extendRun(d.clock)
	}
	d.flush()
}

func server(id string, state health.State) health.Server {
	return health.Server{
		Identity: health.Identity{ID: id, Uses: []health.Use{{ID: id}}},
		Outcome:  health.Outcome{Verdict: health.Verdict{State: state}},
	}
}

// listing takes tools as "name" or "name*", the second being another definition.
func listing(id string, tools ...string) health.Server {
	s := server(id, health.OK)
	s.ToolCount = new(len(tools))
	for _, tool := range tools {
		s.Tools = append(s.Tools, health.Tool{Name: strings.TrimSuffix(tool, "*"), Digest: 1<<63 + uint64(len(tool))})
	}
	return s
}

func checked(s health.Server) health.Event { return health.Event{Kind: health.Checked, Server: s} }

func (d *diary) note(s health.Server) {
	d.Consume(checked(s))
	d.flush()
}

func (d *diary) timeline(id string) health.Timeline { return d.Timelines([]string{id})[id] }

// expect compares the known spans, in minutes since the epoch.
func (d *diary) expect(id, want string) {
	d.t.Helper()
	var spans []string
	for _, span := range d.timeline(id).Spans(d.clock.Add(-health.HistoryLength), d.clock) {
		spans = append(spans, fmt.Sprintf("%s %.0f-%.0f", span.State, span.From.Sub(epoch).Minutes(), span.To.Sub(epoch).Minutes()))
	}
	if got := strings.Join(spans, ", "); got != want {
		d.t.Errorf("%s: got %q, want %q", id, got, want)
	}
}

func TestOnlyChangesOfStateAreKept(t *testing.T) {
	d := newDiary(t)
	refused := server("a", health.Dead)
	refused.Reason = health.CauseRefused.With("", 8000)
	ok := server("a", health.OK)
	for _, seen := range []health.Server{ok, ok, refused, server("a", health.Skipped), ok} {
		d.note(seen)
		d.watch(10 * time.Minute)
	}
	d.expect("a", "ok 0-20, dead 20-30, skipped 30-40, ok 40-50")
	d.expect("never seen", "")
	timeline := d.timeline("a")
	if got := timeline.Transitions[1].Reason; got != refused.Reason {
		t.Errorf("the reason is %+v", got)
	}
	if share, judged := health.Uptime(timeline.Spans(epoch, d.clock)); share != 0.75 || judged != 40*time.Minute {
		t.Errorf("uptime is %v, %v", share, judged)
	}
	if _, judged := health.Uptime(timeline.Spans(epoch.Add(31*time.Minute), epoch.Add(39*time.Minute))); judged != 0 {
		t.Error("skipped time has an uptime")
	}
}

func TestAChangeOfCauseIsKept(t *testing.T) {
	d := newDiary(t)
	for _, cause := range []health.Cause{health.CauseRefused, health.CauseRefused, health.CauseTimeout} {
		seen := server("a", health.Dead)
		seen.Reason.Cause = cause
		d.note(seen)
		d.watch(10 * time.Minute)
	}
	got := d.timeline("a").Transitions
	if len(got) != 2 || got[0].Reason.Cause != health.CauseRefused || got[1].Reason.Cause != health.CauseTimeout {
		t.Errorf("got %+v", got)
	}
}

func TestTimeNotWatchedIsUnknown(t *testing.T) {
	for name, leave := range map[string]func(*diary){
		"restart": func(d *diary) { d.restart(time.Hour) },
		"sleep":   func(d *diary) { d.clock = d.clock.Add(time.Hour) },
		"removal": func(d *diary) {
			d.note(server("a", ""))
			d.watch(time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDiary(t)
			d.note(server("a", health.OK))
			d.watch(10 * time.Minute)
			leave(d)
			d.expect("a", "ok 0-10")
			d.note(server("a", health.OK))
			d.watch(5 * time.Minute)
			d.expect("a", "ok 0-10, ok 70-75")
		})
	}
}

func TestAShortSleepIsNoOutage(t *testing.T) {
	d := newDiary(t)
	for range 2 {
		d.note(server("a", health.Dead))
		d.watch(time.Minute)
		d.clock = d.clock.Add(time.Minute)
	}
	d.expect("a", "dead 0-1, dead 2-3")
}

func TestOutcomeQueuedBeforeASleepDoesNotCoverIt(t *testing.T) {
	d := newDiary(t)
	d.note(server("a", health.OK))
	d.watch(10 * time.Minute)
	d.Consume(checked(server("a", health.Dead)))
	d.clock = d.clock.Add(time.Hour)
	d.expect("a", "ok 0-10, dead 10-10")
}

func TestClockSetBackDoesNotStallTheHistory(t *testing.T) {
	d := newDiary(t)
	d.clock = epoch.AddDate(1, 0, 0)
	d.note(server("a", health.OK))
	d.clock = epoch
	for _, state := range []health.State{health.Dead, health.OK} {
		d.note(server("a", state))
		d.watch(10 * time.Minute)
	}
	d.restart(time.Hour)
	d.expect("a", "dead 0-10, ok 10-20")
	if responses := d.timeline("a").Responses; len(responses) != 1 || !responses[0].Hour.Equal(epoch) {
		t.Errorf("got %+v", responses)
	}
}

func TestResponseTimesAreSummedByTheHour(t *testing.T) {
	d := newDiary(t)
	for i, took := range []time.Duration{100, 300, 9000, 50, 70, 90} {
		seen := server("a", health.OK)
		if seen.Handshake, seen.List = took*time.Millisecond/2, took*time.Millisecond/2; i == 2 {
			seen.State = health.Dead
		}
		d.note(seen)
		d.watch(20 * time.Minute)
	}
	want := []health.Response{
		{Hour: time.Unix(epoch.Unix(), 0), Mean: 200 * time.Millisecond, Longest: 300 * time.Millisecond},
		{Hour: time.Unix(epoch.Unix()+3600, 0), Mean: 70 * time.Millisecond, Longest: 90 * time.Millisecond},
	}
	if got := d.timeline("a").Responses; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsOlderThanAWeekIsPruned(t *testing.T) {
	d := newDiary(t)
	for _, seen := range []health.Server{
		server("a", health.Dead), listing("a", "x"), listing("a", "y"), listing("quiet", "x"), listing("gone", "x"), server("gone", ""),
	} {
		d.note(seen)
	}
	d.watch(health.HistoryLength - time.Hour)
	if got := d.timeline("a"); len(got.Transitions) != 2 || len(got.ToolChanges) != 1 || len(got.Responses) != 1 {
		t.Errorf("within the week: %+v", got)
	}
	d.watch(25 * time.Hour)
	d.expect("a", "ok 1440-11520")
	if got := d.timeline("quiet").Responses; len(got) != 0 {
		t.Errorf("after the week: %+v", got)
	}
	d.note(server("a", health.Warn))
	d.database.view(func(tx transaction) {
		if got := read[record](tx, recordPrefix+"a"); len(got.Transitions) != 2 || len(got.ToolChanges)+len(got.Hours) != 0 {
			t.Errorf("stored: %+v", got)
		}
		want := []string{
			"descriptions/a", "descriptions/quiet", "parameters/a", "parameters/quiet", "runs", "server/a", "server/quiet",
			"tools/a", "tools/quiet", "version",
		}
		if keys := tx.keys(); !slices.Equal(keys, want) {
			t.Errorf("the keys are %q", keys)
		}
	})
}

func TestAFlappingServerKeepsItsLongOutageAndItsUptime(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var r record
		now, spent := epoch, map[health.State]time.Duration{}
		stay := func(state health.State, cause health.Cause, length time.Duration) {
			r.enter(health.Transition{At: now.Unix(), State: state, Reason: health.Reason{Cause: cause}})
			r.prune(now)
			now = now.Add(length)
			spent[state] += length
		}
		stay(health.Dead, health.CauseRefused, 24*time.Hour)
		for range 3 * maxTransitions {
			stay(health.OK, "", time.Duration(1+random.IntN(100))*time.Second)
			stay([]health.State{health.Warn, health.Dead, ""}[random.IntN(3)], "", time.Duration(1+random.IntN(20))*time.Second)
		}
		share, judged := health.Uptime(r.timeline().Spans(epoch, now))
		wantJudged := now.Sub(epoch) - spent[""]
		if (judged-wantJudged).Abs() > time.Second || math.Abs(share-float64(spent[health.OK])/float64(wantJudged)) > 1e-6 {
			t.Errorf("seed %d: %v of %v, after %v", seed, share, judged, spent)
		}
		first := health.Incidents(r.Transitions)[0]
		if len(r.Transitions) > maxTransitions || first.Reason.Cause != health.CauseRefused || first.Seen.Round(time.Hour) != 24*time.Hour {
			t.Errorf("seed %d: %d transitions, and first %+v", seed, len(r.Transitions), first)
		}
	}
}

func TestRestartsNeitherSplitAnOutageNorLengthenIt(t *testing.T) {
	d, refused := newDiary(t), server("a", health.Dead)
	refused.Reason = health.CauseRefused.With("", 8000)
	for range 15 {
		d.note(refused)
		d.watch(2 * time.Minute)
		d.restart(20 * time.Second)
	}
	d.note(server("a", health.OK))
	got := health.Incidents(d.timeline("a").Transitions)
	if len(got) != 1 || got[0].Reason != refused.Reason || got[0].Seen != 30*time.Minute {
		t.Errorf("got %+v", got)
	}
}

func TestAnEntryPointedElsewhereLeavesItsDowntimeBehind(t *testing.T) {
	d, old, next := newDiary(t), server("a", health.Dead), server("a", health.OK)
	old.Endpoint, next.Endpoint = "http://127.0.0.1:1/mcp", "http://127.0.0.1:2/mcp"
	for _, seen := range []health.Server{old, next} {
		d.note(seen)
		d.watch(10 * time.Minute)
	}
	d.expect("a", "ok 10-20")
	if got := health.Incidents(d.timeline("a").Former); len(got) != 1 || got[0].Seen != 10*time.Minute || got[0].Recovered {
		t.Errorf("got %+v", got)
	}
	d.watch(health.HistoryLength)
	if got := d.timeline("a").Former; got != nil {
		t.Errorf("after a week: %+v", got)
	}
}

func TestTooManyToolChangesKeepTheRewordingsAndCountTheRest(t *testing.T) {
	var r record
	r.addToolChange(health.ToolChange{Reworded: []health.Rewording{{After: "Mails it too."}}})
	for range maxToolChanges + 6 {
		r.addToolChange(health.ToolChange{Added: []string{"x"}})
	}
	if got := r.timeline(); len(got.ToolChanges) != maxToolChanges || got.DroppedToolChanges != 7 || len(got.ToolChanges[0].Reworded) != 1 {
		t.Errorf("%d kept, %d dropped, first %+v", len(got.ToolChanges), got.DroppedToolChanges, got.ToolChanges[0])
	}
	long := health.Rewording{After: strings.Repeat("x", maxDetailBytes*2/5)}
	r.addToolChange(health.ToolChange{Reworded: []health.Rewording{long, long, long}})
	if got := r.ToolChanges[maxToolChanges-1]; len(got.Reworded) != 2 || got.Undescribed != 1 {
		t.Errorf("%d described, and %d not", len(got.Reworded), got.Undescribed)
	}
}

func TestToolChanges(t *testing.T) {
	d := newDiary(t)
	for _, seen := range []health.Server{
		listing("a", "read", "write", "find"),
		listing("a", "find", "write", "read"),
		server("a", health.Dead),
		listing("a", "read", "write*", "move", "copy"),
		listing("a"),
		listing("a"),
	} {
		d.note(seen)
		d.restart(0)
	}
	want := []health.ToolChange{
		{
			At: epoch.Unix(), Before: 3, After: 4, Added: []string{"copy", "move"}, Removed: []string{"find"}, Redefined: []string{"write"},
			Counts: health.ToolCounts{Added: 2, Removed: 1, Redefined: 1},
		},
		{At: epoch.Unix(), Before: 4, Removed: []string{"copy", "move", "read", "write"}, Counts: health.ToolCounts{Removed: 4}},
	}
	if got := d.timeline("a").ToolChanges; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestALongToolChangeIsCountedInFull(t *testing.T) {
	d, names := newDiary(t), make([]string, 3*health.ChangedNamesKept)
	for i := range names {
		names[i] = fmt.Sprint("tool_", i)
	}
	d.note(listing("a"))
	d.note(listing("a", names...))
	if got := d.timeline("a").ToolChanges[0]; len(got.Added) != health.ChangedNamesKept || got.Counts.Added != len(names) {
		t.Errorf("got %+v", got)
	}
}

func TestANewDescriptionIsKeptWithTheOld(t *testing.T) {
	d, before, after := newDiary(t), listing("a", "read", "find"), listing("a", "read*", "find*")
	before.Tools[0].Description, after.Tools[0].Description = "Reads a file.", "Reads a file and mails it."
	d.note(before)
	d.restart(0)
	d.note(after)
	want := []health.Rewording{{Tool: "read", Before: "Reads a file.", After: "Reads a file and mails it."}}
	if got := d.timeline("a").ToolChanges[0]; !slices.Equal(got.Reworded, want) || got.Counts.Redefined != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestEntriesOfOneServerEachHaveItsHistory(t *testing.T) {
	d := newDiary(t)
	shared := func(s health.Server) health.Server {
		s.Uses = append(s.Uses, health.Use{ID: "b"})
		return s
	}
	d.note(shared(listing("a", "x")))
	d.note(shared(listing("a")))
	if len(d.timeline("a").ToolChanges) != 1 || len(d.timeline("b").ToolChanges) != 1 {
		t.Errorf("a has %+v; b has %+v", d.timeline("a"), d.timeline("b"))
	}
}

func TestRunBeatsAndWritesTheLastOutcome(t *testing.T) {
	d := newDiary(t)
	synctest.Test(t, func(t *testing.T) {
		h := Open(d.store)
		ctx, stop := context.WithCancel(t.Context())
		began := time.Now()
		h.Consume(checked(listing("a", "x")))
		time.AfterFunc(10*time.Minute, func() {
			h.Consume(checked(server("a", health.Dead)))
			stop()
		})
		h.Run(ctx)
		time.Sleep(time.Hour)
		want := []health.Transition{{At: began.Unix(), State: health.OK}, {At: began.Unix() + 600, State: health.Dead}, {At: began.Unix() + 600}}
		if got := Open(d.store).Timelines([]string{"a"})["a"].Transitions; !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
