package check

import (
	"encoding/json"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch/proc"
)

// A Result is what one check observed.
type Result struct {
	Transport health.Transport
	Failure   health.Reason // zero if every stage passed
	Challenge []string      // the WWW-Authenticate headers of a refusal
	Body      string        // the start of an HTTP answer that was a refusal, or not MCP
	Refusal   Refusal

	// CertificateExpiry is when the first certificate of the verified chain runs out; zero without TLS.
	CertificateExpiry time.Time

	ServerName    string
	ServerVersion string
	Protocol      string
	Modern        bool // answered only to server/discover
	UsedSSE       bool // answered only after the fallback to SSE
	OffersTools   bool

	Listed        bool          // the list was read to its end, or the server offers none
	Tools         []Tool        // distinct by name
	Flaw          health.Reason // the first thing in the replies, outside the tools, that strict clients refuse
	ToolFlaws     []ToolFlaw    // the first of each kind
	DuplicateTool string        // the first name listed twice
	BOM           bool          // a byte order mark came before a reply, where clients expect none
	LongestLine   int           // stdio only

	Handshake time.Duration // includes starting the process
	List      time.Duration
	CPU       time.Duration // used by the command and its descendants

	ExitCode *int   // set if the process ended before its time
	Stderr   string // the tail
	Stdout   string // the last short lines that were not JSON, if the handshake failed
	// NotCached names the launcher that gave up because it was kept to its cache.
	NotCached string
	// Interpreter is the program that a #! script was given to, on Windows.
	Interpreter string

	// Running are a monitored command's processes as the check ended, and Detached is one that it has left in a session of its own.
	Running  []proc.Spec
	Detached Helper
}

// A Refusal describes an HTTP answer outside 2xx. The zero value is none.
type Refusal struct {
	Request   string // the JSON-RPC method that was refused, or GET for a stream
	MediaType string
	Software  string // the Server header
	RPCCode   int    // of the JSON-RPC error in the body; 0 if there is none
}

// A ToolFlaw is a field of a tool that is out of shape.
type ToolFlaw struct {
	Kind        spec.Flaws
	Tool, Field string
}

// A Helper is a process that has outlived its server. The zero value is none.
type Helper struct {
	PID     int
	Program string // without its folder
}

// Elapsed is the time to the verdict; cleaning up is not counted.
func (r Result) Elapsed() time.Duration { return r.Handshake + r.List }

// A Tool is one element of a server's list.
type Tool struct {
	Name        string
	Description string
	Definition  json.RawMessage
}
