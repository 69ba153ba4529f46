//go:build e2e && linux

package e2e

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
)

// A home is one user's set-up, given first to a real client and then to mcptray.
type home struct {
	name  string
	env   []string
	files map[string]string
	// lacks names the entries whose tools the client does not get, so that both cannot be wrong alike.
	lacks string
	// differs names the entries on which the two are known to differ. The test fails once they agree.
	differs string
	// inTerminal is for what a client does only once a person has trusted the folder.
	inTerminal bool
}

// entries are the fields of servers, by name. In them @RUN@ is a command and @N@ the entry's name.
// A name is one word in lower case. If it has "cwd" in it, the server's folder is compared too.
type entries map[string]string

// entryMark lets a home's entries be listed without reading any client's syntax.
var entryMark = regexp.MustCompile(`@NAME (\w+)@`)

func (e entries) each(layout, separator string) string {
	var written []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		fields := strings.NewReplacer("@RUN@", "@PROBES@/"+name, "@N@", name).Replace(e[name])
		written = append(written, strings.NewReplacer("NAME", "@NAME "+name+"@", "FIELDS", fields).Replace(layout))
	}
	return strings.Join(written, separator)
}

func (e entries) json() string { return "{" + e.each(`"NAME": {FIELDS}`, ",\n") + "}" }
func (e entries) toml() string { return e.each("[mcp_servers.NAME]\nFIELDS\n", "") }
func (e entries) dsh() string {
	return "- insert:\n" + e.each("  - {name: '@deepseek-ai/dsh-mcp-client', config: {serverName: NAME, FIELDS}}\n", "")
}

// planted is in every home's environment: names and values that clients treat differently.
var planted = []string{
	"PLAIN=plain", "EMPTY=", "MY_TOKEN=made-up-token", "DATABASE_URL=db", "TZ=UTC", "LOGIN_LINK=https://me:made-up@host.test",
}

func TestAgreesWithRealClients(t *testing.T) {
	for _, oracle := range []struct {
		client clienttest.Client
		homes  []home
	}{
		{clienttest.ClaudeCode, slices.Concat(claudeHomes, claudeFileHomes, claudeFlaws)},
		{clienttest.Codex, slices.Concat(codexHomes, codexFileHomes, codexFlaws)},
		{clienttest.Gemini, slices.Concat(geminiHomes, geminiFileHomes, geminiFlaws)},
		{clienttest.OpenCode, slices.Concat(openCodeHomes, openCodeFileHomes, openCodeFlaws)},
		{clienttest.Copilot, slices.Concat(copilotHomes, copilotFileHomes, copilotFlaws)},
		{clienttest.DSH, slices.Concat(dshHomes, dshFlaws)},
	} {
		for _, h := range oracle.homes {
			t.Run(oracle.client.ID+"-"+h.name, func(t *testing.T) {
				if clienttest.Isolated(t) {
					h.compare(t, oracle.client)
				}
			})
		}
	}
}

func (h home) entryNames() (names []string) {
	for _, content := range h.files {
		for _, match := range entryMark.FindAllStringSubmatch(content, -1) {
			names = append(names, match[1])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// A sight is what came of one entry.
type sight struct {
	tools  int
	launch []string
}

func (h home) compare(t *testing.T, client clienttest.Client) {
	rig, names := clienttest.New(t, newUser(t)), h.entryNames()
	box := newWitnessBox(t, rig, names)
	env := slices.Concat(planted, h.env)
	for _, pair := range env {
		rig.User.Env = append(rig.User.Env, box.places.Replace(pair))
	}
	writeFiles := func() {
		rig.Configure(client, apptest.Servers{})
		for name, content := range h.files {
			rig.User.Write(name, box.places.Replace(entryMark.ReplaceAllString(content, "$1")))
		}
	}

	writeFiles()
	offered, ending := h.ask(rig, client)
	seen := map[string]sight{}
	for _, name := range names {
		seen[name] = sight{countToolsOf(name, offered), box.take(name, env, strings.Contains(name, "cwd"))}
	}

	writeFiles() // a client may have replaced a file that it could not read
	report := rig.User.Check("--client", client.ID, "--project", rig.Project, "--timeout", "1m", "--stdio-timeout", "1m")
	var lacking []string
	for _, name := range names {
		row := rowInProject(report, name, rig.Project)
		ours := sight{launch: box.take(name, env, strings.Contains(name, "cwd"))}
		if row.State == "ok" {
			ours.tools = *row.Tools
		}
		switch theirs := seen[name]; {
		case slices.Contains(strings.Fields(h.differs), name):
			if theirs.tools == ours.tools {
				t.Errorf("%s: the two now agree", name)
			}
		case theirs.tools != ours.tools:
			t.Errorf("%s: the client offers %d tools, and mcptray says %s (%s)\n%q", name, theirs.tools, row.Verdict(), row.Detail, theirs.launch)
		case theirs.tools > 0 && !slices.Equal(theirs.launch, ours.launch):
			t.Errorf("%s: only from the client %q, only from mcptray %q", name, less(theirs.launch, ours.launch), less(ours.launch, theirs.launch))
		case theirs.tools == 0 && row.State == "skipped":
			t.Errorf("%s: the client has no tools, and mcptray cannot tell: %s", name, row.Detail)
		}
		if seen[name].tools == 0 {
			lacking = append(lacking, name)
		}
	}
	if !slices.Equal(lacking, slices.Sorted(strings.FieldsSeq(h.lacks))) {
		t.Errorf("the client lacks %q\nits exit code was %d: %.400s",
			strings.Join(lacking, " "), ending.Code, cmp.Or(ending.Stderr, ending.Stdout))
	}
	t.Logf("compared %d entries, with %d known to differ", len(names), len(strings.Fields(h.differs)))
}

func (h home) ask(rig *clienttest.Rig, client clienttest.Client) (offered []string, _ apptest.Ending) {
	if !h.inTerminal {
		return rig.Headless(client)
	}
	terminal := rig.Open(client)
	defer terminal.Close()
	return terminal.Ask(), apptest.Ending{Stdout: terminal.Screen()}
}

func less(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// countToolsOf allows for each client's way to join the names of a server and a tool.
func countToolsOf(server string, offered []string) (count int) {
	own := regexp.MustCompile(`^(mcp_+)?` + server + `[-_.]+tool_\d$`)
	for _, tool := range offered {
		if own.MatchString(tool) {
			count++
		}
	}
	return count
}

// rowInProject prefers the project's entry to the user's of that name, as every client does.
func rowInProject(report apptest.Report, name, project string) (found apptest.Row) {
	for _, row := range report.Servers {
		if row.Name == name && (found.ID == "" || strings.Contains(row.ID, project)) {
			found = row
		}
	}
	return found
}
