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
	GeneratedAt  string              `json:"generatedAt"`          // when the checks ended
	Config       string              `json:"config"`               // the first file that was read, DeepSeek Harness's if any; or ""
	Servers      []server            `json:"servers"`              // one for each server, however many clients have it
	CommentedOut []string            `json:"commentedOut"`         // the ids of DeepSeek Harness rows that are commented out
	EDT          []project           `json:"edt"`                  // the 1C:EDT projects
	OrphanPorts  []int               `json:"orphanPorts"`          // ports in the EDT range that speak MCP and belong to no project
	Problems     []problem           `json:"problems"`             // what is wrong with configs, the settings and mcptray's own files
	Differences  []health.Difference `json:"differences,omitzero"` // with --lock, how the tools differ from the lock file
}

type server struct {
	ID        string           `json:"id"`        // the id of its first entry
	Name      string           `json:"name"`      // its name in the config
	Label     string           `json:"label"`     // the name, made unique where two servers share one
	Transport health.Transport `json:"transport"` // how it is reached
	Endpoint  string           `json:"endpoint"`  // its URL or command line, with secrets masked
	verdict
	Clients []health.Client `json:"clients"`       // the clients that have it
	Affects []health.Client `json:"affects"`       // whom a failure affects, if not all of them
	Notes   []string        `json:"notes"`         // remarks that do not change the state
	Live    []connection    `json:"live"`          // its connections in the running clients
	Old     bool            `json:"old,omitempty"` // the result is stale

	Stage         health.Stage `json:"stage,omitempty"`           // the part of the check that failed
	ServerName    string       `json:"serverName,omitempty"`      // as the server gives it
	ServerVersion string       `json:"serverVersion,omitempty"`   // as the server gives it
	Protocol      string       `json:"protocolVersion,omitempty"` // the revision that was agreed
	ExitCode      *int         `json:"exitCode,omitempty"`        // the exit code of a command that has ended
	Stderr        string       `json:"stderr,omitempty"`          // the end of a failing command's stderr, masked
}

type connection struct {
	Client      health.Client          `json:"client"`            // whose connection it is
	State       health.ConnectionState `json:"state"`             // what has become of it
	PID         *int                   `json:"pid"`               // the server's process; null if none was seen
	MemoryBytes *uint64                `json:"memoryBytes"`       // the memory of that process and its children
	ClientPID   *int                   `json:"clientPid"`         // the client's process
	Folder      string                 `json:"folder"`            // the folder that the client runs in, or ""
	Symptom     health.Symptom         `json:"symptom,omitempty"` // what was seen of a connection that does not work
}

type verdict struct {
	State  health.State `json:"state"`  // the verdict
	MS     *int64       `json:"ms"`     // milliseconds to the verdict; null if it was not checked
	Tools  *int         `json:"tools"`  // how many it has; null unless the list was read
	Detail string       `json:"detail"` // what is wrong
	Cause  health.Cause `json:"cause"`  // why it is not ok, or ""
	Hint   string       `json:"hint"`   // what to do
	Fix    string       `json:"fix"`    // a command that does it, quoted for your shell, or ""
}

type project struct {
	Project string `json:"project"` // the name of its folder
	URL     string `json:"url"`     // its address
	verdict
}

type problem struct {
	File       string       `json:"file"`           // the file or folder
	Line       int          `json:"line,omitempty"` // the line in it
	Detail     string       `json:"detail"`         // what is wrong
	Cause      health.Cause `json:"cause"`          // the code for it
	Hint       string       `json:"hint"`           // what to do
	Unreadable bool         `json:"unreadable"`     // whether it gives exit code 2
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
	OK         bool    `json:"ok"`         // a round of checks has run, whatever it found
	FetchedAt  *int64  `json:"fetchedAt"`  // when it ended, in Unix milliseconds; null until then
	DurationMS int64   `json:"durationMs"` // how long it took, in milliseconds
	Refreshing bool    `json:"refreshing"` // a round is running
	Error      *string `json:"error"`      // why there is no monitor to answer. A bad file is among the problems
	Data       *Data   `json:"data"`       // the results; null until the first round has ended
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
