package read

import (
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// Lookalikes are the files that people take for a client's own, and that it never reads servers from.
type Lookalikes struct {
	Beside  []string // in the folder of the user's file
	InHome  []string
	Project []string
	// Home, if set, is the folder that InHome is in.
	Home func(*Scan) string
}

var lookalikeFormat = Format{Syntax: document.Any, Keep: ServerKeys(nil)}

// findMisplaced looks for the user's servers in the wrong file.
func (r *Reader) findMisplaced() {
	at := slices.IndexFunc(r.Layers, func(l *Layer) bool { return !l.Minor })
	if at < 0 || r.Layers[at].Exclusive {
		return
	}
	own, known := r.Layers[at], r.Client.Lookalikes
	var paths []string
	for _, name := range known.Beside {
		paths = append(paths, filepath.Join(filepath.Dir(own.Path), name))
	}
	home := r.Home
	if known.Home != nil {
		home = known.Home(r.Scan)
	}
	for _, name := range known.InHome {
		paths = append(paths, filepath.Join(home, name))
	}
	for _, path := range paths {
		// Only a client in use is worth the watching of files that are not there.
		if own.Root != nil || IsThere(path) {
			r.CheckLookalike(path, own.Path, "")
		}
	}
	// Notepad and TextEdit add this to the name of a new file.
	if IsThere(own.Path + ".txt") {
		r.CheckLookalike(own.Path+".txt", own.Path, "")
	}
}

// findMisplacedIn does so for a project. It watches only the files that are there: a user may have hundreds of projects.
func (r *Reader) findMisplacedIn(p Project) {
	if !p.Exists || p.closed || r.PathKey(p.Folder) == r.PathKey(r.Home) {
		return
	}
	for _, name := range r.Client.Lookalikes.Project {
		if path := filepath.Join(p.Folder, name); IsThere(path) {
			r.CheckLookalike(path, filepath.Join(p.Folder, r.Client.ProjectFiles[0]), p.Folder)
		}
	}
}

// CheckLookalike notes a file that has servers which belong in another.
func (r *Reader) CheckLookalike(path, rightPath, project string) {
	root := r.Open(path, &lookalikeFormat).Root
	for _, key := range topKeys {
		list := root.Get(key)
		if !HoldsServers(list) {
			continue
		}
		found := stray{Client: r.Client.ID, Problem: health.Problem{
			File: path, Line: list.Line, Project: project,
			Reason: health.CauseWrongFile.With(r.Client.Title, rightPath),
		}}
		for _, server := range list.Fields() {
			found.Names = append(found.Names, server.Key)
		}
		r.strays = append(r.strays, found) // whether it is a problem is known only when the scan ends
		return
	}
}

// reportUnwrapped finds servers at the top of a file that is only for servers, as when one entry is pasted in alone.
func (r *Reader) reportUnwrapped(from *Layer, project string) {
	if !strings.Contains(filepath.Base(from.Path), "mcp") && !from.ServersOnly || from.Root == nil {
		return
	}
	root := r.Open(from.Path, WholeJSON).Root
	// Some clients take the bare map in the file that they share.
	isBare := HoldsServers(root) && (filepath.Base(from.Path) != SharedProjectFile || r.Client.Strictness.NeedsServerMap)
	isMisspelt := slices.ContainsFunc(root.Fields(), func(field document.Field) bool {
		return strings.EqualFold(field.Key, r.Client.ServersKey()) && HoldsServers(field.Value)
	})
	if isBare || isMisspelt {
		r.Report(health.Problem{
			File: from.Path, Line: root.Line, Project: project, Unreadable: true,
			Reason: health.CauseNoTopKey.With(r.Client.ServersKey()),
		})
	}
}

// A stray is a file with servers in it that looks like a client's own, and is not.
type stray struct {
	Client  health.Client
	Names   []string
	Problem health.Problem
}

// reportStrays spares a file that is in use after all, being named by the user or read as a project's, and one
// that is a mere copy of what the client has.
func (s *Scan) reportStrays() {
	for _, stray := range s.strays {
		inUse := slices.ContainsFunc(s.entries, func(e spec.Entry) bool { return s.PathKey(e.Source) == s.PathKey(stray.Problem.File) })
		has := map[string]bool{}
		for i := range s.entries {
			if e := &s.entries[i]; e.Client == stray.Client && (e.Project == "" || e.Project == stray.Problem.Project) {
				has[e.Name] = true
			}
		}
		if !inUse && slices.ContainsFunc(stray.Names, func(name string) bool { return !has[name] }) {
			s.Report(stray.Problem)
		}
	}
}
