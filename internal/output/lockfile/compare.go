package lockfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/safetext"
)

// Only gives the part of the lock that is about some rows.
func (l Lock) Only(rows []health.Server) Lock {
	isOther := func(label string) bool {
		return !slices.ContainsFunc(rows, func(row health.Server) bool { return row.Label == label })
	}
	part := Lock{Servers: maps.Clone(l.Servers), Skipped: slices.DeleteFunc(slices.Clone(l.Skipped), isOther)}
	maps.DeleteFunc(part.Servers, func(label string, _ server) bool { return isOther(label) })
	return part
}

// With gives the lock with the tools of these rows, whose definitions were kept. A locked row that has no list stays as it was.
// If the rows are all that there are, the other servers go.
func (l Lock) With(rows []health.Server, all bool) Lock {
	recordsSkipped := all || l.Servers == nil || l.Skipped != nil
	if all {
		l = l.Only(rows)
	}
	updated := Lock{Servers: map[string]server{}}
	maps.Copy(updated.Servers, l.Servers)
	skipped := append([]string{}, l.Skipped...)
	for _, row := range rows {
		if row.ToolCount != nil {
			updated.Servers[row.Label] = newServer(row.Tools)
		}
		skipped = append(skipped, row.Label)
	}
	if recordsSkipped {
		slices.Sort(skipped)
		updated.Skipped = slices.DeleteFunc(slices.Compact(skipped), func(label string) bool { return updated.Servers[label].Tools != nil })
	}
	return updated
}

func newServer(tools []health.Tool) server {
	s := server{Tools: map[string]json.RawMessage{}, Masked: map[string]map[string]string{}}
	for name, definition := range byName(tools) {
		s.Tools[name] = definition.JSON
		if len(definition.Masked) > 0 {
			s.Masked[name] = definition.Masked
		}
	}
	return s
}

func byName(tools []health.Tool) map[string]*health.Definition {
	named := make(map[string]*health.Definition, len(tools))
	inOrder := func(a, b health.Tool) int { return bytes.Compare(a.Definition.JSON, b.Definition.JSON) }
	for _, tool := range slices.SortedFunc(slices.Values(tools), inOrder) {
		name := tool.Name
		for named[name] != nil { // names are masked and cut short, so two may have become one
			name += "'"
		}
		named[name] = tool.Definition
	}
	return named
}

// Differences says how the rows, whose definitions were kept, differ from the lock.
func (l Lock) Differences(rows []health.Server) (differences []health.Difference) {
	present := map[string]bool{}
	for _, row := range rows {
		present[row.Label] = true
		// A file that does not record them may have left out any server that is skipped, but none that fails.
		wasSkipped := slices.Contains(l.Skipped, row.Label) || l.Skipped == nil && !row.State.Failing()
		switch locked, isLocked := l.Servers[row.Label]; {
		case isLocked && row.ToolCount != nil:
			differences = append(differences, locked.differences(row)...)
		case isLocked:
			differences = append(differences, health.Difference{Kind: health.ServerUnlisted, Server: row.Label})
		case row.ToolCount != nil || !wasSkipped:
			differences = append(differences, health.Difference{Kind: health.ServerAdded, Server: row.Label})
		}
	}
	for _, label := range slices.AppendSeq(slices.Clone(l.Skipped), maps.Keys(l.Servers)) {
		if !present[label] {
			differences = append(differences, health.Difference{Kind: health.ServerMissing, Server: label})
		}
	}
	slices.SortFunc(differences, func(a, b health.Difference) int {
		return cmp.Or(cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
	})
	return differences
}

func (s server) differences(row health.Server) (differences []health.Difference) {
	locked, current := map[string]string{}, byName(row.Tools)
	changed := func(name string, definition *health.Definition) []string {
		return definition.Changed(s.Tools[name], s.Masked[name])
	}
	isMasked := func(name string) bool { return strings.Contains(name, safetext.Hidden) }
	all := slices.Sorted(maps.Keys(current))
	masked := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !isMasked(name) })
	for name := range s.Tools {
		locked[name] = name
		// A name may be masked on one side alone, as where a dummy token such as "test" hides a word of it.
		candidates := masked
		if isMasked(name) {
			candidates = all
		}
		for _, other := range candidates {
			if current[other] != nil && len(changed(name, current[other])) == 0 {
				delete(locked, name)
				delete(current, other)
				break
			}
		}
	}
	add := func(kind health.DifferenceKind, tool string, fields ...string) {
		differences = append(differences, health.Difference{Kind: kind, Server: row.Label, Tool: tool, Fields: fields})
	}
	diff := health.Compare(locked, current, func(name string, now *health.Definition) bool { return len(changed(name, now)) == 0 })
	for _, name := range diff.Added {
		add(health.ToolAdded, name)
	}
	for _, name := range diff.Removed {
		add(health.ToolRemoved, name)
	}
	for _, name := range diff.Changed {
		add(health.ToolRedefined, name, changed(name, current[name])...)
	}
	return differences
}
