package web

import (
	"embed"
	"fmt"
	"hash/fnv"
	"html/template"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

//go:embed templates
var templateFiles embed.FS

// parsed fills at the first use of each language: most runs never show the page.
var parsed = struct {
	sync.Mutex
	byLanguage map[i18n.Language]*template.Template
}{byLanguage: map[i18n.Language]*template.Template{}}

func templatesIn(language i18n.Language) *template.Template {
	parsed.Lock()
	defer parsed.Unlock()
	if parsed.byLanguage[language] == nil {
		parsed.byLanguage[language] = template.Must(template.New("").Funcs(functionsIn(language)).ParseFS(templateFiles, "templates/*"))
	}
	return parsed.byLanguage[language]
}

// functionsIn gives the templates the language and the clock, so that their data needs neither.
func functionsIn(language i18n.Language) template.FuncMap {
	return template.FuncMap{
		"lang": func() i18n.Language { return language }, "say": language.Say, "count": language.Count,
		"mark": i18n.Mark, "clients": i18n.Clients, "path": shortPath,
		"explain": func(outcome health.Outcome) explanation { return explain(language, outcome) },
		"state":   func(name health.State) health.State { return name }, // gives a literal its type
		"icon":    iconOf, "handle": handleOf, "copyHandle": handleOfCopy,

		"when":      func(at time.Time) string { return language.Moment(at, time.Now()) },
		"day":       func(at time.Time) string { return language.Day(at, time.Now()) },
		"dayStrip":  func(past health.Timeline) strip { return newStrip(language, past, lastDay, time.Now()) },
		"weekStrip": func(past health.Timeline) strip { return newStrip(language, past, lastWeek, time.Now()) },
		"plot":      func(past health.Timeline) plot { return newPlot(past.Responses, time.Now()) },
	}
}

// shortPath is a file's name, safe to show and with ~ for the home folder.
func shortPath(path string) string {
	home, _ := os.UserHomeDir()
	if inside, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(inside) {
		path = filepath.Join("~", inside)
	}
	return i18n.Path(path)
}

// handleOf stands for a row's id or a file's path in anchors and forms, which could not carry every name unharmed.
func handleOf(name string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return fmt.Sprintf("s%x", hash.Sum64())
}

// handleOfCopy differs for a later process with the same pid.
func handleOfCopy(process health.Connection) string {
	return handleOf(fmt.Sprint(process.PID, process.Started.UnixNano()))
}
