package web

import (
	"bytes"
	"encoding/base64"
	"hash/fnv"
	"html/template"
	"log"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcptray/assets"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// A part is a piece of the page that an update can replace by itself.
type part struct {
	ID       string        `json:"-"`
	Version  uint32        `json:"version"` // of the HTML
	HTML     template.HTML `json:"html"`
	template string
	data     any // whatever its template takes
}

func (p *part) render(language i18n.Language) error {
	var html strings.Builder
	if err := templatesIn(language).ExecuteTemplate(&html, p.template, p.data); err != nil {
		return err
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(html.String()))
	p.HTML, p.Version = template.HTML(strings.TrimSpace(html.String())), hash.Sum32() // the template has escaped it
	return nil
}

// A summary is what the browser's tab shows.
type summary struct {
	Language i18n.Language `json:"language"`
	Title    string        `json:"title"`
	Icon     template.URL  `json:"icon"`
}

func summaryOf(snapshot *health.Snapshot) summary {
	language := i18n.Choose(snapshot.Language)
	return summary{Language: language, Title: language.Summary(snapshot) + " · mcptray", Icon: iconOf(snapshot.Overall())}
}

// A page has fixed places for its sections, and a list of cards whose order changes.
type page struct {
	summary
	Key      string
	Sections map[string]*part
	Cards    []*part
}

func (p page) parts() []*part {
	return slices.AppendSeq(slices.Clone(p.Cards), maps.Values(p.Sections))
}

// iconOf is carried by the page, which needs an icon even when there is no mcptray left to fetch it from.
func iconOf(state health.State) template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(assets.PNG(state)))
}

// compose gives the page's parts, not yet rendered.
func (s *Server) compose(snapshot *health.Snapshot) page {
	servers := snapshot.ProblemsFirst()
	cards := newCards(servers, s.pastOf(servers), s.signIn.Load())
	events := eventsOf(cards)
	whole := newOverview(snapshot, cards, events, time.Now())

	p := page{summary: summaryOf(snapshot), Key: s.currentKey(), Sections: map[string]*part{}}
	section := func(name string, data any) { p.Sections[name] = &part{ID: name, template: name, data: data} }
	section("summary", whole)
	section("client-filter", clientsOf(cards))
	section("notices", whole)
	section("extras", snapshot)
	section("events", newTimeline(cards, events))
	section("windows", newRunning(snapshot))
	section("matrix", newMatrix(cards))
	section("costs", newCosts(snapshot))

	var unchecked []*part
	for _, c := range cards {
		next := &part{ID: handleOf(c.ID), template: "card", data: c}
		if c.Prominent() {
			p.Cards = append(p.Cards, next)
		} else {
			unchecked = append(unchecked, next)
		}
	}
	if len(unchecked) > 0 {
		p.Cards = slices.Concat(p.Cards, []*part{{ID: "unchecked", template: "unchecked"}}, unchecked)
	}
	return p
}

// pastOf gives the timeline of each entry, by its id.
func (s *Server) pastOf(servers []health.Server) map[string]health.Timeline {
	var ids []string
	for _, server := range servers {
		for _, use := range server.Uses {
			ids = append(ids, use.ID)
		}
	}
	return s.config.Timelines(ids)
}

// whole renders the first response.
func (p page) whole() ([]byte, error) {
	for _, next := range p.parts() {
		if err := next.render(p.Language); err != nil {
			return nil, err
		}
	}
	var html bytes.Buffer
	err := templatesIn(p.Language).ExecuteTemplate(&html, "page", p)
	return html.Bytes(), err
}

func (s *Server) servePage(w http.ResponseWriter, _ *http.Request) {
	snapshot, _ := s.config.Snapshot()
	html, err := s.compose(snapshot).whole()
	if err != nil {
		log.Printf("page: %v", err)
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(html)
}
