package store

import (
	"maps"
	"slices"

	"mcptray/internal/health"
)

// User names the destination that is the user at this machine: the desktop's notifications, or watch's terminal.
const User = "user"

// A Ledger is what one destination has been told, and what still waits for it.
type Ledger struct {
	Told    map[string]health.State `json:"told,omitempty"`    // by entry id; an entry that is not here counts as ok
	Waiting []health.Change         `json:"waiting,omitempty"` // news that is not a change of state
	Outbox  []health.Alert          `json:"outbox,omitempty"`  // counted as told, but not yet delivered; oldest first
}

// Ledger reads a destination's ledger.
func (s *Store) Ledger(destination string) Ledger {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	ledger, found := load[map[string]Ledger](s, alertsFile)[destination]
	if found || destination != User {
		return ledger
	}
	ledger.Told = map[string]health.State{}
	for _, result := range s.Results() {
		for _, use := range result.Uses {
			if result.Announced.Failing() {
				ledger.Told[use.ID] = result.Announced
			}
		}
	}
	return ledger
}

// SaveLedger replaces a destination's ledger.
func (s *Store) SaveLedger(destination string, ledger Ledger) {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	all := map[string]Ledger{}
	maps.Copy(all, load[map[string]Ledger](s, alertsFile))
	all[destination] = ledger
	save(s, alertsFile, all)
}

// KeepLedgers drops the ledgers of all but the user and these destinations.
func (s *Store) KeepLedgers(destinations []string) {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	all := load[map[string]Ledger](s, alertsFile)
	before := len(all)
	maps.DeleteFunc(all, func(name string, _ Ledger) bool { return name != User && !slices.Contains(destinations, name) })
	if len(all) < before {
		save(s, alertsFile, all)
	}
}
