// Package check runs one MCP handshake and tool listing, and reports what it observed.
// It judges nothing, produces no prose and masks no secrets.
//
// It has its own MCP client because a monitor must say why a handshake failed. The Go SDK's client hides HTTP statuses,
// stops at a banner on stdout, accepts a reply with no tools, and leaves grandchildren running.
package check

import (
	"net/http"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/environ"
	"mcptray/internal/sys/network"
)

// Limits on what one check accepts from a server.
const (
	MaxReplyBytes = 32 << 20
	MaxPages      = 1000
)

// A Target is everything needed to reach one server.
type Target struct {
	Transport health.Transport

	Command string
	Args    []string
	Environ []string // the child's whole environment, as NAME=value
	Dir     string
	// FromCache forbids a launcher to download or update anything.
	FromCache bool
	// NoShebang refuses a #! script on Windows, for clients that would not run it.
	NoShebang bool

	URL     string
	Headers map[string]string
	// Route is the client's proxy and authorities; nil for mcptray's own.
	Route *network.Route
	// Connections lets a later request share the check's connection; nil for one of the check's own.
	Connections http.RoundTripper
	// TrySSE falls back to the SSE transport when the server refuses a POST.
	TrySSE bool

	// Timeout bounds each stage separately.
	Timeout time.Duration
	// Modern opens with server/discover, for a server already seen to need it.
	Modern bool
	// Slot may be nil, if no other check runs at the same time.
	Slot LargeReplySlot
	// Monitored is set if the check will be repeated, and so looks at what a command runs and what it leaves behind.
	Monitored bool
	// Leaving is called when only the wait for a command's processes is left. It may be nil.
	Leaving func()
	// HandshakeOnly stops before the listing.
	HandshakeOnly bool
	// Call is made after the listing. It is nil unless the user has named a tool.
	Call *Call
}

// Getenv gives the value that the command gets for a variable, or "".
func (t Target) Getenv(name string) string {
	return environ.Get(t.Environ, name)
}
