package roster

import (
	"maps"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/sys/filewatch"
)

// trust is the rule that a project's config is a stranger's code until the user
// watches its folder, or their own client has accepted it.
type trust struct {
	pinned  []string
	choices store.Choices
	// accepted has the ids of the entries that a running client has loaded, as they are now.
	accepted []string
}

func holds(folders []string, folder string) bool {
	return slices.ContainsFunc(folders, func(candidate string) bool { return samePath(candidate, folder) })
}

func (t trust) watches(folder string) bool {
	return t.choices.AllProjects || holds(t.pinned, folder) || holds(t.choices.Projects, folder)
}

func (t trust) allows(e spec.Entry) bool {
	// The user wrote a Local entry, but its command would run in the stranger's folder.
	return e.Scope == spec.User || e.Scope == spec.Local && e.Transport != health.Stdio || t.watches(e.Project) ||
		slices.Contains(t.accepted, e.ID())
}

func (t trust) projects(entries []spec.Entry) (projects []health.Project) {
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Project != "" && !seen[e.Project] {
			seen[e.Project] = true
			projects = append(projects, health.Project{Dir: e.Project, Watched: t.watches(e.Project), Pinned: holds(t.pinned, e.Project)})
		}
	}
	slices.SortFunc(projects, func(a, b health.Project) int { return strings.Compare(a.Dir, b.Dir) })
	return projects
}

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
