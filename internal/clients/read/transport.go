package read

import (
	"maps"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
)

// A Via is what a client does with an entry.
type Via uint8

// The ways.
const (
	ViaHTTPThenSSE Via = iota
	ViaHTTP
	ViaSSE
	ViaStdio
	ViaWebSocket
	viaRegistry // the client looks the launch up
	BadType
	NotAServer // a built-in, or an extension's settings
	NotLoaded  // a remote entry in a client that has only stdio
)

// route decides by the entry's type, or without one by its fields.
func (d *Draft) route() Via {
	if d.Node.Is(document.String) && strings.IndexAny(d.Name, "_/#$") == 0 { // JSON's stand-in for a comment
		return NotAServer
	}
	hasCommand, hasURL := d.HasValue(d.key(d.Dialect.Command, "command")), d.HasValue(d.urlKey())
	if hasURL && d.urlKey() == d.Dialect.HTTPURL {
		return ViaHTTP
	}
	typeKey := d.key(d.Dialect.TypeKey, "type")
	written := d.Node.Get(typeKey).Scalar()
	if d.Dialect.Untyped {
		written = ""
	}
	way, typed := d.Dialect.Types[written]
	if d.Dialect.Types == nil {
		way, typed = commonType(written, hasCommand, hasURL)
	}
	switch {
	case typed:
	case written != "" && d.Dialect.Types != nil:
		way = BadType
	case !hasCommand && !hasURL && slices.ContainsFunc(d.Dialect.NotServerKeys, d.Node.Has):
		way = NotAServer
	case hasURL && (!hasCommand || d.Dialect.URLFirst):
		way = d.Dialect.BareURL
	default:
		way = ViaStdio
	}
	if way.isRemote() && d.Dialect.BareURL == NotLoaded {
		return NotLoaded
	}
	if way == BadType {
		d.Refuse(health.CauseBadTransport.With(typeKey, d.Dialect.TypeNames()))
		if !hasURL {
			return ViaStdio
		}
	}
	return way
}

// commonType reads a type for a client whose own list is unknown. It gives way where
// the type contradicts the fields.
func commonType(written string, hasCommand, hasURL bool) (Via, bool) {
	switch strings.ToLower(written) {
	case "stdio", "local":
		return ViaStdio, hasCommand
	case "http", "remote", "streamable-http", "streamable_http", "streamablehttp":
		return ViaHTTPThenSSE, hasURL
	case "sse":
		return ViaSSE, hasURL
	case "ws", "websocket":
		return ViaWebSocket, true
	case "registry":
		return viaRegistry, !hasCommand && !hasURL
	}
	return ViaStdio, false
}

// TypeNames lists the types that the client takes, for a message.
func (s *Dialect) TypeNames() string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(s.Types)), func(name string) bool {
		return !s.Types[name].isRemote() && s.Types[name] != ViaStdio
	}), ", ")
}

func (r Via) isRemote() bool { return r == ViaHTTPThenSSE || r == ViaHTTP || r == ViaSSE }

// A Schema is what a client was seen to demand of values that mcptray itself could do without.
type Schema struct {
	Numbers, Booleans []string
	// NotNull has the keys that may be left out, but may neither be null nor hold one.
	NotNull []string
	// Positive has the keys in which zero does not mean "no limit".
	Positive []string
	// More, if set, refuses what these lists cannot express.
	More func(*Draft)
}

// checkSchema passes over the keys of the other transport, as the clients do.
func (d *Draft) checkSchema() {
	rules, foreign := d.Dialect.Schema, []string{"headers"}
	if d.Transport != health.Stdio {
		foreign = []string{"args", "env", "environment", "cwd"}
	}
	for _, field := range d.Node.Fields() {
		key, value := field.Key, field.Value
		if slices.Contains(foreign, key) {
			continue
		}
		if cause := rules.faultOf(key, value); cause != "" {
			d.Refuse(cause.With(key))
		}
	}
	if rules.More != nil {
		rules.More(d)
	}
}

func (s Schema) faultOf(key string, value *document.Node) health.Cause {
	switch {
	case slices.Contains(s.NotNull, key) && HoldsNull(value):
		return health.CauseNullValue
	case value.Is(document.Null):
		return ""
	case slices.Contains(s.Numbers, key) && !value.Is(document.Number),
		slices.Contains(s.Positive, key) && value.Is(document.Number) && value.Float() <= 0:
		return health.CauseWantNumber
	case slices.Contains(s.Booleans, key) && !value.Is(document.Bool):
		return health.CauseWantBoolean
	case slices.Contains(s.NotNull, key) && value.Is(document.List) && slices.Contains([]string{"env", "environment", "headers"}, key):
		return health.CauseWantMap
	}
	return ""
}

// HoldsNull reports whether a value is null, or has a member that is.
func HoldsNull(n *document.Node) bool {
	isNull := func(n *document.Node) bool { return n.Is(document.Null) }
	return isNull(n) || slices.ContainsFunc(n.Items(), isNull) ||
		slices.ContainsFunc(n.Fields(), func(field document.Field) bool { return isNull(field.Value) })
}
