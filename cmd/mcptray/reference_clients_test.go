package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health/i18n"
)

// A clientSection is what a client's declaration says. The template adds what its functions do.
type clientSection struct {
	ID, Title, Anchor, Table string
	Plugins, Log             bool // whether mcptray reads them
}

func clientSections(t *testing.T, s *source) (sections []clientSection) {
	m := emptyMachine{home: filepath.Join(t.TempDir(), "home"), root: filepath.Join(t.TempDir(), "root")}
	for _, call := range nodesIn[*ast.CallExpr](s, "clients") {
		if function, ok := call.Fun.(*ast.SelectorExpr); ok && function.Sel.Name == "PathFrom" {
			m.variables = append(m.variables, literal(call.Args[0]))
		}
	}
	for _, c := range clients.Declarations() {
		var rows [][]string
		if c.UserFiles != nil {
			rows = slices.Concat(m.fileRows(c), entryRows(c), mistakeRows(c))
		}
		rows = slices.DeleteFunc(append(rows, runningRows(c)...), func(row []string) bool { return row[1] == "" })
		anchor := strings.ToLower(strings.ReplaceAll(c.Title, " ", "-"))
		sections = append(sections, clientSection{
			ID: string(c.ID), Title: c.Title, Anchor: anchor, Table: table(rows, "Id", code(string(c.ID))),
			Plugins: c.Plugins != nil, Log: c.Log.Files != nil,
		})
	}
	return sections
}

func sdkVariables(goos string) string { return code(read.SDKNames(read.Machine{GOOS: goos})...) }

// An emptyMachine poses as each system in turn, with no file on it.
type emptyMachine struct {
	home, root string
	variables  []string // that some client takes a path from
}

func (m emptyMachine) userFiles(c *read.Client, goos string, environ ...string) (paths []string) {
	environ = append(environ, "APPDATA=%APPDATA%", "LOCALAPPDATA=%LOCALAPPDATA%")
	scan := new(read.Cache).Begin(read.Machine{Home: m.home, GOOS: goos, SystemRoot: m.root, Env: read.NewEnv(environ, goos)})
	drive := map[string]string{"windows": "C:"}[goos]
	for _, file := range c.UserFiles(scan) {
		paths = append(paths, strings.NewReplacer(m.home, "~", m.root, drive, `\`, "/").Replace(file.Path))
	}
	return paths
}

func (m emptyMachine) fileRows(c *read.Client) [][]string {
	linux, mac, windows := m.userFiles(c, "linux"), m.userFiles(c, "darwin"), m.userFiles(c, "windows")
	everywhere := func(path string) bool {
		return slices.Contains(linux, path) && slices.Contains(mac, path) && slices.Contains(windows, path)
	}
	only := func(paths []string) string { return code(slices.DeleteFunc(slices.Clone(paths), everywhere)...) }
	common := slices.DeleteFunc(slices.Clone(linux), func(path string) bool { return !everywhere(path) })
	var moving []string
	for _, name := range slices.Sorted(slices.Values(append(m.variables, "XDG_CONFIG_HOME"))) {
		if name != "" && !slices.Equal(m.userFiles(c, "linux", name+"=/elsewhere"), linux) {
			moving = append(moving, "$"+name)
		}
	}
	alike := only(linux) == only(mac)
	return [][]string{
		{"Files on Linux" + when(alike, " and macOS"), only(linux)},
		{"Files on macOS", when(!alike, only(mac))},
		{"Files on Windows", strings.ReplaceAll(only(windows), "/", `\`)},
		{"Files on every system", code(common...)},
		{"Variables that move them", code(moving...)},
		{"A project's files", code(c.ProjectFiles...)},
		{"A project's variables", code(c.ProjectEnvFiles...)},
	}
}

func when(is bool, text string) string {
	if !is {
		return ""
	}
	return text
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// named lists the words of the bits that are set. The words are in the order of the bits.
func named[B ~uint8 | ~uint16](bits B, words ...string) string {
	for i := range words {
		words[i] = when(bits&(1<<i) != 0, words[i])
	}
	return joined(", ", words...)
}

func entryRows(c *read.Client) [][]string {
	d, app := c.Dialect, c.OAuth
	or := func(keys []string, usual string) []string {
		if keys == nil {
			return []string{usual}
		}
		return keys
	}
	keys := slices.Concat(
		or(d.Command, "command"), []string{when(d.CommandList != read.ListRequired, "args")}, or(d.Env, "env"),
		[]string{when(!d.IgnoresCwd, "cwd"), when(d.EnvFile, "envFile")}, or(d.URL, "url"), []string{d.HTTPURL}, or(d.Headers, "headers"),
	)
	var timeouts, variables []string
	for _, key := range d.Timeouts {
		timeouts = append(timeouts, code(key.Key)+" in "+strings.TrimPrefix(key.Unit.String(), "1"))
	}
	if usual := c.Traits.StartupTimeout; usual != 0 {
		timeouts = append(timeouts, durationText(usual)+" by default")
	}
	for _, pass := range c.Variables {
		variables = append(variables, substitutionText(pass))
	}
	types := code(slices.Sorted(maps.Keys(d.Types))...)
	redirect := app.Usual.Host + when(app.Usual.Port != 0, fmt.Sprint(":", app.Usual.Port)) + app.Usual.Path
	return [][]string{
		{"Servers are under", code(c.ServersKey()) + when(c.MergesKeys, "; a project's entry is laid over yours key by key")},
		{"Keys of an entry", code(keys...) + when(d.CommandList == read.ListRequired, "; the command is one list with its arguments")},
		{"Transports", when(!d.Untyped && d.Types != nil, code(or(d.TypeKey, "type")...)+" is one of "+types)},
		{"A URL with no type", cmp.Or(when(d.Types[""] == read.BadType, viaText[read.BadType]), viaText[d.BareURL])},
		{"Off switch in an entry", named(d.OffSwitch, "`disabled` is true", "`enabled` is false")},
		{"Start-up timeout", joined("; ", timeouts...)},
		{"Lists that choose tools", code(d.OnlyTools, d.ExceptTools)},
		{"Variables", joined("<br>", variables...)},
		{"Keys of an OAuth app", code(app.ID, app.Secret, app.Scopes, app.Port, app.URL, app.FilePort, app.FileURL)},
		{"Its usual redirect", when(redirect != "", code("http://"+redirect))},
	}
}

var viaText = map[read.Via]string{
	read.ViaHTTPThenSSE: "Streamable HTTP, then SSE", read.ViaHTTP: "Streamable HTTP", read.ViaSSE: "SSE",
	read.BadType: "refused", read.NotLoaded: "not loaded: the file is for commands only",
}

func substitutionText(pass read.Substitution) string {
	brackets := map[read.Brackets]string{read.BareBraces: "{…}", read.Percents: "%…%"}[pass.Brackets]
	forms := named(pass.Forms, "V", "V:-x", "env:V", "file:path", "workspaceFolder", "userHome, /", "config:k, input:id")
	var written []string
	for form := range strings.SplitSeq(forms, ", ") {
		written = append(written, strings.Replace(cmp.Or(brackets, "${…}"), "…", form, 1))
	}
	unset := map[read.UnsetRule]string{
		read.UnsetUnknown: "makes the server `skipped`", read.UnsetKept: "stays as written", read.UnsetEmpty: "is empty",
	}[pass.Unset]
	return code(append(written, when(pass.Brackets == read.ShellStyle, "$V"))...) + when(pass.Brackets == read.Percents, " on Windows") +
		when(pass.In != read.Everywhere, " in "+partsText(pass.In)) + "; an unset one " + unset
}

func partsText(parts read.Part) string {
	return named(parts, "`command`, `args`", "`cwd`", "`env`", "`url`", "`headers`")
}

func quirksText(quirks document.Quirk) string {
	return named(quirks, "a BOM", "UTF-16", "a comment", "a trailing comma")
}

func mistakeRows(c *read.Client) [][]string {
	d, wrong := c.Dialect, c.Lookalikes
	refused := joined(", ", quirksText(c.Strictness.Rejects), when(c.DropsFileOverEntry, "one invalid entry"))
	labelled := func(list, label string) string { return when(list != "", list+label) }
	inHome := strings.ReplaceAll(" "+code(wrong.InHome...), " `", " `~/")[1:]
	if wrong.Home != nil {
		inHome = code(wrong.InHome...) + " in its own folder"
	}
	return [][]string{
		{"Refuses a file over", labelled(refused, when(c.Strictness.Stops, "; it then has no server at all"))},
		{"May refuse a file over", quirksText(c.Strictness.Doubts)},
		{"Refuses a plugin over", joined("; ",
			labelled(quirksText(c.PluginRejects.Manifest), " in its manifest"),
			labelled(quirksText(c.PluginRejects.Servers), " in its servers' file"),
		)},
		{"Refuses an entry over", joined("; ",
			when(d.TextOnly != 0, "a number or a boolean in "+partsText(d.TextOnly)),
			when(d.Schema.NotNull != nil, "`null` in "+code(d.Schema.NotNull...)),
			labelled(code(d.Schema.Numbers...), " not a number"), labelled(code(d.Schema.Positive...), " of 0"),
			labelled(code(d.Schema.Booleans...), " not a boolean"),
		)},
		{"Ignores", code(when(d.IgnoresCwd, "cwd"),
			when(d.IgnoresSwitches && d.OffSwitch&read.DisabledTrue == 0, "disabled"),
			when(d.IgnoresSwitches && d.OffSwitch&read.EnabledFalse == 0, "enabled"),
		)},
		{"Never reads servers from", joined("; ",
			labelled(code(wrong.Beside...), " beside its file"), inHome, labelled(code(wrong.Project...), " in a project"),
		)},
	}
}

func runningRows(c *read.Client) [][]string {
	rules := map[bool][]string{} // by whether they are doubtful
	for _, rule := range c.ToolRules {
		rules[rule.Doubtful] = append(rules[rule.Doubtful], toolRuleText(rule))
	}
	if limit := c.ToolLimit; limit.Most > 0 {
		rules[limit.Doubtful] = append(rules[limit.Doubtful], fmt.Sprintf("over %d tools", limit.Most))
	}
	var programs []string
	for _, program := range c.Programs {
		programs = append(programs, program.Names...)
	}
	var logged spec.LogEvent
	for _, phrase := range c.Log.Phrases {
		logged |= phrase.Means
	}
	reconnect := english.Say(i18n.Phrase("advice."+cmp.Or(c.Reconnect, "reconnect-restart")), "client", c.Title)
	return [][]string{
		{"Tools that give `warn`", joined("; ", rules[false]...)},
		{"Tools that give a note", joined("; ", rules[true]...)},
		{"Invalid tools that it takes", cmp.Or(when(c.Traits.TakesFlaws == spec.AnyFlaw, "any that has a name"), flawsText(c.Traits.TakesFlaws))},
		{"Runs as", code(programs...)},
		{"Its log tells of", joined(", ",
			when(logged&spec.LogConnected != 0, "connections"), when(logged&(spec.LogFailed|spec.LogAbsent) != 0, "failures to connect"),
			when(logged&spec.LogSignIn != 0, "a missing sign-in"), when(logged&spec.LogDropped != 0, "lost connections"),
			when(logged&spec.LogStopped != 0, "deliberate stops"), when(logged&(spec.LogCallFailed|spec.LogCallTimedOut) != 0, "failed calls"),
		)},
		{"To reconnect a server", when(programs != nil || c.Reconnect != "", prose(reconnect))},
	}
}

func flawsText(flaws spec.Flaws) string {
	return named(flaws, "no `inputSchema`", "an `inputSchema` of no or the wrong `type`", "invalid `properties` or `required`",
		"`null` or `true` among `properties` or for `required`", "an `outputSchema` that describes no object",
		"an `outputSchema` that is no schema", "a `$ref` in `outputSchema` that leads nowhere", "`null` for an optional field",
		"an optional field of the wrong type")
}

func toolRuleText(rule spec.ToolRule) string {
	name := strings.NewReplacer("{server}", "SERVER", "{tool}", "TOOL").Replace(rule.Form)
	return map[spec.ToolRuleKind]string{
		spec.PlainName:          "a name with anything but letters, digits, `_` and `-`",
		spec.NameLength:         fmt.Sprintf("%s over %d characters", cmp.Or(when(name == "TOOL", "a name"), code(name)), rule.Limit),
		spec.CombinedNameLength: fmt.Sprintf("the server's and the tool's names over %d characters together", rule.Limit),
		spec.PlainParameters:    "a parameter's name with unusual characters",
		spec.NoRootUnion:        "`oneOf`, `anyOf` or `allOf` at the top of a schema",
		spec.ArraysHaveItems:    "an array without `items`",
		spec.ValidSchema:        "an invalid schema",
	}[rule.Kind]
}
