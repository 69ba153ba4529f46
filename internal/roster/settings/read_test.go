package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
)

// newFile puts a settings file in a scratch home folder.
func newFile(t *testing.T, content string) (_ *File, home string) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	file := &File{Path: filepath.Join(home, "config.yaml")}
	rewrite(t, file, content)
	return file, home
}

func rewrite(t *testing.T, file *File, content string) {
	t.Helper()
	equal(t, os.WriteFile(file.Path, []byte(content), 0o600), nil)
}

// read gives the problems as "line cause subject", joined by commas.
func read(t *testing.T, file *File) (Settings, string) {
	t.Helper()
	set, problems := file.Read()
	var lines []string
	for _, p := range problems {
		equal(t, p.File, file.Path)
		equal(t, p.Unreadable, true)
		lines = append(lines, strings.TrimSpace(fmt.Sprint(p.Line, " ", p.Reason.Cause, " ", healthtest.FirstArg(p.Reason))))
	}
	return set, strings.Join(lines, ", ")
}

const everyKey = `interval: 90s
stdioInterval: 30m
timeout: 7
stdioTimeout: 1m30s
profile: desktop
clients: [dsh, cursor]
configs: [~/team/mcp.json, "рядом с ним.json"]
projects: ~/src/shop
edt:
  roots: [~]
  ports: 8760-8770
  enabled: false
  scan: no
  timeout: 2.5s
listen: 7391
language: RU
watchPorts: off
loginShell: False
notifyToolChanges: yes
servers:
  edt-router: &slow {interval: 15m, timeout: 60s}
  twin: *slow
  cursor:old: {ignore: true, automatic: false, clientId: mine}
`

func TestEveryKeyHoweverTheFileIsSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everyKey)
	equal(t, err, nil)
	for name, content := range map[string]string{
		"plain": everyKey, "BOM": "\ufeff" + everyKey, "UTF-16": utf16, "document marker": "---\n" + everyKey,
		"CRLF": strings.ReplaceAll(everyKey, "\n", "\r\n"), "no last line end": strings.TrimSpace(everyKey),
	} {
		t.Run(name, func(t *testing.T) {
			file, home := newFile(t, content)
			set, problems := read(t, file)
			equal(t, problems, "")
			slow := Server{Interval: 15 * time.Minute, Timeout: time.Minute}
			equal(t, set, Settings{
				Interval: 90 * time.Second, StdioInterval: 30 * time.Minute, Timeout: 7 * time.Second, StdioTimeout: 90 * time.Second,
				Profile: "desktop", Clients: []health.Client{"dsh", "cursor"},
				Configs:  []string{filepath.Join(home, "team", "mcp.json"), filepath.Join(home, "рядом с ним.json")},
				Projects: []string{filepath.Join(home, "src", "shop")},
				EDT: edt.Settings{
					Roots: []string{home}, Ports: edt.PortRange{First: 8760, Last: 8770}, Disabled: true, NoScan: true, Timeout: 2500 * time.Millisecond,
				},
				Listen: "127.0.0.1:7391", Language: "ru", NoPortWatch: true, NoLoginShell: true, NotifyToolChanges: true,
				Servers: map[string]Server{
					"edt-router": slow, "twin": slow, "cursor:old": {Ignore: true, Automatic: new(false), App: spec.App{ClientID: "mine"}},
				},
			})
		})
	}
}

func TestIntervalInMillisecondsAndProfileAsAFolder(t *testing.T) {
	file, home := newFile(t, "intervalMs: 300000\nprofile: ~/web")
	set, problems := read(t, file)
	equal(t, problems, "")
	equal(t, set, Settings{Interval: 5 * time.Minute, Profile: filepath.Join(home, "web")})
}

func TestFilesThatSetNothing(t *testing.T) {
	for _, content := range []string{"", "\ufeff", " \r\n", "# only a comment", "---\n", "{}", "interval:\nedt:\nservers:\n"} {
		file, _ := newFile(t, content)
		set, problems := read(t, file)
		equal(t, problems, "")
		equal(t, set, Settings{})
	}
}

func TestABadKeyIsReportedWithItsLineAndCostsOnlyItself(t *testing.T) {
	for content, want := range map[string]string{
		"intervall: 5m":                  "2 unknown-setting intervall",
		"edt:\n  root: x":                "3 unknown-setting edt.root",
		"edt:\nroots: [x]":               "3 unknown-setting roots",
		"servers:\n  a: {ignore:true}":   "3 unknown-setting servers.a.ignore:true",
		"interval: 14s":                  "2 bad-setting interval",
		"interval: 1h30":                 "2 bad-setting interval",
		"interval: [5m]":                 "2 bad-setting interval",
		"intervalMs: 300":                "2 bad-setting intervalMs",
		"timeout: 0\nstdioTimeout: soon": "2 bad-setting timeout, 3 bad-setting stdioTimeout",
		"clients:\n- nobody":             "3 bad-setting clients",
		"projects: ['', {a: b}]":         "2 bad-setting projects, 2 bad-setting projects",
		"watchPorts: ''":                 "2 bad-setting watchPorts",
		"loginShell: maybe":              "2 bad-setting loginShell",
		"edt: false":                     "2 bad-setting edt",
		"edt: {ports: 1-1025}":           "2 bad-setting edt.ports",
		"servers: [a]":                   "2 bad-setting servers",
		"servers:\n  a: ignore":          "3 bad-setting servers.a",
		"listen: 0.0.0.0:7391":           "2 not-loopback 0.0.0.0:7391",
		"listen: here":                   "2 bad-setting listen",
	} {
		t.Run(content, func(t *testing.T) {
			file, _ := newFile(t, "language: en\n"+content)
			set, problems := read(t, file)
			equal(t, problems, want)
			equal(t, set.For(spec.Entry{Name: "a"}), Server{})
			set.Servers = nil
			equal(t, set, Settings{Language: "en"})
		})
	}
}

func TestABrokenFileLeavesTheLastGoodSettings(t *testing.T) {
	file, _ := newFile(t, "language: ru")
	good, _ := read(t, file)
	equal(t, good.Language, "ru")
	for content, want := range map[string]string{
		"edt:\n  scan: true\n  ports: 1\n enabled: true": "4 config-syntax YAML",
		"edt:\n\tscan: true":                             "2 yaml-tab",
		"timeout: 1\ntimeout: 2":                         "2 yaml-duplicate-key timeout",
		"timeout: 1\n---\ninterval: 20":                  "2 second-document",
		"timeout: 1\n# \xef\xf0\xe8\xe2\xe5\xf2":         "2 config-encoding",
		strings.Repeat("#", maxFileBytes+1):              "0 bad-settings",
	} {
		rewrite(t, file, content)
		set, problems := read(t, file)
		equal(t, problems, want)
		equal(t, set, good)
	}
}

func TestAMissingFileIsAProblemOnlyIfNamed(t *testing.T) {
	file, _ := newFile(t, "language: ru")
	read(t, file)
	equal(t, os.Remove(file.Path), nil)
	set, problems := read(t, file)
	equal(t, problems, "")
	equal(t, set, Settings{})
	file.Required = true
	_, problems = read(t, file)
	equal(t, problems, "0 bad-settings")
}

func TestTheTemplateReadsCleanAsItIsAndUncommented(t *testing.T) {
	file, home := newFile(t, "")
	file.Path = filepath.Join(home, "new", "config.yaml")
	file.Required = true
	equal(t, Create(file.Path, "ru"), nil)
	set, problems := read(t, file)
	equal(t, problems, "")
	equal(t, set, Settings{})

	uncommented := regexp.MustCompile(`(?m)^# `).ReplaceAllString(templateIn("ru"), "")
	rewrite(t, file, uncommented)
	equal(t, Create(file.Path, "ru"), nil) // and it leaves the user's file alone
	set, problems = read(t, file)
	equal(t, problems, "")
	equal(t, set.Interval, DefaultInterval)
	equal(t, set.Timeout, DefaultTimeout)
	equal(t, set.StdioTimeout, DefaultStdioTimeout)
	equal(t, set.EDT.Timeout, edt.DefaultTimeout)
	equal(t, set.Servers["old-thing"].Ignore, true)
	for _, key := range regexp.MustCompile(`(?m)^\w+:`).FindAllString(everyKey, -1) {
		if !strings.Contains(uncommented, "\n"+key) {
			t.Errorf("the template lacks %s", key)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
