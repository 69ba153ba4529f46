package spec

import (
	"time"

	"mcptray/internal/health"
)

// A Client is the part of a client's declaration that is needed once its files have been read. It is read-only.
type Client struct {
	ID    health.Client
	Title string
	// Graphical and Traits are what its entries start with.
	Graphical bool
	Traits    Traits
	// GatesProjects marks a client whose trust in a folder can be read, so that a project's entry which is not off is accepted.
	GatesProjects bool
	// IsExtension marks a client that also runs inside an editor's process.
	IsExtension bool

	Programs []Program
	Log      Log
	// Reconnect is the way to get back a server that it has lost; "" if none is known.
	Reconnect health.Advice
	// SandboxVariables are set for a command that it runs in its sandbox.
	SandboxVariables []string
	// KeepsDeadSession marks a client that goes on using its HTTP session after an outage, and records nothing of it.
	KeepsDeadSession bool

	// VariableSyntax is how an entry refers to the client's variable NAME; "" if it cannot.
	VariableSyntax string
	// ForwardsVariables marks a client whose entries list the variables to pass on instead.
	ForwardsVariables bool

	// ToolRules has no rule for a fault that the client mends by itself.
	ToolRules []ToolRule
	ToolLimit ToolLimit
	// Sending is as seen in its requests to a model.
	Sending health.Sending
}

// Traits are the ways in which clients differ about the same server. The zero
// value describes an unknown client.
type Traits struct {
	NoSignIn          bool          // cannot sign in by OAuth
	OwnCredentials    bool          // the entry sends credentials itself
	NoSSEFallback     bool          // does not try health.SSE after a refused POST
	LenientReplies    bool          // known not to use the TypeScript SDK's checks
	TakesFlaws        Flaws         // those with which it still loads a tool
	RejectsDuplicates bool          // drops the list if a name repeats
	IgnoresCwd        bool          // starts a command in its own folder, whatever the entry says
	NoShebang         bool          // does not read a script's #! line on Windows
	StartupTimeout    time.Duration // gives up on a slower handshake; 0 if unknown
}

// CanSignIn reports whether a 401 is for the client's own OAuth login to answer.
func (t Traits) CanSignIn() bool { return !t.NoSignIn && !t.OwnCredentials }

// A Program is one way in which a client runs, such as its terminal program or its editor.
type Program struct {
	// Names are those of its executable, its title or its script, and Paths are parts of where one of them lies, all in lower case.
	Names, Paths []string
	// ExactNames are file names of its executable that decide by their letter case, before all else.
	ExactNames []string
	// Helpers are parts of the command lines, in lower case, of those of its processes that are not the client.
	Helpers []string
	// OwnNode names an executable that it runs on in place of Node, as may its servers.
	OwnNode string

	Habits Habits
	// DaemonArgument is the argument that makes it serve several windows.
	DaemonArgument string
	// DetachedArgument marks a daemon that has no window of its own.
	DetachedArgument string
	// WindowArguments mark those of an editor's many processes that may hold servers.
	WindowArguments []string
	// ChoosingArguments make it load other servers than its files name.
	ChoosingArguments []string
	KeepsEntries      bool // an edit of its files changes nothing until the user reconnects
	Graphical         bool // its own folder says nothing about the project
	RunsExtensions    bool // the clients that are extensions run inside it
	Lazy              bool // it starts servers on demand
	HoldsPipes        bool // it stays connected to a server whose wrapper has died

	// LoadsProfile, if set, reports whether a process with these arguments loads the entries of a profile.
	LoadsProfile func(args []string, profile string) bool
	// SessionLocks, if set, gives the folder that has a file for each open session. getenv reads the process's environment.
	SessionLocks func(home string, getenv func(name string) string) string
}

// Habits are how a program treats its servers, as seen by running it. The zero value is one that has not been run.
type Habits struct {
	Lifetime Lifetime
	// QuitsFast marks a program that is gone, or has started the server again, within 3 s of its own SIGTERM to it.
	QuitsFast bool
	// MaxRestartDelay is set if it restarts a server by itself. The delay doubles up to this, and starts afresh once
	// the server has run that long.
	MaxRestartDelay time.Duration
	// Daemon marks a process that serves several windows, and outlives them.
	Daemon bool
}

// A Lifetime says how long a program keeps a server running.
type Lifetime uint8

// The lifetimes.
const (
	UnknownLifetime Lifetime = iota // it may stop one at any time, by any means
	UntilQuit                       // only a quit, a reload or a switch in its config stops one
	AtWill                          // it may also stop one, politely, and leave no trace in its config
)
