package check

import "time"

// A Cause is a stable code for why something is not ok. Other packages declare
// their own; package words has the prose for all of them.
type Cause string

// Causes that a check can observe.
const (
	CauseNotFound     Cause = "not-found"    // Subject: command
	CauseNoDir        Cause = "no-cwd"       // Subject: folder
	CauseCannotStart  Cause = "cannot-start" // Subject: command; Text
	CauseExited       Cause = "exited"       // Number: exit code; Text: the telling stderr line
	CauseKilled       Cause = "killed"       // Subject: signal; Text: the telling stderr line
	CauseTimeout      Cause = "timeout"      // Wait; Subject: transport
	CauseRefused      Cause = "refused"      // Subject: host; Number: port
	CauseDNS          Cause = "dns"          // Subject: host
	CauseTLS          Cause = "tls"          // Text
	CauseProxy        Cause = "proxy"        // Text
	CauseNetwork      Cause = "network"      // Text
	CauseClosed       Cause = "closed"       // the connection ended before the reply
	CauseBadRequest   Cause = "bad-request"  // Subject: the config key that cannot be sent
	CauseHTTP         Cause = "http"         // Number: status; Text
	CauseRedirect     Cause = "redirect"     // Number: status; Subject: target
	CauseUnauthorized Cause = "unauthorized" // Number: status
	CauseRateLimited  Cause = "rate-limited" // Wait: Retry-After, if given
	CauseSessionLost  Cause = "session-lost" // 404 for a session that it had just issued
	CauseNotMCP       Cause = "not-mcp"      // Text: what came instead
	CauseRPC          Cause = "rpc-error"    // Number: code; Text
	CauseOldProtocol  Cause = "old-protocol" // Subject: the revision that it accepts
	CauseNewProtocol  Cause = "new-protocol" // Subject: the revisions that it wants
	CauseInUse        Cause = "in-use"       // Text
	CauseNoToolsArray Cause = "bad-list"
	CauseCursorLoop   Cause = "cursor-loop"
	CauseTooManyPages Cause = "too-many-pages" // Number: the limit
	CauseTooLarge     Cause = "too-large"      // Number: the limit in MiB
	CauseCancelled    Cause = "cancelled"
)

// Causes that Judge adds, as a verdict or as a note.
const (
	CauseSignIn        Cause = "sign-in"
	CauseMalformed     Cause = "malformed"      // Subject: the field of a reply
	CauseBadTool       Cause = "bad-tool"       // Subject: tool; Text: field
	CauseDuplicateTool Cause = "duplicate-tool" // Subject: tool
	CauseLongLine      Cause = "long-line"      // Number: the limit in MiB
	CauseModernOnly    Cause = "modern-only"
	CauseSSEOnly       Cause = "sse-only"
	CauseSlow          Cause = "slow" // Wait: the client's limit
	CauseNoTools       Cause = "no-tools"
)

// A Stage is the part of a check that failed.
type Stage string

// The stages, in order.
const (
	StageStart     Stage = "start"
	StageHandshake Stage = "handshake"
	StageList      Stage = "list"
)

// A Reason is a cause with its arguments. The zero value means "nothing wrong".
// It is stored in the history, so its JSON names are a format.
type Reason struct {
	Cause   Cause         `json:"cause,omitempty"`
	Stage   Stage         `json:"stage,omitempty"`
	Subject string        `json:"subject,omitempty"` // the thing at fault: a command, host, tool or key
	Text    string        `json:"text,omitempty"`    // the server's, parser's or system's own words
	Number  int           `json:"number,omitempty"`
	Wait    time.Duration `json:"wait,omitempty"`
}

// IsZero reports that there is no cause.
func (r Reason) IsZero() bool { return r.Cause == "" }

// Error lets a Reason travel as an error. Users see package words' text instead.
func (r Reason) Error() string { return string(r.Cause) + " " + r.Subject + " " + r.Text }
