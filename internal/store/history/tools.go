package history

import (
	"maps"
	"reflect"
	"time"

	"mcptray/internal/health"
)

// A toolList is an entry's tools as last seen, by name. Each part has a key of its own, since files of earlier
// releases lack the later ones.
type toolList struct {
	digests      map[string]uint64
	descriptions map[string]string
	parameters   map[string]map[string]uint64
}

// replaceTools stores an entry's tools, and gives the change if it had others before.
func replaceTools(tx transaction, id string, seen observation) (change health.ToolChange, changed bool) {
	after := toolList{health.Digests(seen.Tools), map[string]string{}, map[string]map[string]uint64{}}
	for _, tool := range seen.Tools {
		after.descriptions[tool.Name], after.parameters[tool.Name] = tool.Description, map[string]uint64{}
		for _, parameter := range tool.Parameters {
			after.parameters[tool.Name][parameter.Name] = parameter.Digest
		}
	}
	before := toolList{
		replace(tx, toolsPrefix+id, after.digests),
		replace(tx, wordsPrefix+id, after.descriptions),
		replace(tx, parametersPrefix+id, after.parameters),
	}
	if before.digests == nil || maps.Equal(before.digests, after.digests) {
		return health.ToolChange{}, false
	}
	return compare(seen.at, before, after), true
}

// replace gives the value that the key had, and writes only one that differs.
func replace[T any](tx transaction, key string, value T) T {
	old := read[T](tx, key)
	if !reflect.DeepEqual(old, value) {
		write(tx, key, value)
	}
	return old
}

func compare(at time.Time, before, after toolList) health.ToolChange {
	diff := health.CompareDigests(before.digests, after.digests)
	first := func(names []string) []string { return names[:min(len(names), health.ChangedNamesKept)] }
	change := health.ToolChange{
		At: at.Unix(), Before: len(before.digests), After: len(after.digests),
		Added: first(diff.Added), Removed: first(diff.Removed), Redefined: first(diff.Changed),
		Counts: health.ToolCounts{Added: len(diff.Added), Removed: len(diff.Removed), Redefined: len(diff.Changed)},
	}
	for _, name := range diff.Changed {
		if old, known := before.descriptions[name]; known && old != after.descriptions[name] {
			change.Reworded = append(change.Reworded, rewording(name, []rune(old), []rune(after.descriptions[name])))
		}
		if old, known := before.parameters[name]; known && !maps.Equal(old, after.parameters[name]) {
			parameters := health.CompareDigests(old, after.parameters[name])
			change.Parameters = append(change.Parameters, health.ParameterChange{Tool: name, Diff: parameters})
		}
	}
	return change
}

// rewording keeps all that differs, and a little of what the two have in common on each side of it.
func rewording(tool string, before, after []rune) health.Rewording {
	const context = 120
	shorter, start, end := min(len(before), len(after)), 0, 0
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start+end < shorter && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	excerpt := func(text []rune) string {
		kept := string(text[max(0, start-context) : len(text)-max(0, end-context)])
		if start > context {
			kept = "…" + kept
		}
		if end > context {
			kept += "…"
		}
		return kept
	}
	return health.Rewording{Tool: tool, Before: excerpt(before), After: excerpt(after)}
}
