package web

import (
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
)

// stateChangesShown bounds a card's list. Tool changes have a list of their own, which these cannot crowd out.
const stateChangesShown = 8

// stateChanges are the latest, newest first.
type stateChanges struct {
	Latest  []stateChange
	Earlier int
}

type stateChange struct {
	At     time.Time
	State  health.State
	Reason health.Reason
}

// StateChanges leaves out mcptray's own stops and starts, which the strips show.
func (c card) StateChanges() stateChanges {
	var all []stateChange
	var last health.Transition
	for _, next := range c.Past.Transitions {
		if next.State == "" {
			continue
		}
		if !next.Continues(last) {
			all = append(all, stateChange{At: time.Unix(next.At, 0), State: next.State, Reason: next.Reason})
		}
		last = next
	}
	slices.Reverse(all)
	shown := min(len(all), stateChangesShown)
	return stateChanges{Latest: all[:shown], Earlier: len(all) - shown}
}

// MergedFailures counts the short failures that are in the uptime, and that the history has nothing else of.
func (c card) MergedFailures() (count int) {
	for _, transition := range c.Past.Transitions {
		count += transition.Merged.Failures
	}
	return count
}

// DroppedToolChanges counts the notable changes that the history had no room for.
func (c card) DroppedToolChanges() int {
	if c.EDTRouter {
		return 0
	}
	return c.Past.DroppedToolChanges
}

// notableChanges are none for the EDT router, whose tools come and go with the IDE.
func (c card) notableChanges() []health.ToolChange {
	if c.EDTRouter {
		return nil
	}
	return c.Past.ToolChanges
}

// ToolsChangedAt is the time of the latest change that marks the server; zero if there is none.
func (c card) ToolsChangedAt() time.Time {
	changes := c.notableChanges()
	if len(changes) == 0 {
		return time.Time{}
	}
	return time.Unix(changes[len(changes)-1].At, 0)
}

// ToolChanges gives all that the history has, newest first.
func (c card) ToolChanges() (changes []toolChange) {
	for _, stored := range slices.Backward(c.Past.ToolChanges) {
		change := newToolChange(stored, health.ChangedNamesKept)
		change.Parameters, change.Undescribed = stored.Parameters, stored.Undescribed
		for _, words := range stored.Reworded {
			change.Reworded = append(change.Reworded, newRewording(words))
		}
		changes = append(changes, change)
	}
	return changes
}

type toolChange struct {
	At                        time.Time
	Before, After             int
	Added, Removed, Redefined nameList
	Reworded                  []rewording
	Parameters                []health.ParameterChange
	Undescribed               int
}

// A nameList says so when it is cut short.
type nameList struct {
	Names       []string
	More        int
	PerhapsMore bool // it was stored full, and without a count
}

func newToolChange(change health.ToolChange, namesShown int) toolChange {
	list := func(names []string, count int) nameList {
		shown := min(len(names), namesShown)
		return nameList{
			Names: names[:shown], More: max(count, len(names)) - shown, PerhapsMore: count == 0 && len(names) == health.ChangedNamesKept,
		}
	}
	return toolChange{
		At: time.Unix(change.At, 0), Before: change.Before, After: change.After,
		Added:     list(change.Added, change.Counts.Added),
		Removed:   list(change.Removed, change.Counts.Removed),
		Redefined: list(change.Redefined, change.Counts.Redefined),
	}
}

// A rewording is a description whose middle has been replaced, in whole words.
type rewording struct{ Tool, Start, Removed, Added, End string }

func newRewording(words health.Rewording) rewording {
	before, after := strings.SplitAfter(words.Before+" ", " "), strings.SplitAfter(words.After+" ", " ")
	shorter, start, end := min(len(before), len(after)), 0, 0
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start+end < shorter && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	return rewording{
		Tool:    words.Tool,
		Start:   strings.Join(before[:start], ""),
		Removed: strings.TrimSpace(strings.Join(before[start:len(before)-end], "")),
		Added:   strings.TrimSpace(strings.Join(after[start:len(after)-end], "")),
		End:     strings.Join(before[len(before)-end:], ""),
	}
}
