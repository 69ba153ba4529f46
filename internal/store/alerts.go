package store

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"mcptray/internal/health"
)

// User names the destination that is the user at this machine: the desktop's notifications, or watch's terminal.
const User = "user"

// A Ledger is what one destination has been told, and what still waits for it.
type Ledger struct {
	Failures map[string][]health.Failure `json:"failures,omitempty"` // those that it was told of, by entry id
	Told     map[string]health.State     `json:"told,omitempty"`     // what earlier releases kept instead
	Waiting  []health.Change             `json:"waiting,omitempty"`  // news that is not a change of state
	Outbox   []health.Alert              `json:"outbox,omitempty"`   // counted as told, but not yet delivered; oldest first
}

// ForAlerts gives the store of the remote destinations of a settings file. It has a lock of its own, whose holder sends their alerts.
func (s *Store) ForAlerts(settingsPath string) *Store {
	alerts := Open("")
	if s.dir != "" {
		digest := sha256.Sum256([]byte(settingsPath))
		alerts.dir, alerts.parent = s.Path(fmt.Sprintf("alerts-%x", digest[:6])), s
	}
	alerts.OnProblems = s.OnProblems
	return alerts
}

// loadLedgers starts a store from ForAlerts with the ledgers in its parent, where earlier releases kept them all.
func (s *Store) loadLedgers() map[string]Ledger {
	all := load[map[string]Ledger](s, alertsFile)
	if all == nil && s.parent != nil {
		s.parent.ledgers.Lock()
		defer s.parent.ledgers.Unlock()
		all = s.parent.loadLedgers()
		delete(all, User)
	}
	return all
}

// Ledger reads a destination's ledger.
func (s *Store) Ledger(destination string) Ledger {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	ledger, found := s.loadLedgers()[destination]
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
func (s *Store) SaveLedger(destination string, ledger Ledger) (saved bool) {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	all := map[string]Ledger{}
	maps.Copy(all, s.loadLedgers())
	all[destination] = ledger
	return save(s, alertsFile, all)
}

// KeepLedgers drops the ledgers of all but these destinations.
func (s *Store) KeepLedgers(destinations []string) {
	s.ledgers.Lock()
	defer s.ledgers.Unlock()
	all := s.loadLedgers()
	before := len(all)
	maps.DeleteFunc(all, func(name string, _ Ledger) bool { return !slices.Contains(destinations, name) })
	if len(all) < before {
		save(s, alertsFile, all)
	}
}
