// Package spec holds plain types: what each client declares about itself, and what the config readers produce,
// which is an Entry for each server of each client.
package spec

import (
	"cmp"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// Scope says whose word an entry is.
type Scope int

// The scopes.
const (
	// User entries come from the user's own files, or from a file that they named.
	User Scope = iota
	// Local entries are the user's own, for one project.
	Local
	// Project entries come from a file inside a project: a stranger's code.
	Project
)

// A Standing is what a client makes of an entry when it reads its config.
type Standing string

// The standings.
const (
	Loaded      Standing = ""
	SwitchedOff Standing = "off"        // disabled, pending or rejected
	Unknowable  Standing = "unknowable" // only the client can tell how it is launched
	Refused     Standing = "refused"
)

// A Launch is how a client reaches a server, with its variables resolved.
type Launch struct {
	Transport health.Transport
	Command   string
	Args      []string
	Env       map[string]string // only what the entry adds or forwards
	Cwd       string            // only what the entry sets
	URL       string
	Headers   map[string]string
}

// A TimeoutKey holds a start-up timeout.
type TimeoutKey struct {
	Key  string
	Unit time.Duration
	// IsVariable marks a variable of the client's environment, rather than a key of the entry.
	IsVariable bool
}

// An Entry is one server as one client sees it.
type Entry struct {
	Name    string
	Client  health.Client
	Owner   *Client // read it through Declared
	Profile string  // a DSH or editor profile, or whatever else tells two user files of a client apart
	Project string  // the folder, for Local and Project entries
	Scope   Scope
	Plugin  string // the name of the plugin or extension that it came with, if any
	Source  string // the file to edit
	Line    int

	Launch
	// Inherited is the environment that the client puts under Env, as NAME=value.
	// Entries share it, so it is read-only.
	Inherited []string
	// ClientEnv is the client's own environment, of which Inherited may be only a part. It is read-only too.
	ClientEnv []string
	// Route is the client's proxy and authorities, for an entry with a URL; nil for mcptray's own.
	Route *network.Route
	// DefaultCwd is where the client starts the command when Cwd is empty, and what a
	// relative Cwd is resolved against; "" if that cannot be known.
	DefaultCwd string
	// Timeout is a start-up timeout that the user wrote in the config; 0 if none.
	Timeout time.Duration
	// TimeoutKey is where the user would raise it; zero if the client has no such setting.
	TimeoutKey TimeoutKey
	// Graphical marks a desktop app, which may not see the login shell's PATH.
	Graphical bool
	// Traits are the ways of its client. OwnCredentials is not the reader's to set.
	Traits Traits
	// Tools is the entry's choice among the server's tools.
	Tools ToolFilter
	// App is the OAuth app that the entry names, if any.
	App App
	// Secrets are values substituted into the launch that must never be shown.
	Secrets []string

	// Standing says what the client makes of the entry, and Reason says why.
	Standing Standing
	Reason   health.Reason
	// IfApproved is what Standing and Reason would be for an entry that awaits the user's approval.
	IfApproved struct {
		Standing Standing
		Reason   health.Reason
	}
	// Untrusted marks an entry of a project that the user has yet to trust in its client.
	Untrusted bool
	// OffIn has the project folders in which a user-wide entry is switched off.
	OffIn []string
	// Mistake is a likely mistake that explains a failure, should the check fail.
	Mistake health.Reason
	// Ignored has the keys that were meant to do something, and that the client passes over.
	Ignored []health.Reason
	// IgnoredCredentials names a key that holds credentials for a URL, which the client does not send.
	IgnoredCredentials health.Reason
}

// ID is what choices and history attach to: client, profile or project, and name.
func (e Entry) ID() string {
	parts := []string{string(e.Client)}
	for _, part := range []string{e.Profile, e.Project} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(append(parts, e.Name), ":")
}

// Declared is what the entry's client declares about itself: nothing, for an entry that came from no client's file.
func (e Entry) Declared() *Client { return cmp.Or(e.Owner, &undeclared) }

var undeclared Client

// Settle gives the entry a standing unless it has one: later faults may be mere consequences.
func (e *Entry) Settle(standing Standing, reason health.Reason) {
	if e.Standing == Loaded {
		e.Standing, e.Reason = standing, reason
	} else if e.Reason.Cause == health.CauseApprovalPending && e.IfApproved.Standing == Loaded {
		e.IfApproved.Standing, e.IfApproved.Reason = standing, reason
	}
}

// An Inventory is the outcome of reading every config.
type Inventory struct {
	Entries      []Entry // DSH first; ids are unique
	CommentedOut []health.CommentedOut
	Problems     []health.Problem
	Read         []string          // the config files read, DSH's first
	Searched     []health.Searched // the main config file of each client, there or not, for "where did it look?"
	// Consulted is every file and listed folder, there or not, whose change could
	// change this inventory.
	Consulted []string
	// ByProject has, by folder, those of them that one project alone needs.
	ByProject map[string][]string
	InUse     ProjectsInUse
}

// ProjectsInUse says where clients run, and which entries of those projects they have loaded, as they are on disk now.
type ProjectsInUse struct {
	Folders  []ClientFolder
	Accepted []string // entry ids, in order
}

// A ClientFolder is a folder that a running client may take for its project.
type ClientFolder struct {
	Client health.Client
	Folder string
}
