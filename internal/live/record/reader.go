package record

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/environ"
)

const (
	clockSlack = 2 * time.Second // by which a process's start may seem later than its first line
	// startUp is how long a client may take to write its first line, and a session to start its servers.
	startUp    = 2 * time.Minute
	maxServers = 1000 // that one log may name
)

// A Process is a running client: the process that holds the servers.
type Process struct {
	PID     int
	Started time.Time
	Folder  string
	Environ func() []string // may be nil, or give nothing, where the system does not tell
	// ServerAt gives the name of its server with that URL, or "". It may be nil.
	ServerAt func(url string) string
}

// A Reader follows the records of one process. It holds nothing open between reads, and is not safe for concurrent use.
type Reader struct {
	log     spec.Log
	format  format
	scope   spec.LogScope
	process Process

	servers   []string
	consulted consulted // by the latest search for the files
	searchErr error
	sources   []*source

	run        string // this process's mark on the lines of a shared log
	recognized bool   // some line has matched a phrase
	states     states
	sessions   sessions
	terminals  terminals
}

// A source is one file of the log.
type source struct {
	path   string
	server string // "" if it is about all of them
	log    interface {
		// read passes on the new lines, and calls gap where it has missed some.
		read(each func(text []byte), gap func()) error
	}
	missing          bool
	stamped, strange bool // it has had lines in the client's format, and others
}

// NewReader reads nothing yet.
func NewReader(log spec.Log, process Process) *Reader {
	r := &Reader{log: log, process: process, states: states{}}
	if log.Files != nil {
		r.format, r.scope = compile(log), scopeOf(process)
	}
	return r
}

// scopeOf takes mcptray's own variables for those of a process that hides its own.
func scopeOf(process Process) spec.LogScope {
	var env []string
	if process.Environ != nil {
		env = process.Environ()
	}
	if environ.Home(env) == "" {
		env = os.Environ()
	}
	getenv := func(name string) string { return environ.Get(env, name) }
	return spec.LogScope{PID: process.PID, Started: process.Started.Add(-clockSlack), Home: environ.Home(env), Getenv: getenv}
}

// Read gives the records of those servers that have any, by the names that the client uses.
// unreadable says that the client's records exist, or should, and cannot be read or understood.
func (r *Reader) Read(servers []string) (records map[string]Record, unreadable bool) {
	if r.log.Files == nil || len(servers) == 0 {
		return nil, false
	}
	if servers = slices.Sorted(slices.Values(servers)); !slices.Equal(servers, r.servers) || r.consulted.changed() {
		r.servers = servers
		r.search()
	}
	unreadable = r.searchErr != nil
	for _, s := range r.sources {
		if !r.follow(s) {
			unreadable = true
		}
	}
	located := r.log.Run == nil || r.scope.Run != ""
	if r.log.Required && located && !r.recognized && time.Since(r.scope.Started) > startUp {
		unreadable = true
	}
	if r.log.Sessions != nil {
		r.sessions.update(r.log.Sessions(r.scope))
	}
	return r.recordsOf(r.states), unreadable
}

func (r *Reader) recordsOf(states states) map[string]Record {
	records := map[string]Record{}
	for _, name := range r.servers {
		if s := states[name]; s != nil && r.sessions.goesOn(s.session, s.seen) && s.Record != (Record{}) {
			records[name] = s.Record
		}
	}
	return records
}

// search adds the files that have appeared. Those found before are still followed.
func (r *Reader) search() {
	r.consulted = consulted{}
	if r.log.Run != nil && r.scope.Run == "" {
		if r.scope.Run, r.searchErr = r.log.Run(r.consulted.lend(r.scope)); r.scope.Run == "" {
			return
		}
		r.consulted = consulted{}
	}
	var found []*source
	for path, servers := range r.claims() {
		// One pattern may cover another server's file, as "*-files" does "my-files". Names that are spelt alike cannot be told apart.
		slices.SortFunc(servers, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
		servers = slices.Compact(servers)
		ambiguous := len(servers) > 1 && len(servers[0]) == len(servers[1])
		if !ambiguous && !slices.ContainsFunc(r.sources, func(s *source) bool { return s.path == path }) {
			found = append(found, r.newSource(path, servers[0]))
		}
	}
	slices.SortFunc(found, func(a, b *source) int { return cmp.Compare(versionOf(a.path).modified, versionOf(b.path).modified) })
	r.sources = append(r.sources, found...)
}

// claims gives each file of the log with the servers that it could be about.
func (r *Reader) claims() map[string][]string {
	claims := map[string][]string{}
	for _, place := range r.log.Files(r.consulted.lend(r.scope)) {
		servers := r.servers
		if !strings.Contains(place.Pattern, "{server}") {
			servers = []string{""}
		}
		for _, server := range servers {
			own := spec.Place{Folder: place.Folder, Pattern: strings.ReplaceAll(place.Pattern, "{server}", r.spell(server))}
			paths := []string{filepath.Join(own.Folder, own.Pattern)} // followed even before it exists, at the cost of one stat
			if strings.ContainsAny(own.Pattern, "*?") || !filepath.IsAbs(own.Folder) {
				paths = r.consulted.glob(own)
			}
			for _, path := range paths {
				claims[path] = append(claims[path], server)
			}
		}
	}
	return claims
}

func (r *Reader) spell(server string) string {
	if r.log.Spell != nil {
		return r.log.Spell(server)
	}
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(`/\:*?"<>|[] `, c) {
			return '?'
		}
		return c
	}, server)
}

func (r *Reader) newSource(path, server string) *source {
	s := &source{path: path, server: server, missing: true, log: &textLog{path: path, format: r.format, started: r.scope.Started}}
	if r.log.Query != "" {
		s.log = &databaseLog{query: query{Path: path, SQL: r.log.Query, PID: r.scope.PID}}
	}
	return s
}

// follow takes in what a file has gained, and reports whether it is either absent or understood.
func (r *Reader) follow(s *source) bool {
	gap := func() { r.forEach(s.server, (*state).forgetFailures) }
	err := s.log.read(func(text []byte) { r.take(s, text) }, gap)
	if err != nil && !s.missing {
		gap()
	}
	if s.missing = err != nil; s.missing {
		return errors.Is(err, fs.ErrNotExist)
	}
	if r.log.Query != "" {
		r.recognized = true // by its columns: a run with no servers has no rows
	}
	return s.stamped || !s.strange
}

func (r *Reader) take(s *source, text []byte) {
	l, ok := r.format.stamped(text)
	if !ok {
		s.strange = s.strange || len(text) > 0
		return
	}
	s.stamped = true
	if l.time.Before(r.scope.Started) {
		return
	}
	if r.terminals.note(l); !r.format.interpret(text, &l) {
		return
	}
	r.recognized = true
	if l.has(spec.LogRunBegins) && r.run == "" && filepath.Clean(l.folder) == r.process.Folder && l.time.Sub(r.scope.Started) < startUp {
		r.run = l.run
	}
	if l.run != r.run {
		return
	}
	if l.has(spec.LogSomeConnected) {
		r.forEach("", func(s *state) { s.apply(l) })
		return
	}
	name := cmp.Or(s.server, l.server, r.ownerOf(l.tool))
	if l.url != "" && r.process.ServerAt != nil {
		name = r.process.ServerAt(l.url)
	}
	r.states.apply(name, l)
	r.terminals.apply(name, l)
}

// states are by a server's name.
type states map[string]*state

func (all states) apply(name string, l line) {
	if all[name] == nil && name != "" && len(all) < maxServers {
		all[name] = &state{}
	}
	if s := all[name]; s != nil {
		s.apply(l)
	}
}

// forEach acts on the state of one server, or of all for "".
func (r *Reader) forEach(server string, act func(*state)) {
	each := func(all states) {
		for name, s := range all {
			if server == "" || server == name {
				act(s)
			}
		}
	}
	each(r.states)
	for _, t := range r.terminals {
		each(t.states)
	}
}

// ownerOf gives "" unless exactly one server's name begins the tool's.
func (r *Reader) ownerOf(tool string) (owner string) {
	for _, server := range r.servers {
		if tool != "" && strings.HasPrefix(tool, r.spell(server)+"_") {
			if owner != "" {
				return ""
			}
			owner = server
		}
	}
	return owner
}
