package roster

import (
	"maps"
	"slices"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/filewatch"
)

// Watched are the paths whose change calls for a new roster.
func (r *Roster) Watched() filewatch.Paths {
	paths := filewatch.Paths{All: r.Consulted, Distant: r.distant}
	for _, problem := range r.Base.Problems {
		if problem.Unreadable {
			paths.Broken = append(paths.Broken, problem.File)
		}
	}
	return paths
}

// distantPaths are those of the projects that the user has not picked, and in which nothing is checked.
func (t trust) distantPaths(inventory spec.Inventory) (groups [][]string) {
	checked := map[string]bool{}
	for _, e := range inventory.Entries {
		checked[e.Project] = checked[e.Project] || e.Scope == spec.Project && t.allows(e)
	}
	for _, folder := range slices.Sorted(maps.Keys(inventory.ByProject)) {
		if !checked[folder] && !holds(t.pinned, folder) && !holds(t.choices.Projects, folder) {
			groups = append(groups, inventory.ByProject[folder])
		}
	}
	return groups
}
