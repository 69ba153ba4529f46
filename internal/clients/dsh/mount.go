package dsh

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// Limits on one profile. A few files that each include the next twice would otherwise
// multiply without end.
const (
	maxIncludeDepth = 16
	maxIncludes     = 500
)

// A mount is the setting in which a row list runs.
type mount struct {
	profile       string // as in entry ids
	profileFolder string
	folder        string   // baseUrl
	includes      []string // the files that lead here
	inherited     status   // of the nearest ancestor that is not simply on
	names         map[string]bool
	usage         *usage
}

// usage counts against the limits of a profile.
type usage struct{ includes, servers int }

// A status is a standing other than Loaded, with its reason. The zero value is none.
type status struct {
	state  spec.Standing
	reason health.Reason
}

func newMount(profile, folder string) mount {
	return mount{profile: profile, folder: folder, names: map[string]bool{}, usage: new(usage)}
}

func (r *Reader) mount(rows []*row, at mount) {
	if len(rows) > 0 {
		r.loadEnvironment()
	}
	for _, next := range r.withoutDuplicates(rows) {
		switch {
		case next.plugin == mcpPlugin:
			r.addServer(next, at)
		case next.plugin == includePlugin:
			r.include(next, r.enter(next, at))
		case next.plugin == presetPlugin:
			r.mountPreset(next, at)
		case next.plugin == groupPlugin || next.isGroup:
			r.mount(next.children, r.enter(next, at))
		}
	}
}

// withoutDuplicates keeps the last of siblings with one id, as later versions of DSH do.
// Earlier ones refuse to start.
func (r *Reader) withoutDuplicates(rows []*row) []*row {
	last := make(map[string]*row, len(rows))
	for _, next := range rows {
		if next.id != "" && last[next.id] != nil {
			r.warn(next.place.file, next.place.line, health.CauseDuplicateID, next.id)
		}
		last[next.id] = next
	}
	return slices.DeleteFunc(slices.Clone(rows), func(w *row) bool { return w.id != "" && last[w.id] != w })
}

// enter applies a row's off switch. Being off is certain, so it outranks a doubt above.
func (r *Reader) enter(w *row, at mount) mount {
	if at.inherited.state == spec.SwitchedOff {
		return at
	}
	off := status{spec.SwitchedOff, health.Reason{Cause: health.CauseDisabled}}
	switch {
	case w.disabled.Is(document.Script):
		result := r.scripts.Eval(w.disabled.Text, r.scope(at))
		if failed := scriptVerdict(result); failed.state != "" {
			at.inherited = cmp.Or(at.inherited, failed)
		} else if result.Truthy {
			at.inherited = off
		}
	case isTruthy(w.disabled):
		if slices.Contains([]string{"no", "n", "off", "false", "0"}, strings.ToLower(w.disabled.Scalar())) {
			off.reason = health.CauseDisabledText.With(w.label())
			r.warn(w.disabledAt.file, w.disabledAt.line, health.CauseDisabledText, w.label())
		}
		at.inherited = off
	}
	return at
}

// mountPreset gives an agent preset its own server names, as DSH does.
func (r *Reader) mountPreset(w *row, at mount) {
	at = r.enter(w, at)
	at.profile = strings.TrimPrefix(at.profile+"/"+cmp.Or(w.config.Get("id").Scalar(), w.id), "/")
	at.names = map[string]bool{}
	r.mount(newRows(w.config.Get("plugins"), w.place.file), at)
}

func (r *Reader) include(w *row, at mount) {
	if at.inherited.state == spec.SwitchedOff {
		return
	}
	path, ok := includePath(w.config.Get("path").Scalar(), at.folder)
	if !ok {
		r.warn(w.place.file, w.place.line, health.CauseBadInclude, w.id)
		return
	}
	at.usage.includes++
	if slices.Contains(at.includes, r.PathKey(path)) || len(at.includes) >= maxIncludeDepth || at.usage.includes > maxIncludes {
		r.warn(w.place.file, w.place.line, health.CauseIncludeCycle, w.id)
		return
	}
	var tree rowTree
	if initial := w.config.Get("initial"); initial != nil && !r.Exists(path) { // DSH writes the file from it
		tree.rows = newRows(initial, w.place.file)
	} else {
		tree.rows = newRows(r.requireRows(path).Root, path)
	}
	tree.index(tree.rows)
	r.apply(&tree, w.config.Get("patches"), w.place.file)
	at.folder, at.includes = filepath.Dir(path), append(slices.Clip(at.includes), r.PathKey(path))
	r.mount(tree.rows, at)
}

// includePath resolves config.path, which is a URL relative to baseUrl.
func includePath(reference, folder string) (string, bool) {
	base := read.FileURL(folder)
	base.Path += "/"
	address, err := base.Parse(strings.ReplaceAll(reference, `\`, "/"))
	if err != nil {
		return "", false
	}
	path, ok := read.FilePath(address)
	return filepath.Clean(path), ok && slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path))
}
