package read

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// longestTimeout caps a written timeout, which may be meant for slow tool calls or be
// in the wrong unit.
const longestTimeout = 10 * time.Minute

// A Draft is a definition on its way to becoming an entry.
type Draft struct {
	spec.Entry
	Reader  *Reader
	Dialect *Dialect
	From    *Layer
	Node    *document.Node
	// Folder is the open project, as far as it is known.
	Folder string
	// ChildEnv becomes Inherited.
	ChildEnv Env
	// Invalid marks an entry that its client's schema refuses, even if it reads well here.
	Invalid bool
}

// Build reads a definition's fields. Some definitions turn out not to be servers.
func (r *Reader) Build(def Definition) (_ spec.Entry, isServer bool) {
	c := r.Client
	d := Draft{
		Reader: r, Dialect: &c.Dialect, From: def.From, Node: def.Node,
		Folder: cmp.Or(def.project, r.workspace), ChildEnv: r.ChildEnv,
		Entry: spec.Entry{
			Name: def.Name, Client: c.ID, Owner: &c.Client, Profile: def.From.Profile, Project: def.project, Scope: def.Scope,
			Source: def.From.Path, Line: def.Line, Graphical: c.Graphical, Traits: c.Traits,
			Standing: def.Standing, Reason: def.Reason,
		},
	}
	d.DefaultCwd = d.Folder
	if c.Dialect.Reshape != nil {
		d.Node = c.Dialect.Reshape(d.Node)
	}
	c.Prepare.run(&d)
	def.Prepare.run(&d)
	if d.IsSwitchedOff() {
		d.Settle(spec.SwitchedOff, Disabled)
	}
	way := d.route()
	if way == NotAServer {
		return spec.Entry{}, false
	}
	d.readLaunch(way)
	d.checkSchema()
	d.skipOtherTransports(way)
	d.readTimeout()
	d.readToolFilter()
	d.readApp()
	if c.Adjust != nil {
		c.Adjust(&d)
	}
	def.Finish.run(&d)
	if d.Invalid && c.DropsFileOverEntry {
		d.dropFile(health.CauseSpoilsFile.With(d.Name, c.Title))
	}
	d.noteIgnoredKeys()
	d.Inherited, d.ClientEnv = d.ChildEnv.Pairs(), d.Reader.OwnEnv.Pairs()
	if d.URL != "" {
		d.Route = d.connection()
	}
	return d.Entry, true
}

// Refuse marks an entry that breaks its client's schema.
func (d *Draft) Refuse(reason health.Reason) {
	d.Invalid = true
	d.Settle(spec.Refused, reason)
}

// Skip marks an entry that only its client can launch.
func (d *Draft) Skip(cause health.Cause, subject string) {
	d.Settle(spec.Unknowable, cause.With(subject))
}

// dropFile notes that the client gives up on the whole file over this entry.
func (d *Draft) dropFile(reason health.Reason) {
	problem := health.Problem{File: d.Source, Line: d.Line, Reason: reason}
	if d.Scope == spec.Project {
		problem.Project = d.Project
	}
	d.Reader.Refuse(Refusal{Client: d.Client, Problem: problem, StopsClient: d.Reader.Client.Strictness.Stops})
}

// IsSwitchedOff reports whether one of the dialect's off switches is set.
func (d *Draft) IsSwitchedOff() bool {
	return d.Dialect.OffSwitch&DisabledTrue != 0 && d.Node.Get("disabled").IsTrue() ||
		d.Dialect.OffSwitch&EnabledFalse != 0 && d.Node.Get("enabled").IsFalse()
}

// key picks the first of the names that the entry has.
func (d *Draft) key(names []string, usual string) string {
	if at := slices.IndexFunc(names, d.Node.Has); at >= 0 {
		return names[at]
	}
	if len(names) > 0 {
		return names[0]
	}
	return usual
}

func (d *Draft) urlKey() string {
	if key := d.Dialect.HTTPURL; key != "" && d.Node.Has(key) {
		return key
	}
	return d.key(d.Dialect.URL, "url")
}

// HasValue passes over the empty strings that templates leave behind.
func (d *Draft) HasValue(key string) bool {
	value := d.Node.Get(key)
	return !value.Is(document.Null) && (!value.Is(document.String) || value.Text != "")
}

func (d *Draft) readLaunch(way Via) {
	switch way {
	case viaRegistry:
		d.Transport = health.Stdio
		d.Skip(health.CauseClientValue, "registry")
	case ViaStdio:
		d.readCommand()
	case NotLoaded:
		d.Settle(spec.Refused, health.CauseStdioOnly.With(d.Client.Title()))
		d.readURL(way)
	default:
		d.readURL(way)
	}
	if d.Command == "" && d.URL == "" && way != viaRegistry {
		d.Settle(spec.Refused, cmp.Or(d.Mistake, health.Reason{Cause: health.CauseNoCommand}))
		d.Invalid = true
	}
}

func (d *Draft) readCommand() {
	d.Transport = health.Stdio
	key := d.key(d.Dialect.Command, "command")
	if form := d.Dialect.CommandList; form == ListRequired || form == ListOptional && d.Node.Get(key).Is(document.List) {
		if words := d.list(key, InCommand); len(words) > 0 {
			d.Command, d.Args = words[0], words[1:]
		}
	} else {
		d.Command = d.text(d.Node.Get(key), key, InCommand)
	}
	if d.Dialect.CommandList != ListRequired {
		d.Args = append(d.Args, d.list("args", InCommand)...)
	}
	if !d.Dialect.IgnoresCwd {
		d.Cwd = d.text(d.Node.Get("cwd"), "cwd", InCwd)
	}
	if d.Dialect.EnvFile && d.HasValue("envFile") {
		d.readEnvFile()
	}
	for name, value := range d.Pairs(d.key(d.Dialect.Env, "env"), InEnv) {
		d.SetEnv(name, value)
	}
}

func (d *Draft) readEnvFile() {
	path := d.Reader.ExpandTilde(d.text(d.Node.Get("envFile"), "envFile", InCwd))
	if !filepath.IsAbs(path) && d.Folder == "" {
		d.Skip(health.CauseNeedsFolder, "")
		return
	}
	file := d.Reader.Open(Resolve(d.Folder, path), Dotenv)
	if file.Root == nil {
		d.Settle(spec.Refused, health.CauseNamedFile.With("envFile"))
	}
	for _, field := range file.Root.Fields() {
		d.SetEnv(field.Key, field.Value.Text)
	}
}

func (d *Draft) readURL(way Via) {
	d.Transport = health.HTTP
	if way == ViaSSE {
		d.Transport = health.SSE
	}
	d.Traits.NoSSEFallback = way == ViaHTTP && d.Client != health.UnknownClient
	d.URL = d.text(d.Node.Get(d.urlKey()), d.urlKey(), InURL)
	if key := d.key(d.Dialect.Headers, "headers"); d.Node.Has(key) {
		d.Headers = maps.Collect(d.Pairs(key, InHeaders))
	}
}

// skipOtherTransports comes after the checks: an invalid entry is lost whatever its transport.
func (d *Draft) skipOtherTransports(way Via) {
	if way == ViaWebSocket {
		d.Skip(health.CauseNoTransport, "WebSocket")
	}
	scheme, _, _ := strings.Cut(strings.ToLower(d.URL), "://")
	if slices.Contains([]string{"ws", "wss", "unix", "pipe"}, scheme) {
		d.Skip(health.CauseNoTransport, scheme+"://")
	}
}

func (d *Draft) readTimeout() {
	for _, key := range slices.Backward(d.Dialect.Timeouts) { // the first wins
		if written := Duration(d.Node.Get(key.Key).Float(), key.Unit); written > 0 || d.Timeout == 0 {
			d.Timeout, d.TimeoutKey = written, key
		}
	}
}

// Duration is a written timeout, within bounds.
func Duration(amount float64, unit time.Duration) time.Duration {
	if amount > 0 {
		return time.Duration(min(amount*float64(unit), float64(longestTimeout)))
	}
	return 0
}

// SetEnv sets one of the entry's own variables.
func (d *Draft) SetEnv(name, value string) {
	if d.Env == nil {
		d.Env = map[string]string{}
	}
	d.Env[name] = value
}

// SetHeader replaces a header of that name in any case.
func (d *Draft) SetHeader(name, value string) {
	if d.Headers == nil {
		d.Headers = map[string]string{}
	}
	maps.DeleteFunc(d.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
	d.Headers[name] = value
}

// text reads a scalar and fills in its variables. Numbers and booleans become text, if the client takes them.
func (d *Draft) text(n *document.Node, key string, in Part) string {
	switch {
	case n.Is(document.String):
		return d.Substitute(n.Text, in)
	case n.IsScalar() && !d.checksTypes(in):
	case n.Is(document.Number):
		d.Refuse(health.CauseWantText.With(key))
		d.Mistake = health.CauseBareNumber.With(key)
	case !n.Is(document.Null):
		d.Refuse(health.CauseWantText.With(key))
	}
	return n.Scalar()
}

func (d *Draft) list(key string, in Part) []string {
	n := d.Node.Get(key)
	if !n.Is(document.List) && !n.Is(document.Null) {
		d.Refuse(health.CauseWantList.With(key))
	}
	var texts []string
	for _, item := range n.Items() {
		if text := d.text(item, key, in); item.IsScalar() {
			texts = append(texts, text)
		}
	}
	return texts
}

// checksTypes reports that the client refuses a value of another type there, rather than convert it.
func (d *Draft) checksTypes(in Part) bool {
	return d.Dialect.TextOnly&in != 0 || d.Reader.Client.DropsFileOverEntry
}

// Pairs yields the members of a map of scalars, less the nulls.
func (d *Draft) Pairs(key string, in Part) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		n := d.Node.Get(key)
		if n.IsScalar() || len(n.Items()) > 0 || n.Is(document.List) && d.Reader.Client.DropsFileOverEntry {
			d.Refuse(health.CauseWantMap.With(key))
		}
		for _, member := range n.Fields() {
			text := d.text(member.Value, key+"."+member.Key, in)
			if member.Value.IsScalar() && !yield(member.Key, text) {
				return
			}
		}
	}
}

func (d *Draft) readToolFilter() {
	if only := d.at(d.Dialect.OnlyTools); only.Is(document.List) && !slices.Contains(only.Scalars(), "*") {
		d.Tools.Only = []string{}
		for _, written := range only.Scalars() {
			name, _, _ := strings.Cut(written, "(") // Gemini CLI also takes name(arguments)
			d.Tools.Only = append(d.Tools.Only, name)
		}
	}
	d.Tools.Except = d.at(d.Dialect.ExceptTools).Scalars()
}

func (d *Draft) at(path string) *document.Node {
	if path == "" {
		return nil
	}
	return d.Node.Get(strings.Split(path, ".")...)
}
