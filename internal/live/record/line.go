package record

import (
	"encoding/json"
	"regexp"
	"time"

	"mcptray/internal/clients/spec"
)

// A line is what a line of a log says.
type line struct {
	time                      time.Time
	means                     spec.LogEvent
	run, session, terminal    string
	server, tool, url, folder string
}

func (l line) has(events spec.LogEvent) bool { return l.means&events != 0 }

// A format is the compiled part of a spec.Log.
type format struct {
	stamp   *regexp.Regexp
	phrases []phrase
}

type phrase struct {
	pattern *regexp.Regexp
	means   spec.LogEvent
}

func compile(log spec.Log) format {
	f := format{stamp: regexp.MustCompile(log.Stamp)}
	for _, p := range log.Phrases {
		f.phrases = append(f.phrases, phrase{regexp.MustCompile(p.Pattern), p.Means})
	}
	return f
}

// stamped reports whether the text is a line of the client's own, and gives its time, run and session.
func (f format) stamped(text []byte) (line, bool) {
	group := match(f.stamp, text)
	if group == nil {
		return line{}, false
	}
	at, err := time.Parse(time.RFC3339, group("time"))
	if err != nil {
		at, err = time.ParseInLocation(time.DateTime, group("time"), time.Local)
	}
	return line{time: at, run: group("run"), session: group("session"), terminal: group("terminal")}, err == nil
}

// interpret fills in what the first matching phrase says, and reports whether there is one.
func (f format) interpret(text []byte, l *line) bool {
	for _, p := range f.phrases {
		if group := match(p.pattern, text); group != nil {
			l.means, l.server, l.tool, l.url, l.folder = p.means, group("server"), group("tool"), group("url"), group("folder")
			return true
		}
	}
	return false
}

// match gives the groups by name, with quoted strings decoded; or nil.
func match(pattern *regexp.Regexp, text []byte) func(name string) string {
	groups := pattern.FindSubmatch(text)
	if groups == nil {
		return nil
	}
	return func(name string) (value string) {
		index := pattern.SubexpIndex(name)
		if index < 0 || len(groups[index]) == 0 {
			return ""
		}
		if groups[index][0] == '"' && json.Unmarshal(groups[index], &value) == nil {
			return value
		}
		return string(groups[index])
	}
}
