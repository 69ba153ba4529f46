package lockfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/canonical"
)

// Only gives the part of the lock that is about some rows.
func (l Lock) Only(rows []health.Server) Lock {
	part := Lock{Servers: map[string]server{}}
	for _, row := range rows {
		if locked, found := l.Servers[row.Label]; found {
			part.Servers[row.Label] = locked
		}
	}
	return part
}

// With gives the lock with the tools of these rows, whose definitions were kept. A row that has no list stays as it was.
func (l Lock) With(rows []health.Server) Lock {
	updated := Lock{Servers: map[string]server{}}
	maps.Copy(updated.Servers, l.Servers)
	for _, row := range rows {
		if row.ToolCount != nil {
			updated.Servers[row.Label] = server{Tools: byName(row.Tools)}
		}
	}
	return updated
}

func byName(tools []health.Tool) map[string]json.RawMessage {
	named := make(map[string]json.RawMessage, len(tools))
	inOrder := func(a, b health.Tool) int { return strings.Compare(a.Definition.JSON, b.Definition.JSON) }
	for _, tool := range slices.SortedFunc(slices.Values(tools), inOrder) {
		name := tool.Name
		for named[name] != nil { // names are masked and cut short, so two may have become one
			name += "'"
		}
		named[name] = json.RawMessage(tool.Definition.JSON)
	}
	return named
}

// Differences says how the rows, whose definitions were kept, differ from the lock.
func (l Lock) Differences(rows []health.Server) (differences []health.Difference) {
	present := map[string]bool{}
	for _, row := range rows {
		present[row.Label] = true
		switch locked, isLocked := l.Servers[row.Label]; {
		case isLocked && row.ToolCount != nil:
			differences = append(differences, locked.differences(row)...)
		case isLocked:
			differences = append(differences, health.Difference{Kind: health.ServerUnlisted, Server: row.Label})
		case row.ToolCount != nil:
			differences = append(differences, health.Difference{Kind: health.ServerAdded, Server: row.Label})
		}
	}
	for label := range l.Servers {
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
	locked, names := map[string][]byte{}, map[[sha256.Size]byte]string{}
	for name, definition := range s.Tools {
		locked[name] = canonical.JSON(definition, nil)
		names[sha256.Sum256(locked[name])] = name
	}
	// A tool that is just as locked is unchanged, even if here a dummy token such as "test" would hide a word of it.
	others := slices.DeleteFunc(slices.Clone(row.Tools), func(tool health.Tool) bool {
		name, same := names[tool.Definition.SHA256]
		if same {
			delete(locked, name)
		}
		return same
	})
	add := func(kind health.DifferenceKind, tool string, fields ...string) {
		differences = append(differences, health.Difference{Kind: kind, Server: row.Label, Tool: tool, Fields: fields})
	}
	for name, definition := range byName(others) {
		switch before, known := locked[name]; {
		case !known:
			add(health.ToolAdded, name)
		case !bytes.Equal(before, definition):
			add(health.ToolRedefined, name, changedMembers(members(before), members(definition))...)
		}
		delete(locked, name)
	}
	for name := range locked {
		add(health.ToolRemoved, name)
	}
	return differences
}

func changedMembers(before, after map[string]json.RawMessage) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return bytes.Equal(before[name], after[name]) })
}
