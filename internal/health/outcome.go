package health

import "time"

// An Outcome is the verdict on a server, with what its check saw. It is stored as the
// last result, so its JSON names are a format.
type Outcome struct {
	Verdict                    // the worst of its entries'
	ByEntry map[string]Verdict `json:"byEntry,omitempty"` // by id, for the entries whose verdict is another
	Affects []Client           `json:"affects,omitempty"` // set if the failure is not every client's

	At        time.Time     `json:"at,omitzero"` // zero if it was not checked
	Handshake time.Duration `json:"handshake,omitempty"`
	List      time.Duration `json:"list,omitempty"`
	CPU       time.Duration `json:"cpu,omitempty"`   // what the commands that the check started have used, with their descendants
	ToolCount *int          `json:"tools,omitempty"` // nil unless the list was read
	Tools     []Tool        `json:"-"`

	ServerName    string   `json:"serverName,omitempty"`
	ServerVersion string   `json:"serverVersion,omitempty"`
	Protocol      string   `json:"protocol,omitempty"`
	Modern        bool     `json:"modern,omitempty"`
	SignedIn      bool     `json:"signedIn,omitempty"` // checked with mcptray's own token
	ExitCode      *int     `json:"exitCode,omitempty"`
	Stderr        string   `json:"-"`
	Excerpt       []string `json:"-"` // the lines of Stderr that tell what went wrong

	// Harm is why the check should not be repeated unasked, if it should not.
	Harm Reason `json:"-"`
	// Dependencies are the files and folders of the packages that a command was seen to run on.
	Dependencies []string `json:"-"`

	// CertificateExpiry is when the first certificate of the server's chain runs out; zero without TLS.
	CertificateExpiry time.Time `json:"certificateExpiry,omitzero"`
}

// Unchecked is the outcome of a server that was not contacted.
func Unchecked(state State, cause Cause) Outcome {
	return Outcome{Verdict: Verdict{State: state, Reason: Reason{Cause: cause}}}
}

// Checked reports whether the server was contacted.
func (o Outcome) Checked() bool { return !o.At.IsZero() }

// Elapsed is the time to the verdict.
func (o Outcome) Elapsed() time.Duration { return o.Handshake + o.List }

// VerdictOf gives the verdict on one of the row's entries.
func (o Outcome) VerdictOf(entryID string) Verdict {
	if own, differs := o.ByEntry[entryID]; differs {
		return own
	}
	return o.Verdict
}

// A Tool is one of a server's tools. It is stored, so its JSON names are a format.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Size        int    `json:"size"`   // of its definition, in bytes
	Digest      uint64 `json:"digest"` // of its definition, whatever the order of its keys
	// Unsent is the part of Size that no model gets: all but the name, the description and the input schema.
	Unsent     int         `json:"unsent,omitempty"`
	Parameters []Parameter `json:"parameters,omitempty"`

	Definition *Definition `json:"-"` // nil unless a lock file needs it
}

// A Parameter is one property of a tool's input schema.
type Parameter struct {
	Name   string `json:"name"`
	Digest uint64 `json:"digest"`
}

// Digests gives the digest of each tool, by name. Two lists with equal digests differ at most in order.
func Digests(tools []Tool) map[string]uint64 {
	digests := make(map[string]uint64, len(tools))
	for _, tool := range tools {
		digests[tool.Name] = tool.Digest
	}
	return digests
}
