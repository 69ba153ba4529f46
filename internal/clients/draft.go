package clients

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// longestTimeout caps a written timeout, which may be meant for slow tool calls or be
// in the wrong unit.
const longestTimeout = 10 * time.Minute

// A draft is a definition on its way to becoming an entry.
type draft struct {
	spec.Entry
	reading  *reading
	spelling *spelling
	from     *layer
	node     *document.Node
	// folder is the open project, as far as it is known.
	folder string
	// childEnv becomes Inherited.
	childEnv configscan.Env
	// invalid marks an entry that its client's schema refuses, even if it reads well here.
	invalid bool
	// dropped marks an entry that its client passes over in silence.
	dropped bool
}

// build reads a definition's fields. Some definitions turn out not to be servers.
func (r *reading) build(def definition) (_ spec.Entry, isServer bool) {
	c := r.client
	d := draft{
		reading: r, spelling: &c.spelling, from: def.from, node: def.node,
		folder: cmp.Or(def.project, r.workspace), childEnv: r.childEnv,
		Entry: spec.Entry{
			Name: def.name, Client: c.id, Profile: def.from.profile, Project: def.project, Scope: def.scope,
			Source: def.from.path, Line: def.line, Graphical: c.graphical, Traits: c.traits,
			Standing: def.state, Reason: def.reason,
		},
	}
	d.DefaultCwd = d.folder
	if c.spelling.reshape != nil {
		d.node = c.spelling.reshape(d.node)
	}
	c.prepare.run(&d)
	def.prepare.run(&d)
	if d.isSwitchedOff() {
		d.Settle(spec.SwitchedOff, disabled)
	}
	way := d.route()
	if way == notAServer {
		return spec.Entry{}, false
	}
	d.readLaunch(way)
	d.checkSchema()
	d.readTimeout()
	d.Tools = toolFilter(d.Client, d.node)
	d.readApp()
	if c.adjust != nil {
		c.adjust(&d)
	}
	def.finish.run(&d)
	if d.invalid && c.oneSpoilsAll {
		d.spoilFile(health.Reason{Cause: health.CauseSpoilsFile, Subject: d.Name, Text: c.id.Title()})
	}
	d.noteIgnoredKeys()
	d.Inherited, d.ClientEnv = d.childEnv.Pairs(), d.reading.ownEnv.Pairs()
	if d.URL != "" {
		d.Route = d.connection()
	}
	return d.Entry, !d.dropped
}

func (d *draft) refuse(reason health.Reason) {
	d.invalid = true
	d.Settle(spec.Refused, reason)
}

func (d *draft) skip(cause health.Cause, subject string) {
	d.Settle(spec.Unknowable, health.Reason{Cause: cause, Subject: subject})
}

// spoilFile notes that the client gives up on the whole file over this entry.
func (d *draft) spoilFile(reason health.Reason) {
	problem := health.Problem{File: d.Source, Line: d.Line, Reason: reason}
	if d.Scope == spec.Project {
		problem.Project = d.Project
	}
	d.reading.Refuse(configscan.Refusal{Client: d.Client, Problem: problem, StopsClient: d.reading.client.strictness.Stops})
}

func (d *draft) isSwitchedOff() bool {
	return d.spelling.offSwitch&disabledTrue != 0 && d.node.Get("disabled").IsTrue() ||
		d.spelling.offSwitch&enabledFalse != 0 && d.node.Get("enabled").IsFalse()
}

// key picks the first of the names that the entry has.
func (d *draft) key(names []string, usual string) string {
	if at := slices.IndexFunc(names, d.node.Has); at >= 0 {
		return names[at]
	}
	if len(names) > 0 {
		return names[0]
	}
	return usual
}

func (d *draft) urlKey() string {
	if key := d.spelling.httpURL; key != "" && d.node.Has(key) {
		return key
	}
	return d.key(d.spelling.url, "url")
}

// hasValue passes over the empty strings that templates leave behind.
func (d *draft) hasValue(key string) bool {
	value := d.node.Get(key)
	return !value.Is(document.Null) && (!value.Is(document.String) || value.Text != "")
}

func (d *draft) readLaunch(way route) {
	switch way {
	case viaRegistry:
		d.Transport = health.Stdio
		d.skip(health.CauseClientValue, "registry")
	case viaStdio:
		d.readCommand()
	case viaWebSocket:
		d.skip(health.CauseNoTransport, "WebSocket")
		d.readURL(way)
	case notLoaded:
		d.Settle(spec.Refused, health.Reason{Cause: health.CauseStdioOnly, Subject: d.Client.Title()})
		d.readURL(way)
	default:
		d.readURL(way)
	}
	if d.Command == "" && d.URL == "" && way != viaRegistry {
		d.Settle(spec.Refused, cmp.Or(d.Slip, health.Reason{Cause: health.CauseNoCommand}))
		d.invalid = true
	}
}

func (d *draft) readCommand() {
	d.Transport = health.Stdio
	key := d.key(d.spelling.command, "command")
	if form := d.spelling.commandList; form == required || form == optional && d.node.Get(key).Is(document.List) {
		if words := d.list(key, inCommand); len(words) > 0 {
			d.Command, d.Args = words[0], words[1:]
		}
	} else {
		d.Command = d.text(d.node.Get(key), key, inCommand)
	}
	if d.spelling.commandList != required {
		d.Args = append(d.Args, d.list("args", inCommand)...)
	}
	if !d.spelling.ignoresCwd {
		d.Cwd = d.text(d.node.Get("cwd"), "cwd", inCwd)
	}
	if d.spelling.envFile && d.hasValue("envFile") {
		d.readEnvFile()
	}
	for name, value := range d.pairs(d.key(d.spelling.env, "env"), inEnv) {
		d.setEnv(name, value)
	}
}

func (d *draft) readEnvFile() {
	path := d.reading.ExpandTilde(d.text(d.node.Get("envFile"), "envFile", inCwd))
	if !filepath.IsAbs(path) && d.folder == "" {
		d.skip(health.CauseNeedsFolder, "")
		return
	}
	file := d.reading.Open(configscan.Resolve(d.folder, path), &dotenvFormat)
	if file.Root == nil {
		d.Settle(spec.Refused, health.Reason{Cause: health.CauseNamedFile, Subject: "envFile"})
	}
	for _, field := range file.Root.Fields() {
		d.setEnv(field.Key, field.Value.Text)
	}
}

func (d *draft) readURL(way route) {
	d.Transport = health.HTTP
	if way == viaSSE {
		d.Transport = health.SSE
	}
	d.Traits.NoSSEFallback = way == viaHTTP && d.Client != health.UnknownClient
	d.URL = d.text(d.node.Get(d.urlKey()), d.urlKey(), inURL)
	if key := d.key(d.spelling.headers, "headers"); d.node.Has(key) {
		d.Headers = maps.Collect(d.pairs(key, inHeaders))
	}
	scheme, _, _ := strings.Cut(strings.ToLower(d.URL), "://")
	if slices.Contains([]string{"ws", "wss", "unix", "pipe"}, scheme) {
		d.skip(health.CauseNoTransport, scheme+"://")
	}
}

func (d *draft) readTimeout() {
	for _, written := range d.spelling.timeouts {
		if d.Timeout = duration(d.node.Get(written.key).Float(), written.unit); d.Timeout > 0 {
			return
		}
	}
}

func duration(amount float64, unit time.Duration) time.Duration {
	if amount > 0 {
		return time.Duration(min(amount*float64(unit), float64(longestTimeout)))
	}
	return 0
}

func (d *draft) setEnv(name, value string) {
	if d.Env == nil {
		d.Env = map[string]string{}
	}
	d.Env[name] = value
}

// setHeader replaces a header of that name in any case.
func (d *draft) setHeader(name, value string) {
	if d.Headers == nil {
		d.Headers = map[string]string{}
	}
	maps.DeleteFunc(d.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
	d.Headers[name] = value
}

// text reads a scalar and fills in its variables. Numbers and booleans become text, if the client takes them.
func (d *draft) text(n *document.Node, key string, in field) string {
	switch {
	case n.Is(document.String):
		return d.substitute(n.Text, in)
	case n.IsScalar() && d.spelling.textOnly&in == 0 && !d.reading.client.oneSpoilsAll:
	case !n.Is(document.Null):
		d.refuse(health.Reason{Cause: health.CauseWantText, Subject: key})
	}
	return n.Scalar()
}

func (d *draft) list(key string, in field) []string {
	n := d.node.Get(key)
	if !n.Is(document.List) && !n.Is(document.Null) {
		d.refuse(health.Reason{Cause: health.CauseWantList, Subject: key})
	}
	var texts []string
	for _, item := range n.Items() {
		if text := d.text(item, key, in); item.IsScalar() {
			texts = append(texts, text)
		}
	}
	return texts
}

// pairs yields the members of a map of scalars, less the nulls.
func (d *draft) pairs(key string, in field) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		n := d.node.Get(key)
		if n.IsScalar() || len(n.Items()) > 0 {
			d.refuse(health.Reason{Cause: health.CauseWantMap, Subject: key})
		}
		for _, member := range n.Fields() {
			text := d.text(member.Value, key+"."+member.Key, in)
			if member.Value.IsScalar() && !yield(member.Key, text) {
				return
			}
		}
	}
}
