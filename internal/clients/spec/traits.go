package spec

import "time"

// Traits are the ways in which clients differ about the same server. The zero
// value describes an unknown client.
type Traits struct {
	NoSignIn          bool          // cannot sign in by OAuth
	OwnCredentials    bool          // the entry sends credentials itself
	LegacyOnly        bool          // cannot talk to a server that refuses initialize
	NoSSEFallback     bool          // does not try health.SSE after a refused POST
	LenientTools      bool          // known not to use the TypeScript SDK's checks
	RejectsDuplicates bool          // drops the list if a name repeats
	IgnoresCwd        bool          // starts a command in its own folder, whatever the entry says
	NoShebang         bool          // does not read a script's #! line on Windows
	StartupTimeout    time.Duration // gives up on a slower handshake; 0 if unknown
}

// CanSignIn reports whether a 401 is for the client's own OAuth login to answer.
func (t Traits) CanSignIn() bool { return !t.NoSignIn && !t.OwnCredentials }
