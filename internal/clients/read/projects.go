package read

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/repository"
)

// A Project is a folder that the user named or a client has on record.
type Project struct {
	Folder string
	Exists bool
	closed bool // it exists, but we may not look inside
}

func distinctProjects(s *Scan, folders []string) []Project {
	var projects []Project
	seen := map[string]bool{}
	for _, folder := range folders {
		if key := s.PathKey(folder); filepath.IsAbs(folder) && !seen[key] {
			seen[key] = true
			p := Project{Folder: filepath.Clean(folder)}
			s.ForProject(p.Folder, func() {
				p.Exists = s.IsFolder(p.Folder)
				p.closed = p.Exists && !s.CanEnter(p.Folder)
			})
			projects = append(projects, p)
		}
	}
	return projects
}

// A Policy is what a client records and decides about projects. A Reader is the policy that records and gates nothing,
// and the others embed it.
type Policy interface {
	// Projects are the folders that the client has on record.
	Projects() []string
	// ProjectSources are what the client would load in an existing folder, the weakest first.
	ProjectSources(folder string) []Source
	// Review has the last word on a project's servers, or with a zero project the user's.
	Review(p Project, servers []Definition) []Definition
}

// Projects are none, unless a policy says otherwise.
func (*Reader) Projects() []string { return nil }

// ProjectSources are the declared project files, unless a policy says otherwise.
func (r *Reader) ProjectSources(folder string) []Source {
	list := make([]Source, len(r.Client.ProjectFiles))
	for i, name := range r.Client.ProjectFiles {
		list[i].Path = filepath.Join(folder, name)
	}
	return list
}

// Review changes nothing, unless a policy says otherwise.
func (*Reader) Review(_ Project, servers []Definition) []Definition { return servers }

// A FolderIndex finds what a client has on record for a folder, however it is spelled.
type FolderIndex struct {
	machine Machine
	Folders []string
	records map[string]*document.Node
}

// IndexFolders indexes a map whose keys are folders.
func IndexFolders(m Machine, byFolder *document.Node) FolderIndex {
	index := FolderIndex{machine: m, records: map[string]*document.Node{}}
	for _, field := range byFolder.Fields() {
		key := m.PathKey(field.Key)
		index.Folders = append(index.Folders, strings.TrimPrefix(field.Key, `\\?\`))
		index.records[key] = document.Merge(index.records[key], field.Value)
	}
	return index
}

// Get is the folder's record, or nil.
func (x FolderIndex) Get(folder string) *document.Node { return x.records[x.machine.PathKey(folder)] }

// FromRepositoryRoot lists the folders from the nearest one with a .git down to folder,
// or only folder if there is none.
func (r *Reader) FromRepositoryRoot(folder string) []string {
	chain, root := []string{folder}, repository.Root(folder)
	for chain[0] != root {
		chain = slices.Insert(chain, 0, filepath.Dir(chain[0]))
	}
	return chain
}

// BelowHome lists the folders from the home down to folder. Those above the home, such as /tmp, may be anybody's.
func (r *Reader) BelowHome(folder string) []string {
	var chain []string
	for step := folder; r.Within(step, r.Home) && step != filepath.Dir(step); step = filepath.Dir(step) {
		chain = slices.Insert(chain, 0, step)
	}
	return chain
}

// FilesAbove finds the project files in a chain of folders that ends in folder. It does so only for a project that the user
// has named: one file in the home folder would be listed again for each of the hundreds that a client has on record.
func (r *Reader) FilesAbove(folder string, chain []string) []Source {
	if len(chain) == 0 || !slices.Contains(r.NamedProjects, folder) {
		return nil
	}
	var files []Source
	for _, step := range chain[:len(chain)-1] {
		files = append(files, r.ProjectSources(step)...)
	}
	return slices.DeleteFunc(files, func(file Source) bool { return !IsThere(file.Path) })
}

// SwitchOff settles the servers that isOff picks, unless they are settled already.
func SwitchOff(servers []Definition, reason health.Reason, isOff func(Definition) bool) {
	for i, d := range servers {
		if d.Standing == "" && isOff(d) {
			servers[i].Standing, servers[i].Reason = spec.SwitchedOff, reason
		}
	}
}

// Disabled is the reason for a server that the user has switched off.
var Disabled = health.Reason{Cause: health.CauseDisabled}

// ListedIn picks the servers that one of the lists names.
func ListedIn(lists ...*document.Node) func(Definition) bool {
	names := map[string]bool{}
	for _, list := range lists {
		for _, name := range list.Scalars() {
			names[name] = true
		}
	}
	return func(d Definition) bool { return names[d.Name] }
}

// MatchesWildcards takes * for any text and ? for any one character.
func MatchesWildcards(pattern, text string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}

// unknownProjects are the folders in which the client runs, that nobody has on record, and that have a file of the client's.
func (r *Reader) unknownProjects(running []spec.ClientFolder, known []Project) []Project {
	var folders []string
	for _, at := range running {
		hasFile := func(name string) bool { return r.Exists(filepath.Join(at.Folder, name)) }
		if at.Client != r.Client.ID || !slices.ContainsFunc(r.Client.ProjectFiles, hasFile) {
			continue
		}
		here, _ := os.Stat(at.Folder)
		isKnown := slices.ContainsFunc(known, func(p Project) bool { // a process names its folder with the links followed
			there, err := os.Stat(p.Folder)
			return err == nil && os.SameFile(here, there)
		})
		if !isKnown {
			folders = append(folders, at.Folder)
		}
	}
	return distinctProjects(r.Scan, folders)
}
