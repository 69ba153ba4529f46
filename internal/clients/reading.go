package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A definition is one server as written, before its fields are read.
type definition struct {
	name    string
	node    *document.Node
	line    int
	from    *layer
	scope   spec.Scope
	project string
	// A policy may settle the state beforehand.
	state  spec.Standing
	reason health.Reason
	// Its plugin or a policy may add steps before and after the client's own.
	prepare, finish steps
}

// A layer is a source that has been read.
type layer struct {
	source
	root *document.Node
}

// A policy is what a client records and decides about projects.
type policy interface {
	// projects are the folders that the client has on record.
	projects() []string
	// files are what the client would load in an existing folder, the weakest first.
	files(folder string) []source
	// review has the last word on a project's servers, or with a zero project the user's.
	review(p project, servers []definition) []definition
}

// openPolicy records nothing and gates nothing. Other policies embed it.
type openPolicy struct{ *reading }

func (openPolicy) projects() []string { return nil }

func (p openPolicy) files(folder string) []source {
	list := make([]source, len(p.client.projectFiles))
	for i, name := range p.client.projectFiles {
		list[i].path = filepath.Join(folder, name)
	}
	return list
}

func (openPolicy) review(_ project, servers []definition) []definition { return servers }

// A reading is one client's part of a scan.
type reading struct {
	*configscan.Scan
	client  *client
	policy  policy
	plugins pluginSet

	ownEnv   configscan.Env // the client's own, which variables come from
	childEnv configscan.Env

	layers []*layer // the user's files
	user   []definition

	namedProjects []string
	// workspace is the folder that a file named by the user belongs to, if any.
	workspace string
}

// newReading reads the user's files, and adds no entry yet.
func newReading(s *configscan.Scan, c *client, files []source) *reading {
	r := &reading{Scan: s, client: c, ownEnv: s.Env, childEnv: s.Env}
	if c.environment != nil {
		r.childEnv = c.environment(s.Machine)
	}
	for _, file := range files {
		if !file.minor {
			s.Searched(file.path)
		}
		from, servers := r.readSource(file, "")
		r.layers, r.user = append(r.layers, from), r.overlay(r.user, servers)
	}
	r.policy = openPolicy{r}
	if c.policy != nil {
		r.policy = c.policy(r)
	}
	return r
}

func (r *reading) addUserServers() {
	r.add(r.policy.review(project{}, r.withPlugins(project{}, slices.Clone(r.user))))
}

func (r *reading) addProjectServers(p project) {
	var servers []definition
	if p.exists && !p.closed {
		for _, file := range r.policy.files(p.folder) {
			if !r.isUserFile(file.path) { // the home folder is often on record as a project
				_, found := r.readSource(file, p.folder)
				servers = r.overlay(servers, found)
			}
		}
	}
	if r.client.mergesKeys && len(servers) > 0 {
		servers = slices.DeleteFunc(r.overlay(slices.Clone(r.user), servers),
			func(d definition) bool { return d.scope == spec.User })
	}
	r.add(r.policy.review(p, r.withPlugins(p, servers)))
}

func (r *reading) isUserFile(path string) bool {
	return slices.ContainsFunc(r.layers, func(l *layer) bool { return r.PathKey(l.path) == r.PathKey(path) })
}

func (r *reading) add(servers []definition) {
	r.Expect(len(servers))
	for _, server := range servers {
		if built, isServer := r.build(server); isServer {
			r.Add(built)
		}
	}
}

// readSource reads one file. The project is "" for the user's own.
func (r *reading) readSource(file source, project string) (*layer, []definition) {
	opened := r.OpenConfig(file.path, cmp.Or(file.format, r.client.format, &jsonFormat), project)
	from := &layer{file, opened.Root}
	var list *document.Node
	if file.serversAt != nil {
		list = file.serversAt(opened.Root)
	} else {
		list = opened.Root.Get(r.topKey())
		r.reportForeignKeys(from, list, project)
		if list == nil {
			r.reportUnwrapped(from, project)
		}
	}
	if len(list.Fields()) > 0 {
		r.ReportQuirks(opened, r.client.id, *cmp.Or(file.strictness, &r.client.strictness), project)
	}
	scope := spec.User
	if project != "" {
		scope = spec.Project
	}
	return from, r.define(list, from, scope, project)
}

func (r *reading) topKey() string { return cmp.Or(r.client.topKey, "mcpServers") }

// define splits a map of servers.
func (r *reading) define(list *document.Node, from *layer, scope spec.Scope, project string) []definition {
	if len(list.Items()) > 0 || list.IsScalar() {
		r.Report(health.Problem{
			File: from.path, Line: list.Line, Project: project, Unreadable: true,
			Reason: health.Reason{Cause: health.CauseWantMap, Subject: r.topKey()},
		})
	}
	if len(list.Fields()) > configscan.MaxServers {
		r.RefuseCrowded(from.path, project)
		return nil
	}
	servers := make([]definition, len(list.Fields()))
	for i, field := range list.Fields() {
		servers[i] = definition{name: field.Key, node: field.Value, line: field.Line, from: from, scope: scope, project: project}
	}
	return servers
}

// overlay lays stronger definitions over base, which it may change.
func (r *reading) overlay(base, stronger []definition) []definition {
	if len(base) == 0 {
		return stronger
	}
	type identity struct{ profile, name string }
	places := make(map[identity]int, len(base))
	for i, d := range base {
		places[identity{d.from.profile, d.name}] = i
	}
	for _, d := range stronger {
		at, exists := places[identity{d.from.profile, d.name}]
		if !exists {
			base = append(base, d)
			continue
		}
		if r.client.mergesKeys {
			d.node = document.Merge(base[at].node, d.node)
		}
		base[at] = d
	}
	return base
}

// reportForeignKeys finds servers pasted from another client's instructions.
func (r *reading) reportForeignKeys(from *layer, own *document.Node, project string) {
	for _, field := range from.root.Fields() {
		isTopKey := slices.Contains(topKeys, field.Key)
		if isTopKey && field.Key != r.topKey() && (holdsServers(field.Value) || holdsServers(field.Value.Get("servers"))) {
			r.Report(health.Problem{
				File: from.path, Line: field.Line, Project: project, Unreadable: own == nil,
				Reason: health.Reason{Cause: health.CauseWrongTopKey, Subject: field.Key, Text: r.topKey()},
			})
		}
	}
}

func holdsServers(list *document.Node) bool {
	return slices.ContainsFunc(list.Fields(), func(server document.Field) bool {
		return slices.ContainsFunc([]string{"command", "url", "serverUrl", "httpUrl"}, server.Value.Has)
	})
}

// switchOff settles the servers that isOff picks, unless they are settled already.
func switchOff(servers []definition, reason health.Reason, isOff func(definition) bool) {
	for i, d := range servers {
		if d.state == "" && isOff(d) {
			servers[i].state, servers[i].reason = spec.SwitchedOff, reason
		}
	}
}

var disabled = health.Reason{Cause: health.CauseDisabled}

// listedIn picks the servers that one of the lists names.
func listedIn(lists ...*document.Node) func(definition) bool {
	names := map[string]bool{}
	for _, list := range lists {
		for _, name := range list.Scalars() {
			names[name] = true
		}
	}
	return func(d definition) bool { return names[d.name] }
}

// A folderIndex finds what a client has on record for a folder, however it is spelled.
type folderIndex struct {
	machine configscan.Machine
	folders []string
	records map[string]*document.Node
}

func indexFolders(m configscan.Machine, byFolder *document.Node) folderIndex {
	index := folderIndex{machine: m, records: map[string]*document.Node{}}
	for _, field := range byFolder.Fields() {
		key := m.PathKey(field.Key)
		index.folders = append(index.folders, strings.TrimPrefix(field.Key, `\\?\`))
		index.records[key] = document.Merge(index.records[key], field.Value)
	}
	return index
}

func (x folderIndex) get(folder string) *document.Node { return x.records[x.machine.PathKey(folder)] }
