// Package dsh reads DeepSeek Harness: it composes each profile's rows from bundles and
// patches as DSH does, and turns the MCP rows into entries.
package dsh

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/dsh/jsvalue"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const (
	patchName    = "cordis.patch.yml"
	manifestName = "package.json"
)

// DesktopProfile is the desktop app's profile. An entry from an agent preset has PresetPrefix and the preset's id for a profile.
const (
	DesktopProfile = "desktop"
	PresetPrefix   = "preset/"
)

// A Reader adds DSH's servers to one scan.
type Reader struct {
	*read.Scan
	client  *spec.Client
	scripts *jsvalue.Evaluator
	home    string
	node    func() string

	env       read.Env // DSH's own; see loadEnvironment
	inherited []string
	prepared  bool

	patches patchResults
}

// NewReader finds DSH's home, and reads nothing yet.
func NewReader(s *read.Scan, scripts *jsvalue.Evaluator, client *spec.Client) *Reader {
	r := &Reader{Scan: s, client: client, scripts: scripts, home: s.PathFrom("DSH_HOME", s.InHome(".dsh"))}
	// A guess at process.execPath, which is DSH's own Node or Electron.
	r.node = sync.OnceValue(func() string { return s.Env.OnPath(s.Executable("node")) })
	return r
}

// ReadAll reads every profile and agent preset.
func (r *Reader) ReadAll() {
	profiles := filepath.Join(r.home, "profiles")
	r.Searched(r.client.ID, filepath.Join(profiles, "*", patchName))
	for _, name := range r.List(profiles) {
		if folder := filepath.Join(profiles, name); name != "node_modules" && r.isProfile(folder) {
			r.readProfile(folder)
		}
	}
	presets := filepath.Join(r.home, ".agent-presets")
	for _, name := range r.List(presets) {
		file := r.openRows(filepath.Join(presets, name, "agent.cordis.yml"))
		r.mount(newRows(file.Root, file.Path), newMount(PresetPrefix+name, filepath.Dir(file.Path)))
	}
	r.reportMisses()
}

// ReadProfile reads one profile, given by name or as a folder.
func (r *Reader) ReadProfile(nameOrFolder string) {
	folder := filepath.Join(r.home, "profiles", nameOrFolder)
	if asFolder, err := filepath.Abs(r.ExpandTilde(nameOrFolder)); err == nil {
		isName := filepath.IsLocal(nameOrFolder) && nameOrFolder != "." && !strings.ContainsAny(nameOrFolder, `/\`)
		if !isName || !r.IsFolder(folder) && r.Exists(filepath.Join(asFolder, patchName)) {
			folder = asFolder
		}
	}
	r.Searched(r.client.ID, filepath.Join(folder, patchName))
	if !r.isProfile(folder) && !r.Exists(filepath.Join(folder, patchName)) {
		r.Report(health.Problem{File: folder, Unreadable: true, Reason: health.CauseNoProfile.With(nameOrFolder)})
		return
	}
	r.adoptHomeOf(folder)
	r.readProfile(folder)
	r.reportMisses()
}

// ReadFile reads one patch list or plain row list that the user named. A profile's own
// patch is laid over its bundles, as it may make no sense without them.
func (r *Reader) ReadFile(path string) {
	folder := filepath.Dir(path)
	file := r.openRows(path)
	r.noteCommentedOut(path)
	at := newMount("", folder)
	var tree rowTree
	switch {
	case filepath.Base(path) == patchName && r.isProfile(folder):
		r.adoptHomeOf(folder)
		at.profile, at.profileFolder = filepath.Base(folder), folder
		r.applyBundles(&tree, folder)
		r.apply(&tree, file.Root, path)
	case strings.Contains(filepath.Base(path), "patch") || hasInsert(file.Root):
		r.apply(&tree, file.Root, path)
	default:
		tree.rows = newRows(file.Root, path)
	}
	r.mount(tree.rows, at)
	r.reportMisses()
}

// NamesPatch reports whether a file is DSH's by its name alone.
func NamesPatch(path string) bool { return filepath.Base(path) == patchName }

// adoptHomeOf takes the home that a profile folder lies in, wherever DSH_HOME points.
func (r *Reader) adoptHomeOf(folder string) {
	if parent := filepath.Dir(folder); filepath.Base(parent) == "profiles" {
		r.home = filepath.Dir(parent)
	}
}

func (r *Reader) isProfile(folder string) bool { return r.Exists(filepath.Join(folder, manifestName)) }

func (r *Reader) readProfile(folder string) {
	own := r.openRows(filepath.Join(folder, patchName)) // first, to head the list of files read
	shared := r.openRows(filepath.Join(r.home, patchName))
	var tree rowTree
	r.applyBundles(&tree, folder)
	for _, file := range []read.File{own, shared} {
		r.apply(&tree, file.Root, file.Path)
	}
	r.noteCommentedOut(own.Path)
	at := newMount(filepath.Base(folder), folder)
	at.profileFolder = folder
	r.mount(tree.rows, at)
}

var manifestFormat = read.Format{Keep: document.Shape{"dsh": nil}, NeedsContent: true}

func (r *Reader) openManifest(path string) read.File {
	file := r.Open(path, &manifestFormat)
	if file.Err != nil {
		r.Report(health.Problem{File: path, Line: file.Err.Line, Reason: file.Err.Reason, Unreadable: true})
	}
	return file
}

func (r *Reader) applyBundles(tree *rowTree, folder string) {
	profile := r.openManifest(filepath.Join(folder, manifestName))
	for _, listed := range profile.Root.Get("dsh", "profile", "bundles").Items() {
		name := listed.Scalar()
		bundle := r.findPackage(folder, name)
		declared := bundle.Root.Get("dsh", "bundle", "patch")
		patches := declared.Scalars()
		if declared.Is(document.String) {
			patches = []string{declared.Text}
		}
		// The stock bundles live in DSH's installation, and mount no MCP server.
		if declared == nil && bundle.Err == nil && !strings.HasPrefix(name, "@deepseek-ai/") {
			r.Report(health.Problem{File: profile.Path, Line: listed.Line, Reason: health.CauseNoBundle.With(name)})
		}
		for _, patch := range patches {
			file := r.requireRows(read.Resolve(filepath.Dir(bundle.Path), patch))
			r.apply(tree, file.Root, file.Path)
		}
	}
}

// findPackage looks in node_modules of a folder and of each one above it.
func (r *Reader) findPackage(folder, name string) read.File {
	for {
		file := r.openManifest(filepath.Join(folder, "node_modules", name, manifestName))
		if file.Exists || folder == filepath.Dir(folder) {
			return file
		}
		folder = filepath.Dir(folder)
	}
}

// scope is what an expression sees at a mount.
func (r *Reader) scope(at mount) jsvalue.Scope {
	return jsvalue.Scope{
		Environ: r.env.Pairs(), GOOS: r.GOOS, Home: r.Home, Node: r.node(),
		DSHHome: r.home, Folder: at.folder, Profile: at.profileFolder, Cwd: at.cwd(),
	}
}

// cwd is DSH's working folder, if it is known: the desktop app runs it in the profile's.
func (at mount) cwd() string {
	if at.profile == DesktopProfile {
		return at.profileFolder
	}
	return ""
}

func (r *Reader) warn(file string, line int, cause health.Cause, subject string) {
	r.Report(health.Problem{File: file, Line: line, Reason: cause.With(cmp.Or(subject, "?"))})
}
