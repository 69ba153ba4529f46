package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gopkg.in/yaml.v3"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/roster/settings"
	"mcptray/internal/web/metrics"
)

const (
	regenerate = "go test ./cmd/mcptray -run TestReference -update"
	english    = i18n.English
)

// TestReference fills the templates in testdata/reference from the program's own tables, and compares them with docs/reference.
func TestReference(t *testing.T) {
	source := parseSource(t, "../../internal")
	pages, err := template.New("").Funcs(template.FuncMap{
		"commands": commandSections, "sharedFlags": sharedFlagTables,
		"settingsTemplate": func() string { return settingsTemplate(t) },
		"causes":           source.causeSections, "advice": source.adviceSections,
		"value": source.value, "asTyped": strings.NewReplacer(" min", "m", " s", "s").Replace, "fields": source.fieldTable,
		"clients": func() []clientSection { return clientSections(t, source) }, "sdkVariables": sdkVariables,
		"metrics": metricsTable, "alertRules": alertRulesTable,
	}).ParseGlob("testdata/reference/*.md")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("testdata/reference/*.md")
	for _, file := range files {
		name := filepath.Base(file)
		var page bytes.Buffer
		fmt.Fprintf(&page, "<!-- Generated from the code and cmd/mcptray/testdata/reference/%s by: %s -->\n\n", name, regenerate)
		if err := pages.ExecuteTemplate(&page, name, nil); err != nil {
			t.Error(err)
			continue
		}
		compareOrUpdate(t, "../../docs/reference/"+name, page.String())
	}
	wantNamed(t, "settings.md", source.settingsKeys())
	wantNamed(t, "causes.md", health.Causes())
}

func compareOrUpdate(t *testing.T, path, want string) {
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if string(got) == want {
		return
	}
	lines := strings.Split(string(got), "\n")
	lacking := slices.DeleteFunc(strings.Split(want, "\n"), func(line string) bool { return slices.Contains(lines, line) })
	t.Errorf("%s is stale. Run: %s\n%s", path, regenerate, strings.Join(lacking[:min(len(lacking), 3)], "\n"))
}

// wantNamed fails unless each name begins a row of a table on the page.
func wantNamed[T ~string](t *testing.T, page string, names []T) {
	text, _ := os.ReadFile("../../docs/reference/" + page)
	for _, name := range names {
		if !bytes.Contains(text, []byte("\n| `"+name+"` |")) {
			t.Errorf("%s has no row for %s", page, name)
		}
	}
	if len(names) == 0 {
		t.Errorf("found nothing that %s should name", page)
	}
}

var (
	markup      = regexp.MustCompile("[\\\\`*<\\[$~]|\\b_|_\\b")
	placeholder = regexp.MustCompile(`\{([a-zA-Z]+)\}`)
	flagInText  = regexp.MustCompile(`(^| )(--[a-z-]+)`)
)

// prose keeps the program's words from being read as Markdown, and sets the places for values in italics.
func prose(text string) string {
	text = markup.ReplaceAllString(strings.ReplaceAll(text, " {stage}", ""), `\$0`)
	return flagInText.ReplaceAllString(placeholder.ReplaceAllString(text, "*$1*"), "$1`$2`")
}

// code lists the names that are not empty, each once.
func code(names ...string) string {
	var spans []string
	for _, name := range names {
		if span := "`" + name + "`"; name != "" && !slices.Contains(spans, span) {
			spans = append(spans, span)
		}
	}
	return strings.Join(spans, ", ")
}

func table(rows [][]string, headings ...string) string {
	if len(rows) == 0 {
		return ""
	}
	text := "| " + strings.Join(headings, " | ") + " |\n" + strings.Repeat("|---", len(headings)) + "|\n"
	for _, row := range rows {
		for _, cell := range row {
			text += "| " + strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell) + " "
		}
		text += "|\n"
	}
	return strings.TrimSuffix(text, "\n")
}

// paragraphs joins those that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func describedRoot() *cobra.Command {
	root := newRoot(&options{})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	describe(root, english)
	return root
}

func flagRow(flag *pflag.Flag) []string {
	value, usage := pflag.UnquoteUsage(flag)
	return []string{code(strings.TrimSpace("--" + flag.Name + " " + value)), prose(usage)}
}

func commandSections() string {
	root := describedRoot()
	var overview [][]string
	var sections []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		if !cmd.HasParent() || !cmd.HasSubCommands() {
			overview = append(overview, []string{"[" + code(path) + "](#" + strings.ReplaceAll(path, " ", "-") + ")", prose(cmd.Short)})
			sections = append(sections, commandSection(cmd))
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(root)
	return paragraphs(table(overview, "Command", "What it does"), paragraphs(sections...))
}

func commandSection(cmd *cobra.Command) string {
	var own [][]string
	var shared []string
	for _, group := range groupFlags(cmd) {
		group.VisitAll(func(flag *pflag.Flag) {
			switch {
			case flag.Name == "help":
			case flag.Name != "version" && cmd.Root().LocalFlags().Lookup(flag.Name) != nil:
				shared = append(shared, "--"+flag.Name)
			default:
				own = append(own, flagRow(flag))
			}
		})
	}
	about, also := cmd.Long, ""
	if about == "" {
		about = cmd.Short + "."
	}
	if shared != nil {
		also = "It takes these [shared flags](#shared-flags): " + code(shared...) + "."
	}
	usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	if cmd.Example != "" {
		usage = strings.ReplaceAll(usage+"\n"+cmd.Example, "\n  ", "\n")
	}
	return paragraphs("## "+cmd.CommandPath(), "```text\n"+usage+"\n```", prose(about), table(own, "Flag", "Meaning"), also)
}

func sharedFlagTables() string {
	var tables []string
	for i, group := range groupFlags(describedRoot()) {
		var rows [][]string
		group.VisitAll(func(flag *pflag.Flag) {
			if flag.Name != "version" {
				rows = append(rows, flagRow(flag))
			}
		})
		tables = append(tables, table(rows, english.Say(flagGroups[i].heading), "Meaning"))
	}
	return paragraphs(tables...)
}

func settingsTemplate(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := settings.Create(path, english); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

func (s *source) causeSections() string {
	var sections []string
	for _, group := range s.groupsOf("health", "cause") {
		var rows [][]string
		for _, name := range group.codes {
			detail, hint := english.Say(i18n.Phrase("cause."+name+".detail")), english.Say(i18n.Phrase("cause."+name+".hint"))
			rows = append(rows, []string{code(name), code(string(health.Cause(name).State())), prose(detail), prose(hint)})
		}
		sections = append(sections, "### "+group.title, table(rows, "Cause", "State", "What mcptray says", "What to do"))
	}
	return paragraphs(sections...)
}

func (s *source) adviceSections() string {
	var sections []string
	for _, group := range s.groupsOf("health", "advice") {
		var lines []string
		for _, name := range group.codes {
			lines = append(lines, "- "+prose(english.Say(i18n.Phrase("advice."+name))))
		}
		sections = append(sections, "### "+group.title, strings.Join(lines, "\n"))
	}
	return paragraphs(sections...)
}

func metricsTable() (string, error) {
	var scrape strings.Builder
	err := metrics.Write(&scrape, &health.Snapshot{})
	var rows [][]string
	for _, match := range regexp.MustCompile(`# HELP (\S+) (.*)\n# TYPE \S+ (\w+)`).FindAllStringSubmatch(scrape.String(), -1) {
		rows = append(rows, []string{code(match[1]), match[3], prose(match[2])})
	}
	return table(rows, "Metric", "Type", "Meaning"), err
}

func alertRulesTable() (string, error) {
	text, err := os.ReadFile("../../packaging/prometheus/mcptray.rules.yml")
	if err != nil {
		return "", err
	}
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, Expr, For    string
				Labels, Annotations map[string]string
			}
		}
	}
	err = yaml.Unmarshal(text, &file)
	var rows [][]string
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			says := regexp.MustCompile(`\{\{ \$(?:labels\.)?(\w+) \}\}`).ReplaceAllString(rule.Annotations["summary"], "*$1*")
			rows = append(rows, []string{code(rule.Alert), says, rule.For, rule.Labels["severity"], code(rule.Expr)})
		}
	}
	return table(rows, "Alert", "Says", "After", "Severity", "Condition"), err
}
