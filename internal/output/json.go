// Package output writes a snapshot or a roster for the terminal and for scripts.
package output

import (
	"encoding/json"
	"io"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// Data is the object of check --json and of the status route. Its prose is always
// English, and its arrays are never null.
type Data struct {
	GeneratedAt  string    `json:"generatedAt"`
	Config       string    `json:"config"`
	Servers      []server  `json:"servers"`
	CommentedOut []string  `json:"commentedOut"`
	EDT          []project `json:"edt"`
	OrphanPorts  []int     `json:"orphanPorts"`
	Problems     []problem `json:"problems"`
	// Differences are those from a lock file; nil without one.
	Differences []health.Difference `json:"differences,omitzero"`
}

type server struct {
	ID        string           `json:"id"`
	Name      string           `json:"name"`
	Label     string           `json:"label"`
	Transport health.Transport `json:"transport"`
	Endpoint  string           `json:"endpoint"`
	verdict
	Clients []health.Client `json:"clients"`
	Affects []health.Client `json:"affects"`
	Notes   []string        `json:"notes"`
	Live    []connection    `json:"live"`
	Old     bool            `json:"old,omitempty"`

	Stage         health.Stage `json:"stage,omitempty"`
	ServerName    string       `json:"serverName,omitempty"`
	ServerVersion string       `json:"serverVersion,omitempty"`
	Protocol      string       `json:"protocolVersion,omitempty"`
	ExitCode      *int         `json:"exitCode,omitempty"`
	Stderr        string       `json:"stderr,omitempty"`
}

type connection struct {
	Client      health.Client          `json:"client"`
	State       health.ConnectionState `json:"state"`
	PID         *int                   `json:"pid"`
	MemoryBytes *uint64                `json:"memoryBytes"`
	ClientPID   *int                   `json:"clientPid"`
	Folder      string                 `json:"folder"`
	Symptom     health.Symptom         `json:"symptom,omitempty"`
}

type verdict struct {
	State  health.State `json:"state"`
	MS     *int64       `json:"ms"`
	Tools  *int         `json:"tools"`
	Detail string       `json:"detail"`
	Cause  health.Cause `json:"cause"`
	Hint   string       `json:"hint"`
	Fix    string       `json:"fix"`
}

type project struct {
	Project string `json:"project"`
	URL     string `json:"url"`
	verdict
}

type problem struct {
	File       string       `json:"file"`
	Line       int          `json:"line,omitempty"`
	Detail     string       `json:"detail"`
	Cause      health.Cause `json:"cause"`
	Hint       string       `json:"hint"`
	Unreadable bool         `json:"unreadable"`
}

// Full gives everything, stderr included, for check --json.
func Full(s *health.Snapshot) Data {
	data := Data{
		GeneratedAt: s.RoundEnded.Format(time.RFC3339), Config: s.Config,
		Servers: each(s.Servers, serverOf), EDT: make([]project, len(s.EDT.Projects)),
		CommentedOut: commentedOut(s), OrphanPorts: append([]int{}, s.EDT.OrphanPorts...), Problems: problems(s),
	}
	for i, row := range s.EDT.Projects {
		data.EDT[i] = project{Project: row.Name, URL: row.URL, verdict: verdictOf(row.Outcome)}
	}
	return data
}

// An Envelope is the status route's answer.
type Envelope struct {
	OK         bool    `json:"ok"` // the round ran, whatever it found
	FetchedAt  *int64  `json:"fetchedAt"`
	DurationMS int64   `json:"durationMs"`
	Refreshing bool    `json:"refreshing"`
	Error      *string `json:"error"` // why there is no monitor to answer. A bad file is one of a round's problems.
	Data       *Data   `json:"data"`
}

// NewEnvelope has no data until the first round has ended.
func NewEnvelope(s *health.Snapshot) Envelope {
	answer := Envelope{Refreshing: s.Refreshing}
	if !s.RoundEnded.IsZero() {
		answer.OK, answer.Data = true, new(Public(s))
		answer.FetchedAt, answer.DurationMS = new(s.RoundEnded.UnixMilli()), s.RoundTook.Milliseconds()
	}
	return answer
}

// Public is for the route, which any local account can read: no stderr, not even the
// line of it that a detail quotes.
func Public(s *health.Snapshot) Data {
	public := *s
	public.Servers = make([]health.Server, len(s.Servers))
	for i, row := range s.Servers {
		row.Stderr, row.Verdict = "", row.For(health.LocalProgram)
		public.Servers[i] = row
	}
	return Full(&public)
}

func serverOf(row health.Server) server {
	return server{
		ID: row.ID, Name: row.Name, Label: row.Label, Transport: row.Transport, Endpoint: row.Endpoint,
		verdict: verdictOf(row.Outcome), Clients: row.Clients(), Affects: append([]health.Client{}, row.Affects...),
		Notes: each(row.Notes, i18n.English.Note), Old: row.Old, Stage: row.Reason.Stage, ServerName: row.ServerName,
		ServerVersion: row.ServerVersion, Protocol: row.Protocol, ExitCode: row.ExitCode, Stderr: row.Stderr, Live: connections(row.Live),
	}
}

func verdictOf(o health.Outcome) verdict {
	v := verdict{State: o.State, Tools: o.ToolCount, Cause: o.Reason.Cause, Fix: o.Remedy.Fix}
	v.Detail, v.Hint = i18n.English.Explain(o)
	if o.Checked() {
		v.MS = new(o.Elapsed().Milliseconds())
	}
	return v
}

func connections(live []health.Connection) []connection {
	list := make([]connection, len(live))
	for i, c := range live {
		list[i] = connection{Client: c.Window.Client, State: c.State, Folder: c.Window.Folder, Symptom: c.Symptom}
		if c.PID != 0 {
			list[i].PID, list[i].MemoryBytes = &c.PID, &c.MemoryBytes
		}
		if c.Window.PID != 0 {
			list[i].ClientPID = &c.Window.PID
		}
	}
	return list
}

func commentedOut(s *health.Snapshot) []string {
	ids := make([]string, len(s.CommentedOut))
	for i, row := range s.CommentedOut {
		ids[i] = row.ID
	}
	return ids
}

func problems(s *health.Snapshot) []problem {
	list := make([]problem, len(s.Problems))
	for i, p := range s.Problems {
		list[i] = problem{
			File: p.File, Line: p.Line, Detail: i18n.English.Problem(p),
			Cause: p.Reason.Cause, Hint: i18n.English.Hint(p.Reason), Unreadable: p.Unreadable,
		}
	}
	return list
}

// WriteJSON writes a value indented, with URLs left readable.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// WriteJSONLine writes a value as one line.
func WriteJSONLine(w io.Writer, value any) error {
	return json.NewEncoder(w).Encode(value)
}
