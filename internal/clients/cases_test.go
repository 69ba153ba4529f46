package clients

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
)

// A listed server is an entry as a case's expect.json spells it.
type listed struct {
	Name, Client, Transport, Command, Cwd, URL string
	Args                                       []string
	Env, Headers                               map[string]string
	Disabled                                   bool
}

// comparable evens out nil and empty, and the separators of paths built on Windows.
func (l listed) comparable() listed {
	l.Command, l.Cwd = filepath.ToSlash(l.Command), filepath.ToSlash(l.Cwd)
	args, env := []string{}, map[string]string{}
	for _, arg := range l.Args {
		args = append(args, filepath.ToSlash(arg))
	}
	for name, value := range l.Env {
		env[name] = filepath.ToSlash(value)
	}
	l.Args, l.Env, l.Headers = args, env, maps.Collect(maps.All(l.Headers))
	return l
}

func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/cases/*/*")
	if len(cases) < 37 {
		t.Fatalf("found %d cases", len(cases))
	}
	for _, folder := range cases {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			m := newMachine(t)
			m.copyHome(filepath.Join(folder, "home"))
			var expect struct {
				Env          map[string]string
				Servers      []listed
				CommentedOut []string
			}
			if err := json.Unmarshal(m.readSample(filepath.Join(folder, "expect.json")), &expect); err != nil {
				t.Fatal(err)
			}
			for name, value := range expect.Env {
				m.setenv(name + "=" + value)
			}
			inventory := m.load()

			var got, want []listed
			for _, e := range inventory.Entries {
				got = append(got, listed{
					e.Name, string(e.Client), string(e.Transport), e.Command, e.Cwd, e.URL, e.Args, e.Env, e.Headers, e.Standing == spec.SwitchedOff,
				}.comparable())
				if e.Standing != spec.Loaded && e.Standing != spec.SwitchedOff {
					t.Errorf("%s is %s: %v", e.Name, e.Standing, e.Reason)
				}
			}
			for _, server := range expect.Servers {
				want = append(want, server.comparable())
			}
			byName := func(a, b listed) int { return strings.Compare(a.Name, b.Name) }
			slices.SortFunc(got, byName)
			slices.SortFunc(want, byName)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("servers:\n got %+v\nwant %+v", got, want)
			}
			var commented []string
			for _, row := range inventory.CommentedOut {
				commented = append(commented, row.ID)
			}
			equal(t, strings.Join(commented, " "), strings.Join(expect.CommentedOut, " "))
			for _, problem := range inventory.Problems {
				if problem.Unreadable {
					t.Errorf("unreadable: %+v", problem)
				}
			}
		})
	}
}

func (m *machine) readSample(path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		m.t.Fatal(err)
	}
	return bytes.ReplaceAll(data, []byte("@HOME@"), []byte(filepath.ToSlash(m.Home)))
}

func (m *machine) copyHome(from string) {
	err := fs.WalkDir(os.DirFS(from), ".", func(path string, item fs.DirEntry, err error) error {
		if err == nil && !item.IsDir() {
			m.write(path, string(m.readSample(filepath.Join(from, path))))
		}
		return err
	})
	if err != nil {
		m.t.Fatal(err)
	}
}
