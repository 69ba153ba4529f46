package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/testkit/healthtest"
)

// A machine is a scratch home that poses as Linux unless told otherwise.
type machine struct {
	Options
	t      testing.TB
	loader Loader
}

func newMachine(t testing.TB) *machine {
	home := filepath.Join(t.TempDir(), "мой home")
	return &machine{t: t, Options: Options{Home: home, GOOS: "linux", SystemRoot: filepath.Join(home, "root")}}
}

func (m *machine) path(name string) string { return filepath.Join(m.Home, name) }

func (m *machine) expand(text string) string {
	return strings.ReplaceAll(text, "@HOME@", filepath.ToSlash(m.Home))
}

// write saves a file below the home folder, whose path @HOME@ stands for.
func (m *machine) write(name, content string) string {
	m.t.Helper()
	path := m.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(m.expand(content)), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) setenv(pairs ...string) {
	for _, pair := range pairs {
		m.Environ = append(m.Environ, m.expand(pair))
	}
}

func (m *machine) load() spec.Inventory { return m.loader.Load(m.Options) }

// only loads a home that must hold exactly one server.
func (m *machine) only() spec.Entry {
	m.t.Helper()
	inventory := m.load()
	if len(inventory.Entries) != 1 {
		m.t.Fatalf("want one entry, got %q", m.summary(inventory))
	}
	return inventory.Entries[0]
}

// summary has "id launch [state cause subject]" for each entry, then "file:line cause
// subject" for each problem, with a ! before an unreadable file. The home folder is ~.
func (m *machine) summary(inventory spec.Inventory) []string {
	var lines []string
	add := func(parts ...string) {
		line := filepath.ToSlash(strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
		lines = append(lines, strings.ReplaceAll(line, filepath.ToSlash(m.Home), "~"))
	}
	for _, e := range inventory.Entries {
		state := ""
		if e.Standing != spec.Loaded {
			state = "[" + strings.TrimSpace(fmt.Sprint(e.Standing, " ", e.Reason.Cause, " ", healthtest.FirstArg(e.Reason))) + "]"
		}
		add(e.ID(), cmp.Or(e.Command, e.URL), strings.Join(e.Args, " "), state)
	}
	for _, p := range inventory.Problems {
		mark := ""
		if p.Unreadable {
			mark = "!"
		}
		add(fmt.Sprintf("%s%s:%d", mark, filepath.Base(p.File), p.Line), string(p.Reason.Cause), healthtest.FirstArg(p.Reason))
	}
	return lines
}

func (m *machine) expect(want ...string) {
	m.t.Helper()
	if got := m.summary(m.load()); !reflect.DeepEqual(got, want) {
		m.t.Errorf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

type files = map[string]string

// A scenario is a home and the summary that it must give.
type scenario struct {
	name           string
	goos           string
	env            []string
	files          files
	only, projects []string // relative to the home
	want           []string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			m := newMachine(t)
			m.GOOS = cmp.Or(s.goos, m.GOOS)
			m.setenv(s.env...)
			for name, content := range s.files {
				m.write(name, content)
			}
			for _, name := range s.only {
				m.Only = append(m.Only, m.path(name))
			}
			for _, name := range s.projects {
				m.Projects = append(m.Projects, m.path(name))
			}
			m.expect(s.want...)
		})
	}
}
