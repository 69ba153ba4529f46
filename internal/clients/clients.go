// Package clients finds each AI client's config and reads it into entries. Each client is one declaration, a read.Client,
// in a file named for it. This file lists them.
package clients

import (
	"maps"
	"path/filepath"
	"slices"

	"mcptray/internal/clients/dsh"
	"mcptray/internal/clients/dsh/jsvalue"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// all lists the clients in the order of the inventory. The last owns files of unknown origin.
var all []*read.Client

// The list is made here, not in its declaration, since some clients' rules look at it.
func init() {
	all = []*read.Client{
		&deepSeekHarness, &claudeDesktop, &claudeCode, &cursor, &vscode, &windsurf, &codex, &gemini, &zed,
		&cline, &roo, &openCode, &goose, &copilot, &kiro, &lmStudio,
		&qwen, &antigravity, &junie, &trae, &kimi, &warp, &amp, &kilo, &crush, &continueDev, &unknownClient,
	}
	for _, c := range all {
		health.RegisterClient(c.ID, c.Title)
		if c.Format != nil {
			maps.Copy(namedFormat.Keep, c.Format.Keep)
		}
	}
}

// All gives what every client declares about itself, in the order of the inventory.
func All() []*spec.Client {
	list := make([]*spec.Client, len(all))
	for i, c := range all {
		list[i] = &c.Client
	}
	return list
}

// Declarations is All with the rules for reading, from which the reference is generated.
func Declarations() []*read.Client { return all }

// Find gives what a client declares about itself, or nil if no client has the id.
func Find(id health.Client) *spec.Client {
	if at := slices.IndexFunc(all, func(c *read.Client) bool { return c.ID == id }); at >= 0 {
		return &all[at].Client
	}
	return nil
}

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
	// Running are more such folders, each for the client that runs there.
	Running []spec.ClientFolder
}

func (o Options) wants(id health.Client) bool {
	return len(o.Clients) == 0 || slices.Contains(o.Clients, id)
}

// A Loader reads configs again and again. It parses only what has changed, and keeps the
// last good servers of a file that breaks. The zero value is ready; it is not concurrent.
type Loader struct {
	files   read.Cache
	scripts jsvalue.Evaluator
}

// Load reads every config that the options select.
func (l *Loader) Load(options Options) spec.Inventory {
	defer l.scripts.EndPass()
	s := l.files.Begin(read.Machine{
		Home: options.Home, GOOS: options.GOOS, SystemRoot: options.SystemRoot,
		Env: read.NewEnv(options.Environ, options.GOOS),
	})
	if len(options.Only) > 0 {
		l.readNamed(s, options.Only)
	} else {
		l.discover(s, options)
		l.readNamed(s, options.Extra)
	}
	inventory := s.Finish()
	// The rows of a DSH file that the user named move up too.
	rank := map[health.Client]int{DSH: -1}
	slices.SortStableFunc(inventory.Entries, func(a, b spec.Entry) int { return rank[a.Client] - rank[b.Client] })
	return inventory
}

func (l *Loader) discover(s *read.Scan, options Options) {
	if options.Profile != "" {
		l.dshReader(s).ReadProfile(options.Profile)
	} else if options.wants(DSH) {
		l.dshReader(s).ReadAll()
	}
	wanted := slices.DeleteFunc(slices.Clone(all), func(c *read.Client) bool { return c.UserFiles == nil || !options.wants(c.ID) })
	s.Discover(wanted, absolute(s, options.Projects), options.Running)
}

func (l *Loader) dshReader(s *read.Scan) *dsh.Reader {
	return dsh.NewReader(s, &l.scripts, &deepSeekHarness.Client)
}

func absolute(s *read.Scan, paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = s.ExpandTilde(path)
		if whole, err := filepath.Abs(resolved[i]); err == nil {
			resolved[i] = whole
		}
	}
	return resolved
}
