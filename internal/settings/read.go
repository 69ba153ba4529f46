package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"mcptray/internal/check"
	"mcptray/internal/clients"
	"mcptray/internal/clients/entry"
	"mcptray/internal/status"
)

const maxFileBytes = 1 << 20

// A File is a settings file that is read again whenever it changes.
type File struct {
	Path     string
	Required bool // named by the user, so its absence is a problem
	lastGood Settings
}

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// Read gives the settings and what is wrong with them. A bad key costs only itself; a
// file that does not parse leaves the last good settings in force.
func (f *File) Read() (Settings, []entry.Problem) {
	root, err := parse(f.Path)
	if errors.Is(err, fs.ErrNotExist) && !f.Required {
		err = nil
	}
	if err != nil {
		problem := entry.Problem{File: f.Path, Unreadable: true, Reason: check.Reason{Cause: status.CauseBadSettings, Text: err.Error()}}
		if found := yamlLine.FindStringSubmatch(err.Error()); found != nil {
			problem.Line, _ = strconv.Atoi(found[1])
			problem.Reason.Text = err.Error()[len(found[0]):]
		}
		return f.lastGood, []entry.Problem{problem}
	}
	r := reader{path: f.Path}
	f.lastGood = Settings{}
	if len(root.Content) > 0 {
		r.top(&f.lastGood)("", root.Content[0])
	}
	return f.lastGood, r.problems
}

func parse(path string) (root yaml.Node, err error) {
	file, err := os.Open(path)
	if err != nil {
		return root, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return root, errors.Unwrap(err)
	}
	if len(data) > maxFileBytes {
		return root, errors.New("larger than 1 MiB")
	}
	err = yaml.Unmarshal(data, &root)
	return root, err
}

// A reader walks the document and collects what it cannot use.
type reader struct {
	path     string
	problems []entry.Problem
}

// A field stores the value found under a key.
type field func(key string, value *yaml.Node)

func (r *reader) top(s *Settings) field {
	milliseconds := func(text string) (time.Duration, error) { return ParseDuration(text+"ms", MinInterval) }
	return r.section(map[string]field{
		"interval":          r.interval(&s.Interval),
		"intervalMs":        scalar(r, &s.Interval, milliseconds, "300000 (≥ 15000)"),
		"stdioInterval":     r.interval(&s.StdioInterval),
		"timeout":           r.timeout(&s.Timeout),
		"stdioTimeout":      r.timeout(&s.StdioTimeout),
		"profile":           scalar(r, &s.Profile, r.profile, "desktop"),
		"clients":           list(r, &s.Clients, ParseClient, "[dsh, cursor]"),
		"configs":           list(r, &s.Configs, r.filePath, "[~/team/mcp.json]"),
		"projects":          list(r, &s.Projects, r.filePath, "[~/src/shop]"),
		"listen":            r.listen(&s.Listen),
		"language":          scalar(r, &s.Language, parseLanguage, "en, ru"),
		"watchPorts":        r.offSwitch(&s.NoPortWatch),
		"loginShell":        r.offSwitch(&s.NoLoginShell),
		"notifyToolChanges": scalar(r, &s.NotifyToolChanges, parseBool, boolExample),
		"edt": r.section(map[string]field{
			"roots":   list(r, &s.EDT.Roots, r.filePath, `['D:\projects']`),
			"ports":   scalar(r, &s.EDT.Ports, ParsePorts, "8760-8790 (≤ 1024)"),
			"enabled": r.offSwitch(&s.EDT.Disabled),
			"scan":    r.offSwitch(&s.EDT.NoScan),
			"timeout": r.timeout(&s.EDT.Timeout),
		}),
		"servers": r.mapping(func(path string, name, value *yaml.Node) {
			if s.Servers == nil {
				s.Servers = map[string]Server{}
			}
			server := s.Servers[name.Value]
			r.server(&server)(path, value)
			s.Servers[name.Value] = server
		}),
	})
}

func (r *reader) server(s *Server) field {
	automatic := func(text string) (*bool, error) {
		value, err := parseBool(text)
		return &value, err
	}
	return r.section(map[string]field{
		"interval":  r.interval(&s.Interval),
		"timeout":   r.timeout(&s.Timeout),
		"ignore":    scalar(r, &s.Ignore, parseBool, boolExample),
		"automatic": scalar(r, &s.Automatic, automatic, boolExample),
		"clientId":  scalar(r, &s.ClientID, func(text string) (string, error) { return text, nil }, "my-client"),
	})
}

func (r *reader) report(at *yaml.Node, cause check.Cause, key, example string) {
	r.problems = append(r.problems, entry.Problem{
		File: r.path, Line: at.Line, Unreadable: true, Reason: check.Reason{Cause: cause, Subject: key, Text: example},
	})
}

// mapping visits each pair. A key with no value counts as absent.
func (r *reader) mapping(visit func(path string, key, value *yaml.Node)) field {
	return func(path string, node *yaml.Node) {
		if node.Kind != yaml.MappingNode {
			if node.ShortTag() != "!!null" {
				r.report(node, status.CauseBadSetting, cmp.Or(path, filepath.Base(r.path)), "key: value")
			}
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if value := cmp.Or(pair[1].Alias, pair[1]); value.ShortTag() != "!!null" {
				visit(strings.TrimPrefix(path+"."+pair[0].Value, "."), pair[0], value)
			}
		}
	}
}

func (r *reader) section(fields map[string]field) field {
	return r.mapping(func(path string, key, value *yaml.Node) {
		if store, known := fields[key.Value]; known {
			store(path, value)
		} else {
			r.report(key, status.CauseUnknownSetting, path, "")
		}
	})
}

func scalar[T any](r *reader, into *T, parse func(string) (T, error), example string) field {
	return func(key string, node *yaml.Node) {
		if value, err := parse(node.Value); err == nil && node.Kind == yaml.ScalarNode {
			*into = value
		} else {
			r.report(node, status.CauseBadSetting, key, example)
		}
	}
}

// list also takes a single value for a list of one.
func list[T any](r *reader, into *[]T, parse func(string) (T, error), example string) field {
	return func(key string, node *yaml.Node) {
		items := node.Content
		if node.Kind != yaml.SequenceNode {
			items = []*yaml.Node{node}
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
	return scalar(r, into, func(text string) (time.Duration, error) { return ParseDuration(text, MinInterval) }, "5m, 90s (≥ 15s)")
}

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
	return func(key string, node *yaml.Node) {
		if _, err := ParseListen(node.Value); errors.Is(err, ErrNotLoopback) {
			r.report(node, status.CauseNotLoopback, node.Value, "")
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

func parseBool(text string) (value bool, err error) {
	err = yaml.Unmarshal([]byte(text), &value) // also takes yes, no, on and off
	return value, err
}

func parseLanguage(text string) (string, error) {
	if text = strings.ToLower(text); text != "en" && text != "ru" {
		return "", errBadValue
	}
	return text, nil
}

// ParseClient accepts the id of a known client.
func ParseClient(text string) (entry.Client, error) {
	if slices.Contains(clients.IDs(), entry.Client(text)) {
		return entry.Client(text), nil
	}
	return "", fmt.Errorf("expected one of %v", clients.IDs())
}
