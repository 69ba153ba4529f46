// Package clients finds each AI client's config and reads it into entries. A client is
// a declaration (see client.go) over shared mechanisms; DSH has a package of its own.
package clients

import (
	"path/filepath"
	"slices"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/dsh"
	"mcptray/internal/clients/dsh/jsvalue"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// Options say which machine to look at, and how much of it.
type Options struct {
	Home    string
	GOOS    string
	Environ []string
	// SystemRoot goes before machine-wide paths such as /etc. It is "" outside tests.
	SystemRoot string

	// Only names the files to read, in any supported format. It overrides all that
	// follows. Naming a file is consent, so its servers have scope User.
	Only []string
	// Extra names more files to read in that way, beside those discovered.
	// Neither Profile nor Clients leaves any of them out.
	Extra []string
	// Profile is the name or folder of the one DSH profile to read. DSH is then
	// read whatever Clients says; the other clients are not affected.
	Profile string
	// Clients limits the clients whose configs are discovered. Empty means all.
	Clients []health.Client
	// Projects are folders to look in, beside those that the clients have on record.
	Projects []string
}

func (o Options) wants(id health.Client) bool {
	return len(o.Clients) == 0 || slices.Contains(o.Clients, id)
}

// A Loader reads configs again and again. It parses only what has changed, and keeps the
// last good servers of a file that breaks. The zero value is ready; it is not concurrent.
type Loader struct {
	files   configscan.Cache
	scripts jsvalue.Evaluator
}

// Load reads every config that the options select.
func (l *Loader) Load(options Options) spec.Inventory {
	defer l.scripts.EndPass()
	s := l.files.Begin(configscan.Machine{
		Home: options.Home, GOOS: options.GOOS, SystemRoot: options.SystemRoot,
		Env: configscan.NewEnv(options.Environ, options.GOOS),
	})
	if len(options.Only) > 0 {
		l.readNamed(s, options.Only)
	} else {
		l.discover(s, options)
		l.readNamed(s, options.Extra)
	}
	inventory := s.Finish()
	putDSHFirst(inventory.Entries)
	return inventory
}

func (l *Loader) discover(s *configscan.Scan, options Options) {
	if options.Profile != "" {
		dsh.NewReader(s, &l.scripts).ReadProfile(options.Profile)
	} else if options.wants(dsh.ID) {
		dsh.NewReader(s, &l.scripts).ReadAll()
	}

	named := absolute(s, options.Projects)
	projects := slices.Clone(named)
	var readings []*reading
	for _, c := range declared() {
		if options.wants(c.id) {
			r := newReading(s, c, c.userFiles(s))
			r.namedProjects = named
			if c.plugins != nil {
				r.plugins = c.plugins(r)
			}
			readings = append(readings, r)
			projects = append(projects, r.policy.projects()...)
		}
	}
	known := distinctProjects(s, projects)
	for _, r := range readings {
		r.addUserServers()
		r.findMisplaced()
		for _, p := range known {
			s.ForProject(p.folder, func() {
				r.addProjectServers(p)
				r.findMisplacedIn(p)
			})
		}
	}
}

// A project is a folder that the user named or a client has on record.
type project struct {
	folder string
	exists bool
	closed bool // it exists, but we may not look inside
}

func distinctProjects(s *configscan.Scan, folders []string) []project {
	var projects []project
	seen := map[string]bool{}
	for _, folder := range folders {
		if key := s.PathKey(folder); filepath.IsAbs(folder) && !seen[key] {
			seen[key] = true
			p := project{folder: filepath.Clean(folder)}
			s.ForProject(p.folder, func() {
				p.exists = s.IsFolder(p.folder)
				p.closed = p.exists && !s.CanEnter(p.folder)
			})
			projects = append(projects, p)
		}
	}
	return projects
}

func absolute(s *configscan.Scan, paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = s.ExpandTilde(path)
		if whole, err := filepath.Abs(resolved[i]); err == nil {
			resolved[i] = whole
		}
	}
	return resolved
}

// putDSHFirst moves up the rows of a DSH file that the user named.
func putDSHFirst(entries []spec.Entry) {
	if !slices.ContainsFunc(entries, func(e spec.Entry) bool { return e.Client == dsh.ID }) {
		return
	}
	rank := func(id health.Client) int {
		if id == dsh.ID {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(entries, func(a, b spec.Entry) int { return rank(a.Client) - rank(b.Client) })
}

// IDs lists every known client. The last, "config", owns files of unknown origin.
func IDs() []health.Client {
	ids := []health.Client{dsh.ID}
	for _, c := range declared() {
		ids = append(ids, c.id)
	}
	return append(ids, health.UnknownClient)
}
