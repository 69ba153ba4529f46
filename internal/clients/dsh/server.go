package dsh

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/dsh/jsvalue"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

var serverNamePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9_-]{1,32}$`) })

// A server is an MCP row on its way to becoming an entry.
type server struct {
	spec.Entry
	reader *Reader
	at     mount
	// unset holds, for a key whose expression gave nothing, the variable that it lacked.
	unset map[string]string
}

func (r *Reader) addServer(w *row, at mount) {
	// Past the limit the scan refuses the file, so nothing more is worth evaluating.
	if at.usage.servers++; at.usage.servers > read.MaxServers {
		at.inherited = status{spec.SwitchedOff, health.CauseTooManyServers.With(read.MaxServers)}
	}
	s := server{reader: r, at: r.enter(w, at), unset: map[string]string{}, Entry: spec.Entry{
		Client: r.client.ID, Owner: r.client, Profile: at.profile, Source: w.place.file, Line: w.place.line,
		Inherited: r.inherited, ClientEnv: r.env.Pairs(), Route: r.route(), Traits: r.client.Traits, DefaultCwd: at.cwd(),
	}}
	// A row may name the desktop app's own executable as its Node, which without this variable opens the app.
	if at.profile == DesktopProfile || strings.HasPrefix(at.profile, PresetPrefix) {
		s.Inherited = append(slices.Clip(r.inherited), "ELECTRON_RUN_AS_NODE=1")
	}
	s.settle(s.at.inherited)
	config := s.evaluate(w.config, "")
	s.Name = cmp.Or(config.Get("serverName").Scalar(), w.id, "?")
	s.readConfig(config)
	if s.Standing == spec.Loaded || s.Standing == spec.Unknowable {
		if at.names[s.Name] {
			s.refuse(health.CauseDuplicateName.With(s.Name))
		}
		at.names[s.Name] = s.at.inherited.state == ""
	}
	r.Add(s.Entry)
}

func (s *server) settle(v status) { s.Settle(v.state, v.reason) }

func (s *server) refuse(reason health.Reason) { s.Settle(spec.Refused, reason) }

func scriptVerdict(result jsvalue.Result) status {
	switch result.Outcome {
	case jsvalue.Threw:
		return status{spec.Refused, health.CauseScriptThrew.With(result.Detail)}
	case jsvalue.Unknown:
		return status{spec.Unknowable, health.CauseScriptUnknown.With(result.Detail)}
	case jsvalue.Runaway:
		return status{spec.Unknowable, health.Reason{Cause: health.CauseScriptRunaway}}
	case jsvalue.Unavailable:
		return status{spec.Unknowable, health.Reason{Cause: health.CauseNoEvaluator, Quote: result.Detail}}
	default:
		return status{}
	}
}

// evaluate replaces each expression by its value, or by nil where there is none.
func (s *server) evaluate(n *document.Node, key string) *document.Node {
	switch {
	case n.Is(document.Script):
		return s.run(n.Text, key)
	case n.Is(document.List):
		items := slices.Clone(n.Items())
		for i, item := range items {
			items[i] = s.evaluate(item, itemKey(key, i))
		}
		return document.NewList(n.Line, items)
	case n.Is(document.Map):
		fields := slices.Clone(n.Fields())
		for i, field := range fields {
			fields[i].Value = s.evaluate(field.Value, fieldKey(key, field.Key))
		}
		return document.NewMap(n.Line, fields)
	}
	return n
}

func itemKey(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

func fieldKey(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

func (s *server) run(source, key string) *document.Node {
	if s.Standing == spec.SwitchedOff || s.Reason.Cause == health.CauseScriptRunaway {
		return nil
	}
	result := s.reader.scripts.Eval(source, s.reader.scope(s.at))
	for _, name := range result.Read {
		if value, set := s.reader.env.Lookup(name); !set {
			s.unset[key] = name
		} else if secret.InVariable(name, value) {
			s.Secrets = append(s.Secrets, value)
		}
	}
	failed := scriptVerdict(result)
	if name := s.unset[key]; name != "" && result.Outcome == jsvalue.Threw {
		failed.reason = health.CauseUndefined.With(name, cmp.Or(key, "config"))
	}
	s.settle(failed)
	if name := s.unset[key]; name != "" && strings.Contains(result.JSON, "undefined") { // as in "Bearer undefined"
		s.Mistake = health.CauseUnsetVar.With(name)
	} else if result.Guessed != "" {
		s.Mistake = cmp.Or(s.Mistake, health.CauseScriptGuess.With(result.Guessed))
	}
	value, err := document.Parse([]byte(result.JSON), document.JSON, nil)
	if err != nil {
		s.settle(status{spec.Unknowable, err.Reason})
		return nil
	}
	return value.Root
}

func (s *server) readConfig(config *document.Node) {
	transport := config.Get("transport").Scalar()
	if !config.Has("command") && !config.Has("url") && len(s.unset) == 0 {
		s.refuse(health.Reason{Cause: health.CauseNoCommand})
	}
	if transport != "stdio" && transport != "streamable-http" {
		s.refuse(health.CauseBadTransport.With("transport", "stdio, streamable-http"))
	}
	if !serverNamePattern().MatchString(s.text(config.Get("serverName"), "serverName")) {
		s.refuse(health.Reason{Cause: health.CauseBadName})
	}
	if transport == "streamable-http" || transport != "stdio" && config.Has("url") {
		s.Transport = health.HTTP
		s.URL = s.text(config.Get("url"), "url")
		s.Headers = s.textMap(config.Get("headers"), "headers")
	} else {
		s.Transport = health.Stdio
		s.Command = s.text(config.Get("command"), "command")
		s.Args = s.textList(config.Get("args"), "args")
		s.Env = s.textMap(config.Get("env"), "env")
		if config.Has("cwd") {
			s.Cwd = s.text(config.Get("cwd"), "cwd")
		}
	}
	if s.Command == "" && s.URL == "" {
		s.refuse(health.Reason{Cause: health.CauseNoCommand})
	}
}

// text demands a string: DSH converts neither 8080 nor true.
func (s *server) text(n *document.Node, key string) string {
	if n.Is(document.String) {
		return n.Text
	}
	reason := health.CauseWantText.With(key)
	// The expression may stand for the value, or for a list or map around it.
	for enclosing := key; n.Is(document.Null); {
		if name := s.unset[enclosing]; name != "" {
			reason = health.CauseUndefined.With(name, key)
			break
		}
		if enclosing == "" {
			break
		}
		enclosing = enclosing[:max(0, strings.LastIndexAny(enclosing, ".["))]
	}
	s.refuse(reason)
	return n.Scalar()
}

func (s *server) textList(n *document.Node, key string) []string {
	if !n.Is(document.List) && !n.Is(document.Null) {
		s.refuse(health.CauseWantList.With(key))
	}
	var texts []string
	for i, item := range n.Items() {
		if text := s.text(item, itemKey(key, i)); item.IsScalar() {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *server) textMap(n *document.Node, key string) map[string]string {
	if !n.Is(document.Map) && !n.Is(document.Null) {
		s.refuse(health.CauseWantMap.With(key))
	}
	if len(n.Fields()) == 0 {
		return nil
	}
	texts := make(map[string]string, len(n.Fields()))
	for _, field := range n.Fields() {
		if text := s.text(field.Value, fieldKey(key, field.Key)); field.Value.IsScalar() {
			texts[field.Key] = text
		}
	}
	return texts
}
