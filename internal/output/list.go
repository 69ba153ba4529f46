package output

import (
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// List is the object of list --json.
type List struct {
	Servers      []listed  `json:"servers"`      // the entries
	CommentedOut []string  `json:"commentedOut"` // the ids of DeepSeek Harness rows that are commented out
	Problems     []problem `json:"problems"`     // what is wrong with configs, the settings and mcptray's own files
}

type listed struct {
	ID        string            `json:"id"`        // its client, its profile or project, and its name
	Name      string            `json:"name"`      // its name in the config
	Client    health.Client     `json:"client"`    // whose entry it is
	Source    string            `json:"source"`    // the file that it is in
	Profile   string            `json:"profile"`   // the client's profile, or ""
	Project   string            `json:"project"`   // the project's folder, or ""
	Transport health.Transport  `json:"transport"` // how it is reached
	Command   string            `json:"command"`   // the program, or ""
	Args      []string          `json:"args"`      // its arguments
	Env       map[string]string `json:"env"`       // the variables that the entry adds
	Cwd       string            `json:"cwd"`       // the folder that the entry sets
	URL       string            `json:"url"`       // the address, or ""
	Headers   map[string]string `json:"headers"`   // the headers that are sent to it
	Disabled  bool              `json:"disabled"`  // it is switched off in its client
	SkipCause health.Cause      `json:"skipCause"` // why mcptray does not check an entry that is not disabled, or ""
	Detail    string            `json:"detail"`    // why it is not checked, in words
	Hint      string            `json:"hint"`      // what to do

	reason health.Reason
}

// NewList gives the JSON form of a listing.
func NewList(listing []health.ListedEntry, base *health.Snapshot) List {
	list := List{Servers: []listed{}, CommentedOut: commentedOut(base), Problems: problems(base)}
	for _, e := range listing {
		item := listed{
			ID: e.ID, Name: e.Name, Client: e.Client, Source: e.Source, Profile: e.Profile, Project: e.Project,
			Transport: e.Transport, Command: e.Command, Args: append([]string{}, e.Args...), Env: nonNil(e.Env),
			Cwd: e.Cwd, URL: e.URL, Headers: nonNil(e.Headers), Disabled: e.Unchecked.State == health.Off, reason: e.Unchecked.Reason,
		}
		if !item.Disabled {
			item.SkipCause = item.reason.Cause
		}
		item.Detail, item.Hint = i18n.English.Detail(item.reason), i18n.English.Hint(item.reason)
		list.Servers = append(list.Servers, item)
	}
	return list
}

func nonNil(values map[string]string) map[string]string {
	if values == nil {
		return map[string]string{}
	}
	return values
}

// List prints the entries under their files.
func (t Terminal) List(list List, base *health.Snapshot) {
	var heading string
	for _, item := range list.Servers {
		if next := item.Client.Title() + "  " + i18n.Path(item.Source); next != heading {
			if heading != "" {
				t.Line("")
			}
			heading = next
			t.Line(t.styled(bold, heading))
		}
		verdict := cell{text: t.Language.Say(i18n.TerminalWillCheck), style: stateStyles[health.OK]}
		if !item.reason.IsZero() {
			verdict = cell{text: t.Language.Say(i18n.TerminalWontCheck, "why", t.Language.Detail(item.reason)), style: stateStyles[health.Warn]}
		}
		endpoint := item.URL + strings.Join(append([]string{item.Command}, item.Args...), " ")
		below := []string{"id: " + item.ID, string(item.Transport) + ": " + endpoint}
		if item.Cwd != "" {
			below = append(below, "cwd: "+item.Cwd)
		}
		below = slices.Concat(below, pairLines("env: ", "=", item.Env), pairLines("header: ", ": ", item.Headers))
		for i, line := range below {
			below[i] = strings.ReplaceAll(safetext.Text(line), "\n", `\n`)
		}
		cells := []cell{{text: "  " + i18n.Path(item.Name)}, verdict}
		t.grid([]row{{cells: cells, below: append(below, t.hint(t.Language.Hint(item.reason))...)}})
	}
	t.commentedOut(base)
	t.Problems(base)
}

func pairLines(prefix, separator string, values map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, prefix+name+separator+values[name])
	}
	return lines
}
