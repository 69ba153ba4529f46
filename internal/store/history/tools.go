package history

import (
	"maps"
	"time"

	"mcptray/internal/health"
)

// rewordingsKept bounds the descriptions that one change quotes.
const rewordingsKept = 5

// A toolList is an entry's tools as last seen, by name. The descriptions have a key of their own, which files of
// earlier releases lack.
type toolList struct {
	digests      map[string]uint64
	descriptions map[string]string
}

// replaceTools stores an entry's tools, and gives the change if it had others before.
func replaceTools(tx transaction, id string, seen observation) []health.ToolChange {
	before := toolList{read[map[string]uint64](tx, toolsPrefix+id), read[map[string]string](tx, wordsPrefix+id)}
	after := toolList{health.Digests(seen.Tools), map[string]string{}}
	for _, tool := range seen.Tools {
		after.descriptions[tool.Name] = tool.Description
	}
	if !maps.Equal(before.descriptions, after.descriptions) {
		write(tx, wordsPrefix+id, after.descriptions)
	}
	if before.digests != nil && maps.Equal(before.digests, after.digests) {
		return nil
	}
	write(tx, toolsPrefix+id, after.digests)
	if before.digests == nil {
		return nil
	}
	return []health.ToolChange{compare(seen.at, before, after)}
}

func compare(at time.Time, before, after toolList) health.ToolChange {
	diff := health.CompareDigests(before.digests, after.digests)
	first := func(names []string) []string { return names[:min(len(names), health.ChangedNamesKept)] }
	change := health.ToolChange{
		At: at.Unix(), Before: len(before.digests), After: len(after.digests),
		Added: first(diff.Added), Removed: first(diff.Removed), Redefined: first(diff.Changed),
		Counts: health.ToolCounts{Added: len(diff.Added), Removed: len(diff.Removed), Redefined: len(diff.Changed)},
	}
	for _, name := range change.Redefined {
		old, known := before.descriptions[name]
		if known && old != after.descriptions[name] && len(change.Reworded) < rewordingsKept {
			change.Reworded = append(change.Reworded, health.Rewording{Tool: name, Before: old, After: after.descriptions[name]})
		}
	}
	return change
}
