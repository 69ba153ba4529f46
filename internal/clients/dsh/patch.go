package dsh

import (
	"cmp"
	"slices"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
)

// The plugins that mcptray understands.
const (
	mcpPlugin     = "@deepseek-ai/dsh-mcp-client"
	presetPlugin  = "@deepseek-ai/dsh-agent-preset"
	groupPlugin   = "cordis:group"
	includePlugin = "cordis:include"
)

// A row is one plugin instance, as patched so far.
type row struct {
	id, plugin string
	isGroup    bool // has group: true, which lets patches reach its children
	config     *document.Node
	children   []*row // the rows in a list-valued config, and those inserted later
	place      place  // of whatever last set config
	disabled   *document.Node
	disabledAt place
}

type place struct {
	file string
	line int
}

func newRows(list *document.Node, file string) []*row {
	var rows []*row
	for _, item := range list.Items() {
		if item.Is(document.Map) {
			next := &row{id: item.Get("id").Scalar(), plugin: item.Get("name").Scalar(), place: place{file, item.Line}}
			next.override(item, file)
			rows = append(rows, next)
		}
	}
	return rows
}

// override replaces each key that the patch has, whole.
func (w *row) override(patch *document.Node, file string) {
	for _, field := range patch.Fields() {
		switch field.Key {
		case "config":
			w.config, w.children, w.place = field.Value, newRows(field.Value, file), place{file, patch.Line}
		case "disabled":
			w.disabled, w.disabledAt = field.Value, place{file, field.Line}
		case "group":
			w.isGroup = isTruthy(field.Value)
		}
	}
}

func (w *row) serverName() string { return w.config.Get("serverName").Scalar() }

// label is what a user would call the row.
func (w *row) label() string { return cmp.Or(w.serverName(), w.id, "?") }

func (w *row) holdsServer() bool {
	return w.plugin == mcpPlugin || slices.ContainsFunc(w.children, (*row).holdsServer)
}

// isTruthy follows JavaScript, so the strings "no" and "false" are true.
func isTruthy(n *document.Node) bool {
	switch {
	case n.Is(document.Null), n.IsFalse():
		return false
	case n.Is(document.Number):
		return n.Float() != 0
	case n.Is(document.String):
		return n.Text != ""
	}
	return true
}

// A rowTree is a row list with the ids that patches can see.
type rowTree struct {
	rows        []*row
	byID        map[string]*row
	serverNames map[string]bool
}

func (t *rowTree) index(rows []*row) {
	if t.byID == nil {
		t.byID, t.serverNames = map[string]*row{}, map[string]bool{}
	}
	for _, next := range rows {
		if next.id != "" {
			t.byID[next.id] = next
		}
		if name := next.serverName(); name != "" {
			t.serverNames[name] = true
		}
		if next.isGroup {
			t.index(next.children)
		}
	}
}

func hasInsert(patches *document.Node) bool {
	return slices.ContainsFunc(patches.Items(), func(patch *document.Node) bool { return patch.Has("insert") })
}

// apply runs a patch list. DSH drops a patch that misses with a line in its log. Most
// aim at stock rows that mcptray does not see, so only those about servers are reported.
func (r *Reader) apply(tree *rowTree, patches *document.Node, file string) {
	for _, patch := range patches.Items() {
		var miss health.Reason
		if patch.Has("insert") {
			miss = tree.insert(patch, file)
		} else {
			miss = tree.override(patch, file)
		}
		r.patches.record(patch, file, miss)
	}
}

func (t *rowTree) insert(patch *document.Node, file string) health.Reason {
	if !patch.Get("insert").Is(document.List) {
		return health.CauseWantList.With("insert")
	}
	rows := newRows(patch.Get("insert"), file)
	id := patch.Get("id").Scalar()
	switch group := t.byID[id]; {
	case id == "":
		t.rows = append(t.rows, rows...)
	case group != nil && group.isGroup:
		group.children = append(group.children, rows...)
	case slices.ContainsFunc(rows, (*row).holdsServer):
		return health.CauseNoGroup.With(id)
	default:
		return health.Reason{}
	}
	t.index(rows)
	return health.Reason{}
}

func (t *rowTree) override(patch *document.Node, file string) health.Reason {
	id, guard := patch.Get("id").Scalar(), patch.Get("name").Scalar()
	target := t.byID[id]
	if target != nil && (guard == "" || guard == target.plugin) {
		target.override(patch, file)
		return health.Reason{}
	}
	written := &row{id: id, plugin: guard}
	written.override(patch, file)
	switch {
	case target != nil && (target.holdsServer() || written.holdsServer()):
		return health.CauseNameMismatch.With(id)
	case target != nil:
	case written.config != nil && (written.holdsServer() || written.serverName() != ""):
		return health.CauseNoInsert.With(cmp.Or(id, written.label()))
	case t.serverNames[id] || written.holdsServer():
		return health.CausePatchMissed.With(id)
	}
	return health.Reason{}
}

// A patchResults collects the patches that missed. The home's patch list runs for every
// profile, and a patch that serves one of them is no mistake.
type patchResults struct {
	misses  []miss
	applied map[*document.Node]bool
}

type miss struct {
	patch   *document.Node
	problem health.Problem
}

func (l *patchResults) record(patch *document.Node, file string, reason health.Reason) {
	if !reason.IsZero() {
		l.misses = append(l.misses, miss{patch, health.Problem{File: file, Line: patch.Line, Reason: reason}})
		return
	}
	if l.applied == nil {
		l.applied = map[*document.Node]bool{}
	}
	l.applied[patch] = true
}

func (r *Reader) reportMisses() {
	for _, missed := range r.patches.misses {
		if !r.patches.applied[missed.patch] {
			r.Report(missed.problem)
		}
	}
}
