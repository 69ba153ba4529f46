package read

import (
	"cmp"
	"slices"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A Reader is one client's part of a scan.
type Reader struct {
	*Scan
	Client  *Client
	Policy  Policy
	plugins PluginSet

	OwnEnv   Env // the client's own, which variables come from
	ChildEnv Env

	Layers []*Layer // the user's files
	User   []Definition

	NamedProjects []string
	// workspace is the folder that a file named by the user belongs to, if any.
	workspace string
}

// newReader reads the user's files, and adds no entry yet.
func newReader(s *Scan, c *Client, files []Source) *Reader {
	r := &Reader{Scan: s, Client: c, OwnEnv: s.Env, ChildEnv: s.Env}
	if c.Environment != nil {
		r.ChildEnv = c.Environment(s.Machine)
	}
	for _, file := range files {
		if !file.Minor {
			s.Searched(c.ID, file.Path)
		}
		from, servers := r.readSource(file, "")
		r.Layers, r.User = append(r.Layers, from), r.Overlay(r.User, servers)
	}
	r.Policy = r
	if c.Policy != nil {
		r.Policy = c.Policy(r)
	}
	return r
}

// A Definition is one server as written, before its fields are read.
type Definition struct {
	Name    string
	Node    *document.Node
	Line    int
	From    *Layer
	Scope   spec.Scope
	project string
	// A policy may settle the standing beforehand.
	Standing spec.Standing
	Reason   health.Reason
	// Its plugin or a policy may add steps before and after the client's own.
	Prepare, Finish Steps
}

// A Layer is a source that has been read.
type Layer struct {
	Source
	Root *document.Node
}

// Discover reads the clients' own files, and their files in each project that is named or that one of them has on record.
func (s *Scan) Discover(clients []*Client, named []string, running []spec.ClientFolder) {
	projects := slices.Clone(named)
	var readers []*Reader
	for _, c := range clients {
		r := newReader(s, c, c.UserFiles(s))
		r.NamedProjects = named
		if c.Plugins != nil {
			r.plugins = c.Plugins(r)
		}
		readers = append(readers, r)
		projects = append(projects, r.Policy.Projects()...)
	}
	known := distinctProjects(s, projects)
	for _, r := range readers {
		r.addUserServers()
		r.findMisplaced()
		for _, p := range slices.Concat(known, r.unknownProjects(running, known)) {
			s.ForProject(p.Folder, func() {
				r.addProjectServers(p)
				r.findMisplacedIn(p)
			})
		}
	}
}

// ReadNamedFile reads a file that the user named, and that lies in the project folder, if any. It takes the user's own
// entries for single projects too, but follows no project's files.
func (s *Scan) ReadNamedFile(c *Client, from Source, folder string) {
	r := newReader(s, c, []Source{from})
	r.workspace = folder
	r.addUserServers()
	if c.HasLocalEntries {
		for _, p := range distinctProjects(s, r.Policy.Projects()) {
			r.add(r.Policy.Review(p, nil))
		}
	}
}

func (r *Reader) addUserServers() {
	r.add(r.Policy.Review(Project{}, r.withPlugins(Project{}, slices.Clone(r.User))))
}

func (r *Reader) addProjectServers(p Project) {
	var servers []Definition
	if p.Exists && !p.closed {
		for _, file := range r.Policy.ProjectSources(p.Folder) {
			if !r.isUserFile(file.Path) { // the home folder is often on record as a project
				_, found := r.readSource(file, p.Folder)
				servers = r.Overlay(servers, found)
			}
		}
	}
	if r.Client.MergesKeys && len(servers) > 0 {
		servers = slices.DeleteFunc(r.Overlay(slices.Clone(r.User), servers),
			func(d Definition) bool { return d.Scope == spec.User })
	}
	r.add(r.Policy.Review(p, r.withPlugins(p, servers)))
}

func (r *Reader) isUserFile(path string) bool {
	return slices.ContainsFunc(r.Layers, func(l *Layer) bool { return r.PathKey(l.Path) == r.PathKey(path) })
}

func (r *Reader) add(servers []Definition) {
	r.entries = slices.Grow(r.entries, len(servers))
	for _, server := range servers {
		if built, isServer := r.Build(server); isServer {
			r.Add(built)
		}
	}
}

// readSource reads one file. The project is "" for the user's own.
func (r *Reader) readSource(file Source, project string) (*Layer, []Definition) {
	opened := r.OpenConfig(file.Path, cmp.Or(file.Format, r.Client.Format, JSON), project)
	from := &Layer{file, opened.Root}
	var list *document.Node
	if file.ServersAt != nil {
		list = file.ServersAt(opened.Root)
	} else {
		list = opened.Root.Get(r.Client.ServersKey())
		r.reportForeignKeys(from, list, project)
		if list == nil {
			r.reportUnwrapped(from, project)
		}
	}
	strictness, hasServers := *cmp.Or(file.Strictness, &r.Client.Strictness), len(list.Fields()) > 0
	if hasServers || strictness.NeedsServerMap && project == "" { // the user's file may hold projects' servers too
		r.ReportQuirks(opened, r.Client.ID, strictness, project)
	}
	if !hasServers && strictness.NeedsServerMap {
		r.reportEmpty(opened, list, strictness.Rejects, project)
	}
	scope := spec.User
	if project != "" {
		scope = spec.Project
	}
	return from, r.Define(list, from, scope, project)
}

// reportEmpty finds why the client refuses a file that has no servers. Nothing is lost, so that raises no alarm.
func (r *Reader) reportEmpty(file File, list *document.Node, rejects document.Quirk, project string) {
	problem := health.Problem{File: file.Path, Project: project, Refused: true}
	quirk := slices.IndexFunc(file.Quirks, func(seen document.FoundQuirk) bool { return seen.Quirk&rejects != 0 })
	switch {
	case list.IsScalar(), len(list.Items()) > 0, r.isUnreadable(file.Path): // reported already, or by Define
		return
	case quirk >= 0:
		found := file.Quirks[quirk]
		problem.Line, problem.Reason = found.Line, quirkCause(found.Quirk).With(r.Client.Title)
	case list.Is(document.List), list != nil && list.Is(document.Null) && project != "":
		problem.Line, problem.Reason = list.Line, health.CauseWantMap.With(r.Client.ServersKey())
	case list == nil && file.Root != nil && project != "":
		problem.Reason = health.Reason{Cause: health.CauseNoServerList}
	default:
		return
	}
	r.Report(problem)
}

func (s *Scan) isUnreadable(path string) bool {
	return slices.ContainsFunc(s.problems.items, func(p health.Problem) bool { return p.File == path && p.Unreadable })
}

// Define splits a map of servers.
func (r *Reader) Define(list *document.Node, from *Layer, scope spec.Scope, project string) []Definition {
	if len(list.Items()) > 0 || list.IsScalar() {
		r.Report(health.Problem{
			File: from.Path, Line: list.Line, Project: project, Unreadable: true,
			Reason: health.CauseWantMap.With(r.Client.ServersKey()),
		})
	}
	if len(list.Fields()) > MaxServers {
		r.refuseTooMany(from.Path, project)
		return nil
	}
	servers := make([]Definition, len(list.Fields()))
	for i, field := range list.Fields() {
		servers[i] = Definition{Name: field.Key, Node: field.Value, Line: field.Line, From: from, Scope: scope, project: project}
	}
	return servers
}

// Overlay lays stronger definitions over base, which it may change.
func (r *Reader) Overlay(base, stronger []Definition) []Definition {
	if len(base) == 0 {
		return stronger
	}
	type identity struct{ profile, name string }
	places := make(map[identity]int, len(base))
	for i, d := range base {
		places[identity{d.From.Profile, d.Name}] = i
	}
	for _, d := range stronger {
		at, exists := places[identity{d.From.Profile, d.Name}]
		if !exists {
			base = append(base, d)
			continue
		}
		if r.Client.MergesKeys {
			d.Node = document.Merge(base[at].Node, d.Node)
		}
		base[at] = d
	}
	return base
}

// reportForeignKeys finds servers pasted from another client's instructions.
func (r *Reader) reportForeignKeys(from *Layer, own *document.Node, project string) {
	for _, field := range from.Root.Fields() {
		isTopKey := slices.Contains(topKeys, field.Key)
		if isTopKey && field.Key != r.Client.ServersKey() && (HoldsServers(field.Value) || HoldsServers(field.Value.Get("servers"))) {
			r.Report(health.Problem{
				File: from.Path, Line: field.Line, Project: project, Unreadable: own == nil,
				Reason: health.CauseWrongTopKey.With(field.Key, r.Client.ServersKey()),
			})
		}
	}
}
