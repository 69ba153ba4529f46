package edt

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func project(t *testing.T, root, name, content string) {
	t.Helper()
	equal(t, os.MkdirAll(filepath.Join(root, name), 0o700), nil)
	equal(t, os.WriteFile(filepath.Join(root, name, ".mcp.json"), []byte(content), 0o600), nil)
}

func at(url string) string {
	return fmt.Sprintf(`{"mcpServers": {"1c-edt": {"type": "http", "url": %q}}}`, url)
}

func router(args ...string) spec.Entry {
	return spec.Entry{Name: "1c-edt", Source: "router.json", Line: 4, Launch: spec.Launch{Command: "node", Args: args}}
}

func discover(home string, set Settings, routers ...spec.Entry) (Plan, spec.Inventory) {
	machine := read.Machine{Home: home, GOOS: runtime.GOOS}
	files := new(read.Cache).Begin(machine)
	return Discover(files, machine, routers, set), files.Finish()
}

func names(plan Plan) (names []string) {
	for _, p := range plan.Projects {
		names = append(names, p.Name)
	}
	return names
}

func TestProjectsAreTheFoldersDirectlyUnderARoot(t *testing.T) {
	root := filepath.Join(t.TempDir(), "Мои проекты")
	project(t, root, "Управление торговлей", "\ufeff"+at("http://localhost:8771/mcp")+"\r\n")
	project(t, root, "Other host", at("http://127.0.0.2:8772/mcp"))
	project(t, root, "deep/er", at("http://127.0.0.1:8773/mcp"))
	project(t, root, ".", at("http://127.0.0.1:8773/mcp"))
	plan, found := discover("", Settings{}, router("--roots", root+", "+root, "--ports=8770-8773"))
	equal(t, plan, Plan{
		Projects: []Project{
			{Name: "Other host", Dir: filepath.Join(root, "Other host"), URL: "http://127.0.0.2:8772/mcp", Headers: map[string]string{}},
			{
				Name: "Управление торговлей", Dir: filepath.Join(root, "Управление торговлей"),
				URL: "http://localhost:8771/mcp", Headers: map[string]string{},
			},
		},
		Scan: []int{8770, 8772, 8773}, Timeout: DefaultTimeout,
	})
	equal(t, found.Problems, nil)
	for _, watched := range []string{root, filepath.Join(root, "deep", ".mcp.json")} {
		equal(t, slices.Contains(found.Consulted, watched), true)
	}
}

func TestWhichAddressIsTheProjects(t *testing.T) {
	for servers, want := range map[string]string{
		`"a": {"url": "http://127.0.0.1:8770/mcp"}, "EDT MCP Server": {"type": "sse", "url": "http://ide.test/mcp"}`: "http://ide.test/mcp",
		`"a": {"url": "http://127.0.0.1:80/mcp"}, "b": {"url": "http://localhost:8790/mcp"}`:                         "http://localhost:8790/mcp",
		`"a": {"url": "http://ide.test:8770/mcp"}`:                                                                   "",
		`"edt": {"command": "run"}`:     "",
		`"edt": {"url": "file:///mcp"}`: "",
		`"edt": null`:                   "",
		``:                              "",
	} {
		root := t.TempDir()
		project(t, root, "Shop", `{"mcpServers": {`+servers+`}}`)
		plan, _ := discover("", Settings{Roots: []string{root}})
		if len(plan.Projects) != 1 || plan.Projects[0].URL != want {
			t.Errorf("%s: got %+v", servers, plan.Projects)
		}
	}
}

func TestAProjectCannotSendTheUsersVariables(t *testing.T) {
	root := t.TempDir()
	project(t, root, "Shop", `{"mcpServers": {"edt": {"url": "http://ide.test/mcp", "headers": {"A": "plain", "B": "Bearer ${TOKEN}"}}}}`)
	plan, _ := discover("", Settings{Roots: []string{root}})
	equal(t, plan.Projects[0].Headers, map[string]string{"A": "plain"})
}

func TestHowARouterNamesItsRoots(t *testing.T) {
	home := t.TempDir()
	project(t, filepath.Join(home, "office", "my edt"), "Shop", "{}")
	relative := router("--roots", "my edt")
	relative.DefaultCwd, relative.Cwd = home, "office"
	inShell := router("-c", `npx edt-mcp-router --roots "~/office/my edt"`)
	inShell.Command, inShell.Args = "sh", inShell.Args[len(inShell.Args)-2:]
	for _, e := range []spec.Entry{router("--roots=~/office/my edt"), relative, inShell} {
		plan, _ := discover(home, Settings{}, e)
		equal(t, names(plan), []string{"Shop"})
		equal(t, len(plan.Scan), 31)
	}
}

func TestSettingsWinOverTheRouter(t *testing.T) {
	ours, theirs := t.TempDir(), t.TempDir()
	project(t, ours, "Ours", "{}")
	project(t, theirs, "Theirs", "{}")
	e := router("--roots", theirs, "--ports", "9000-9001")
	set := Settings{Roots: []string{ours}, Ports: PortRange{First: 7, Last: 7}, Timeout: time.Minute}
	plan, _ := discover("", set, e)
	equal(t, plan, Plan{Projects: []Project{{Name: "Ours", Dir: filepath.Join(ours, "Ours")}}, Scan: []int{7}, Timeout: time.Minute})
	set.NoScan = true
	plan, _ = discover("", set, e)
	equal(t, plan, Plan{Projects: []Project{{Name: "Ours", Dir: filepath.Join(ours, "Ours")}}, Timeout: time.Minute})
	set.Disabled = true
	plan, _ = discover("", set, e)
	equal(t, plan, Plan{})
}

func TestNoRootsMeansNoScan(t *testing.T) {
	for _, routers := range [][]spec.Entry{nil, {router("--ports", "8760-8790")}, {router("--roots", " , ")}, {router("--roots")}} {
		plan, found := discover("", Settings{Ports: defaultPorts}, routers...)
		equal(t, plan, Plan{})
		equal(t, found.Problems, nil)
	}
}

func TestThePortLimit(t *testing.T) {
	root := t.TempDir()
	plan, found := discover("", Settings{}, router("--roots", root, "--ports", "2001-3024"))
	equal(t, len(plan.Scan), 1024)
	equal(t, found.Problems, nil)
	plan, found = discover("", Settings{}, router("--roots", root, "--ports", "2001-3025"))
	equal(t, len(plan.Scan), 31)
	tooWide := health.CauseEDTPorts.With(1024)
	equal(t, found.Problems, []health.Problem{{File: "router.json", Line: 4, Reason: tooWide}})
}

func TestABadRootOrProjectStopsNoOther(t *testing.T) {
	root := t.TempDir()
	project(t, root, "Broken", "{\n,,")
	project(t, root, "Good", at("http://127.0.0.1:8771/mcp"))
	plan, found := discover("", Settings{Roots: []string{filepath.Join(root, "gone"), root}})
	equal(t, names(plan), []string{"Broken", "Good"})
	if p := found.Problems; len(p) != 2 || p[0].Reason.Cause != health.CauseNoEDTRoot || p[1].Line != 2 || p[0].Unreadable || p[1].Unreadable {
		t.Errorf("got %+v", p)
	}
}

func TestIsRouter(t *testing.T) {
	equal(t, IsRouter(spec.Entry{Name: "1c-edt"}), true)
	equal(t, IsRouter(spec.Entry{Launch: spec.Launch{Command: "/bin/edt-mcp-router"}}), true)
	equal(t, IsRouter(spec.Entry{Launch: spec.Launch{Args: []string{`D:\edt-mcp-router\index.js`}}}), true)
	equal(t, IsRouter(spec.Entry{Name: "edt", Launch: spec.Launch{Command: "router"}}), false)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestParsePorts(t *testing.T) {
	for text, want := range map[string]PortRange{
		"8760-8790": {8760, 8790}, "8760 - 8790": {8760, 8790}, "8765": {8765, 8765}, "1-1024": {1, 1024}, "65535": {65535, 65535},
		"": {}, "1-1025": {}, "0-5": {}, "9-8": {}, "65536": {}, "1-2-3": {}, "-5": {},
	} {
		if got, err := ParsePorts(text); got != want || (err != nil) != (want == PortRange{}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
