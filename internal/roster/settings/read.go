package settings

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

const maxFileBytes = 1 << 20

// A File is a settings file that is read again whenever it changes.
type File struct {
	Path     string
	Required bool // named by the user, so its absence is a problem
	lastGood Settings
}

// Read gives the settings and what is wrong with them. A bad key costs only itself; a
// file that does not parse leaves the last good settings in force.
func (f *File) Read() (Settings, []health.Problem) {
	data, err := readFile(f.Path)
	if err != nil && (f.Required || !errors.Is(err, fs.ErrNotExist)) {
		return f.unreadable(0, health.Reason{Cause: health.CauseBadSettings, Quote: err.Error()})
	}
	parsed, mistake := document.Parse(data, document.YAML, nil)
	if mistake != nil {
		return f.unreadable(mistake.Line, mistake.Reason)
	}
	r := reader{path: f.Path}
	f.lastGood = Settings{}
	r.top(&f.lastGood)("", parsed.Root)
	return f.lastGood, r.problems
}

func (f *File) unreadable(line int, reason health.Reason) (Settings, []health.Problem) {
	return f.lastGood, []health.Problem{{File: f.Path, Line: line, Unreadable: true, Reason: reason}}
}

// readFile leaves the path out of its errors, since the problem names it.
func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		return nil, errors.New("a pipe, not a file") // opening it would wait for a writer
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(data) > maxFileBytes {
		return nil, errors.New("larger than 1 MiB")
	}
	return data, nil
}

// A reader walks the document and collects what it cannot use.
type reader struct {
	path     string
	problems []health.Problem
}

// A field stores the value found under a key.
type field func(key string, value *document.Node)

func (r *reader) top(s *Settings) field {
	milliseconds := func(text string) (time.Duration, error) { return parseIn("ms", text, MinInterval) }
	return r.section(map[string]field{
		"interval":          r.interval(&s.Interval),
		"intervalMs":        scalar(r, &s.Interval, milliseconds, "300000 (≥ 15000)"),
		"stdioInterval":     r.stdioInterval(s),
		"timeout":           r.timeout(&s.Timeout),
		"stdioTimeout":      r.timeout(&s.StdioTimeout),
		"profile":           scalar(r, &s.Profile, r.profile, "desktop"),
		"clients":           list(r, &s.Clients, ParseClient, "[dsh, cursor]"),
		"configs":           list(r, &s.Configs, r.filePath, "[~/team/mcp.json]"),
		"projects":          list(r, &s.Projects, r.filePath, "[~/src/shop]"),
		"listen":            r.listen(&s.Listen),
		"metricsListen":     scalar(r, &s.MetricsListen, ParseMetricsListen, "0.0.0.0:9391"),
		"alerts":            r.alerts(&s.Alerts),
		"language":          scalar(r, &s.Language, parseLanguage, "en, ru"),
		"watchPorts":        r.offSwitch(&s.NoPortWatch),
		"watchClients":      r.offSwitch(&s.NoClientWatch),
		"loginShell":        r.offSwitch(&s.NoLoginShell),
		"notifyToolChanges": scalar(r, &s.NotifyToolChanges, parseBool, boolExample),
		"edt": r.section(map[string]field{
			"roots":   list(r, &s.EDT.Roots, r.filePath, `['D:\projects']`),
			"ports":   scalar(r, &s.EDT.Ports, edt.ParsePorts, "8760-8790 (≤ 1024)"),
			"enabled": r.offSwitch(&s.EDT.Disabled),
			"scan":    r.offSwitch(&s.EDT.NoScan),
			"timeout": r.timeout(&s.EDT.Timeout),
		}),
		"servers": r.mapping(func(path string, pair document.Field) {
			if s.Servers == nil {
				s.Servers = map[string]Server{}
			}
			var server Server
			r.server(&server)(path, pair.Value)
			s.Servers[pair.Key] = server
		}),
	})
}

func (r *reader) server(s *Server) field {
	automatic := func(text string) (*bool, error) {
		value, err := parseBool(text)
		return &value, err
	}
	return r.section(map[string]field{
		"call":         r.call(&s.Call),
		"interval":     r.interval(&s.Interval),
		"timeout":      r.timeout(&s.Timeout),
		"ignore":       scalar(r, &s.Ignore, parseBool, boolExample),
		"automatic":    scalar(r, &s.Automatic, automatic, boolExample),
		"clientId":     scalar(r, &s.App.ClientID, asWritten, "my-client"),
		"clientSecret": scalar(r, &s.App.ClientSecret, parseSecret, "'${MY_VARIABLE}'"),
		"callbackPort": scalar(r, &s.App.Callback.Port, spec.ParsePort, "3118"),
		"callbackUrl":  r.callbackURL(&s.App.Callback),
		"scopes":       r.scopes(&s.App.Scopes),
	})
}

func (r *reader) report(line int, cause health.Cause, key, example string) {
	r.problems = append(r.problems, health.Problem{
		File: r.path, Line: line, Unreadable: true, Reason: cause.With(key, example),
	})
}

// mapping visits each pair.
func (r *reader) mapping(visit func(path string, pair document.Field)) field {
	return func(path string, node *document.Node) {
		if !node.Is(document.Map) && !node.Is(document.Null) {
			r.report(node.Line, health.CauseBadSetting, cmp.Or(path, filepath.Base(r.path)), "key: value")
		}
		for _, pair := range node.Fields() {
			visit(strings.TrimPrefix(path+"."+pair.Key, "."), pair)
		}
	}
}

// section takes a known key with no value as absent. An unknown one is reported even
// then: {ignore:true}, with no space, is such a key.
func (r *reader) section(fields map[string]field) field {
	return r.mapping(func(path string, pair document.Field) {
		if store, known := fields[pair.Key]; !known {
			r.report(pair.Line, health.CauseUnknownSetting, withoutSecret(path), "")
		} else if !pair.Value.Is(document.Null) {
			store(path, pair.Value)
		}
	})
}

func scalar[T any](r *reader, into *T, parse func(string) (T, error), example string) field {
	return func(key string, node *document.Node) {
		if value, err := parse(node.Text); err == nil && (node.IsScalar() || node.Text == "~") {
			*into = value
		} else {
			r.report(node.Line, health.CauseBadSetting, key, example)
		}
	}
}

// list also takes a single value for a list of one.
func list[T any](r *reader, into *[]T, parse func(string) (T, error), example string) field {
	return func(key string, node *document.Node) {
		items := node.Items()
		if !node.Is(document.List) {
			items = []*document.Node{node}
		}
		for _, item := range items {
			var value T
			before := len(r.problems)
			if scalar(r, &value, parse, example)(key, item); len(r.problems) == before {
				*into = append(*into, value)
			}
		}
	}
}

func (r *reader) interval(into *time.Duration) field {
	return scalar(r, into, parseInterval, "5m, 90s (≥ 15s)")
}

func (r *reader) stdioInterval(s *Settings) field {
	return func(key string, node *document.Node) {
		s.AutoStdioInterval = strings.EqualFold(node.Text, "auto")
		if !s.AutoStdioInterval {
			scalar(r, &s.StdioInterval, parseInterval, "auto, 30m (≥ 15s)")(key, node)
		}
	}
}

func parseInterval(text string) (time.Duration, error) { return ParseDuration(text, MinInterval) }

func (r *reader) timeout(into *time.Duration) field {
	return scalar(r, into, func(text string) (time.Duration, error) { return ParseDuration(text, 0) }, "10s, 2m")
}

// offSwitch reads a key that is true by default into a field that is false by default.
func (r *reader) offSwitch(off *bool) field {
	return scalar(r, off, func(text string) (bool, error) {
		on, err := parseBool(text)
		return !on, err
	}, boolExample)
}

func (r *reader) listen(into *string) field {
	return func(key string, node *document.Node) {
		if _, err := ParseListen(node.Text); errors.Is(err, ErrNotLoopback) {
			r.report(node.Line, health.CauseNotLoopback, node.Text, "")
		} else {
			scalar(r, into, ParseListen, "127.0.0.1:7391")(key, node)
		}
	}
}

// filePath expands ~, and takes a relative path from the settings file's folder.
func (r *reader) filePath(path string) (string, error) {
	switch {
	case path == "":
		return "", errBadValue
	case path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`):
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	}
	return filepath.Abs(filepath.Join(filepath.Dir(r.path), path))
}

func (r *reader) profile(nameOrDir string) (string, error) {
	if strings.ContainsAny(nameOrDir, `/\`) {
		return r.filePath(nameOrDir)
	}
	return nameOrDir, nil
}

const boolExample = "true, false"

var errBadValue = errors.New("bad value")

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, errBadValue
}

func parseLanguage(text string) (string, error) {
	code := strings.ToLower(text)
	if !slices.Contains(i18n.Languages(), i18n.Language(code)) {
		return "", errBadValue
	}
	return code, nil
}

// ParseClient accepts the id of a known client.
func ParseClient(text string) (health.Client, error) {
	if clients.Find(health.Client(text)) != nil {
		return health.Client(text), nil
	}
	var ids []string
	for _, c := range clients.All() {
		ids = append(ids, string(c.ID))
	}
	return "", i18n.NewError(i18n.UsageWantOneOf, "choices", strings.Join(ids, ", "))
}
