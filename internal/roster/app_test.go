package roster

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
)

func readServerSettings(t *testing.T, servers string) (settings.Settings, []health.Problem) {
	file := settings.File{Path: filepath.Join(t.TempDir(), "config.yaml")}
	if err := os.WriteFile(file.Path, []byte("servers: {"+servers+"}"), 0o600); err != nil {
		t.Fatal(err)
	}
	return file.Read()
}

func TestWhichAppAServerSignsInWith(t *testing.T) {
	t.Setenv("APP_SECRET", "from-variable\n")
	callback := spec.Callback{Host: "localhost", Port: 8787, Path: "/cb"}
	written := spec.App{ClientID: "written", ClientSecret: "of-the-entry", Callback: callback}
	moved := written
	moved.Callback.Port, moved.Scopes = 1, []string{"a", "b"}
	user := spec.Entry{Name: "t", Client: "cursor", Launch: spec.Launch{Transport: health.HTTP, URL: "http://h/mcp"}, App: written}
	project, plugin := user, user
	project.Scope, project.Project, plugin.Plugin = spec.Project, "shop", "slack"
	const byName = "t: {clientId: mine, clientSecret: '${APP_SECRET}'}"
	mine := spec.App{ClientID: "mine", ClientSecret: "from-variable"}
	for name, test := range map[string]struct {
		entry    spec.Entry
		settings string
		want     spec.App
	}{
		"the entry's own":         {user, "", written},
		"adjusted by settings":    {user, "t: {callbackPort: 1, scopes: a b}", moved},
		"another in the settings": {user, byName, mine},
		"another under the id":    {user, byName + ", 'cursor:t': {clientId: exact}", spec.App{ClientID: "exact"}},
		"an unset variable":       {user, "t: {clientId: x, clientSecret: '${NOT_SET_}'}", spec.App{ClientID: "x", UnsetSecret: "NOT_SET_"}},
		"the port wins": {user, "t: {clientId: x, callbackPort: 1, callbackUrl: 'http://[::1]:2'}",
			spec.App{ClientID: "x", Callback: spec.Callback{Host: "::1", Port: 1}}},
		"a plugin's":         {plugin, "", spec.App{}},
		"a project's":        {project, "", spec.App{}},
		"a project, by name": {project, byName, spec.App{}},
		"a project, by id":   {project, "'cursor:shop:t'" + byName[1:], mine},
	} {
		set, problems := readServerSettings(t, test.settings)
		server := Build(spec.Inventory{Entries: []spec.Entry{test.entry}}, set, store.Choices{AllProjects: true}).Servers[0]
		if !reflect.DeepEqual(server.App, test.want) || len(problems) > 0 {
			t.Errorf("%s: got %+v and %v, want %+v", name, server.App, problems, test.want)
		}
		if secret := test.want.ClientSecret; secret != "" && strings.Contains(server.Mask.Text("saw "+secret), secret) {
			t.Errorf("%s: the secret is not masked", name)
		}
	}
}

func TestABadAppSettingIsReportedWithoutItsValue(t *testing.T) {
	for _, setting := range []string{
		"callbackPort: 0", "callbackPort: 65536", "callbackPort: any", "scopes: {a: b}", "clientSecret: $HUSH", "clientSecret: [HUSH]",
		"clientSecret:HUSH", "callbackUrl: 'https://localhost/cb'", "callbackUrl: 'http://0.0.0.0:1/cb'", "callbackUrl: 'http://h.example/cb'",
		"callbackUrl: 'localhost:1/cb'", "callbackUrl: 'http://localhost/cb?a=1'", "callbackUrl: 'http://localhost:0/'",
	} {
		set, problems := readServerSettings(t, "t: {clientId: x, "+setting+"}")
		got := set.AppFor(spec.Entry{Name: "t"})
		if len(problems) != 1 || strings.Contains(problems[0].Reason.Error(), "HUSH") ||
			got.ClientID != "x" || got.Callback != (spec.Callback{}) {
			t.Errorf("%s gives %+v and %v", setting, got, problems)
		}
	}
}
