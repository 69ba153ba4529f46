// Package history keeps a week of each server's states, response times and tool
// changes: as transitions, running intervals and hourly sums, never as samples.
package history

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/sys/queue"
)

const (
	// heartbeat is how often the running interval is extended on disk, and so the most
	// that a kill -9 turns into unknown time.
	heartbeat = time.Minute
	// tick is how often it is extended in memory.
	tick = 10 * time.Second
	// runGap between two ticks means that the machine slept, for long enough that the monitor reports every server again.
	runGap = tick + 25*time.Second
	// gather lets the outcomes of a round share a write.
	gather = 300 * time.Millisecond
	// batchSize bounds a transaction, whose pages exist twice until it ends.
	batchSize = 25
)

// Keys of the store.
const (
	runsKey          = "runs"
	recordPrefix     = "server/"
	toolsPrefix      = "tools/"
	wordsPrefix      = "descriptions/"
	parametersPrefix = "parameters/"
)

// A History is safe for concurrent use. Between writes it holds next to nothing in memory.
type History struct {
	now func() time.Time

	queue *queue.Queue[observation]

	mu       sync.Mutex
	database database
	held     []observation // while the file cannot be read, the latest of each row
	runs     []run         // once started, the last is the current one
	started  bool
	sweptAt  time.Time
}

type observation struct {
	at time.Time
	health.Server
	checked bool // it comes from a check, and so has times and tools
}

// Open touches nothing yet. Where the store cannot be written, the history lives in memory.
func Open(s *store.Store) *History {
	wallClock := func() time.Time { return time.Now().Round(0) } // the monotonic one stops during sleep
	return &History{now: wallClock, database: database{store: s, unsaved: map[string][]byte{}}, queue: queue.New[observation]()}
}

// Consume notes what an event says about its row's entries, without waiting for the disk.
func (h *History) Consume(event health.Event) {
	if event.Kind != health.Noticed && !event.Server.Waiting() {
		h.queue.Put(observation{at: h.now(), Server: event.Server, checked: event.Kind == health.Checked})
	}
}

// Run writes until ctx ends.
func (h *History) Run(ctx context.Context) {
	heartbeats, ticks := time.Tick(heartbeat), time.Tick(tick)
	for running := true; running; {
		select {
		case <-h.queue.Ready():
			time.Sleep(gather)
		case <-heartbeats:
		case <-ticks:
			if h.extendInMemory() {
				continue
			}
		case <-ctx.Done():
			running = false
		}
		h.flush()
	}
}

// extendInMemory extends the current run without a write, unless it has ended.
func (h *History) extendInMemory() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.now()
	continues := h.continuesRun(now)
	if continues {
		h.extendRun(now)
	}
	return continues
}

func (h *History) flush() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.writeLocked(true)
	if h.started && h.now().Sub(h.sweptAt).Abs() > 24*time.Hour {
		h.sweptAt = h.now()
		h.database.update(h.sweep)
	}
}

// writeLocked stores what is queued; with always, the heartbeat even if nothing is.
func (h *History) writeLocked(always bool) {
	batches := slices.Collect(slices.Chunk(append(h.held, h.queue.Take()...), batchSize))
	h.held = nil
	if len(batches) == 0 && (always || !h.continuesRun(h.now())) {
		batches = append(batches, nil)
	}
	for i, batch := range batches {
		done := h.database.update(func(tx transaction) {
			if !h.started {
				h.runs = read[[]run](tx, runsKey)
			}
			for _, seen := range batch {
				h.extendRun(seen.at)
				for _, use := range seen.Uses {
					h.apply(tx, use.ID, seen)
				}
			}
			if i == len(batches)-1 {
				h.extendRun(h.now())
			}
			write(tx, runsKey, h.runs)
		})
		if !done {
			h.held = latestOfEachRow(slices.Concat(batches[i:]...))
			return
		}
	}
}

func latestOfEachRow(all []observation) (latest []observation) {
	met := map[string]bool{}
	for _, seen := range slices.Backward(all) {
		if !met[seen.ID] {
			met[seen.ID], latest = true, append(latest, seen)
		}
	}
	slices.Reverse(latest)
	return latest
}

func (h *History) continuesRun(at time.Time) bool {
	return h.started && at.Sub(time.Unix(h.runs[len(h.runs)-1][1], 0)).Abs() <= runGap
}

// extendRun notes that mcptray was watching at a moment.
func (h *History) extendRun(at time.Time) {
	now := at.Unix()
	if h.continuesRun(at) {
		current := &h.runs[len(h.runs)-1]
		current[1] = max(now, current[1])
		return
	}
	h.runs = slices.DeleteFunc(h.runs, func(r run) bool { return r[1] < at.Add(-health.HistoryLength).Unix() })
	start := now // also the run's name, so it must be a new one
	for slices.ContainsFunc(h.runs, func(r run) bool { return r[0] == start }) {
		start++
	}
	h.runs, h.started = append(h.runs, run{start, now}), true
}

func (h *History) apply(tx transaction, id string, seen observation) {
	r := read[record](tx, recordPrefix+id)
	r.closeRun(h.runs)
	r.rewind(seen.at.Unix())
	if seen.checked {
		r.follow(seen.Endpoint, seen.at.Unix())
	}
	verdict := seen.VerdictOf(id)
	r.enter(health.Transition{At: seen.at.Unix(), State: verdict.State, Reason: verdict.Reason})
	if seen.checked && verdict.State == health.OK {
		r.addResponse(seen.at, seen.Elapsed())
	}
	if seen.checked && seen.ToolCount != nil {
		if change, changed := replaceTools(tx, id, seen); changed {
			r.addToolChange(change)
		}
	}
	r.prune(seen.at)
	write(tx, recordPrefix+id, r)
}

// sweep drops the entries that have not been seen for as long as the history goes back.
func (h *History) sweep(tx transaction) {
	for _, key := range tx.keys() {
		id, isRecord := strings.CutPrefix(key, recordPrefix)
		if !isRecord {
			continue
		}
		r := read[record](tx, key)
		r.closeRun(h.runs)
		if r.last().State == "" && r.last().At < h.now().Add(-health.HistoryLength).Unix() {
			for _, prefix := range []string{recordPrefix, toolsPrefix, wordsPrefix, parametersPrefix} {
				tx.put(prefix+id, nil)
			}
		}
	}
}

// Timelines gives the history of each id, up to now.
func (h *History) Timelines(ids []string) map[string]health.Timeline {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.writeLocked(false)
	timelines := make(map[string]health.Timeline, len(ids))
	if !h.started { // the file has never been readable
		return timelines
	}
	h.database.view(func(tx transaction) {
		for _, id := range ids {
			r := read[record](tx, recordPrefix+id)
			r.closeRun(h.runs)
			r.prune(h.now())
			timeline := r.timeline()
			timeline.Unstored = !h.database.isStored()
			timelines[id] = timeline
		}
	})
	return timelines
}
