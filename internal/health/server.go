package health

import (
	"cmp"
	"slices"
	"time"
)

// A Use is one config entry behind a server.
type Use struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Client  Client `json:"client"`
	Source  string `json:"source"`
	Line    int    `json:"line,omitempty"`
	Project string `json:"project,omitempty"`
	// Differs names the keys, such as args or env.TOKEN, on which the entries of this name do not all agree.
	Differs []string `json:"-"`
	Offer   Offer    `json:"-"`
}

// An Identity says which server is meant.
type Identity struct {
	ID        string    `json:"id"` // of its first entry
	Name      string    `json:"name"`
	Label     string    `json:"label"` // the name, safe to show and unlike any other
	Transport Transport `json:"transport"`
	Endpoint  string    `json:"endpoint"`
	Uses      []Use     `json:"uses"`
	// EDTRouter marks the server whose tools come and go with the IDE.
	EDTRouter bool `json:"edtRouter,omitempty"`
}

// Matches reports whether a NAME from the user means this server.
func (i Identity) Matches(name string) bool {
	return i.Label == name || slices.ContainsFunc(i.Uses, func(use Use) bool { return use.Name == name || use.ID == name })
}

// Has reports whether an entry is one of the server's.
func (i Identity) Has(entryID string) bool {
	return slices.ContainsFunc(i.Uses, func(use Use) bool { return use.ID == entryID })
}

// Clients lists the clients that use the server, each once.
func (i Identity) Clients() []Client {
	clients := make([]Client, 0, len(i.Uses))
	for _, use := range i.Uses {
		if !slices.Contains(clients, use.Client) {
			clients = append(clients, use.Client)
		}
	}
	return clients
}

// A Server is one row of every listing.
type Server struct {
	Identity  `json:"identity"`
	Outcome   `json:"outcome"`
	Since     time.Time    `json:"since,omitzero"` // when it entered its state
	Live      []Connection `json:"-"`              // what the running clients have of it
	NextCheck time.Time    `json:"-"`              // zero if it is not checked unasked

	Old       bool `json:"-"` // the outcome is from before a restart, sleep or edit
	Checking  bool `json:"-"`
	Checkable bool `json:"-"` // its config and the trust rule allow a check
	Paused    bool `json:"-"`
	Muted     bool `json:"-"`
}

// Waiting reports that the row has no verdict of its own yet: none at all, or only an old one.
func (s Server) Waiting() bool { return s.Old || s.Reason.Cause == CausePending }

// Prominent reports whether the server has a row of its own, not one under "Not checked".
func (s Server) Prominent() bool {
	return s.State.Judged() || s.WantsSignIn() || s.Reason.Cause == CausePending || s.Reason.Cause == CauseNotCounted
}

// A Client is the stable id of an AI client. Package clients declares them.
type Client string

// UnknownClient stands for the client of a named file whose origin cannot be told.
const UnknownClient Client = "config"

var clientTitles = map[Client]string{}

// RegisterClient gives a client its title. Package clients calls it from init, so that what shows a stored id need
// not import the readers.
func RegisterClient(id Client, title string) { clientTitles[id] = title }

// Title is the client's name as its makers write it, or else its id.
func (c Client) Title() string { return cmp.Or(clientTitles[c], string(c)) }

// Transport is how a server is reached.
type Transport string

// The transports. SSE is the HTTP+SSE transport of revision 2024-11-05.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// A ListedEntry is an entry as configured. Its secrets are masked unless the user has asked to see them.
type ListedEntry struct {
	Use
	Profile   string
	Transport Transport
	Command   string
	Args      []string
	Env       map[string]string
	Cwd       string
	URL       string
	Headers   map[string]string
	// Unchecked says why it will not be checked; the zero value if it will.
	Unchecked Verdict
}
