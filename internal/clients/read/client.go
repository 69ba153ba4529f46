// Package read turns config files into entries by the rules that a Client declares. It knows no client by name.
package read

import (
	"cmp"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/network"
)

// A Client declares all that is particular to one AI client. Fields left zero mean the common way, or the reading
// that cannot raise a false alarm.
type Client struct {
	spec.Client

	// UserFiles and ProjectFiles list the weakest first.
	UserFiles    func(*Scan) []Source
	ProjectFiles []string // relative to the project, with slashes
	Lookalikes   Lookalikes
	// KnownAs has other path endings that tell a named file is this client's. Claims tells so by the content, and gives
	// where the servers are, or nil.
	KnownAs []string
	Claims  func(File) Locator

	Format     *Format
	Strictness Strictness
	TopKey     string // of the map of servers; "mcpServers" if empty
	MergesKeys bool   // a stronger file changes an entry key by key, not whole
	// DropsFileOverEntry marks a client that drops a file over one invalid entry.
	DropsFileOverEntry bool
	// HasLocalEntries marks a client whose user file also holds entries for single projects.
	HasLocalEntries bool

	Dialect   Dialect
	Variables []Substitution
	// Environment is what the client passes to a child; nil passes everything.
	Environment func(Machine) Env
	// ProjectEnvFiles are where it takes variables from in the folder that it is started in, the weakest first.
	ProjectEnvFiles []string

	OAuth OAuthKeys
	// Editor names the settings folder of the build of VS Code that it is, or runs in. The proxy set there counts.
	Editor string
	// Proxy corrects a route that follows the usual variables.
	Proxy func(*Draft, *network.Route)

	// Prepare may rewrite an entry before its fields are read.
	Prepare Steps
	// Adjust handles the keys that only this client has, once the common ones are read.
	Adjust func(*Draft)
	// Policy builds the client's project records and gates; nil means that it has none.
	Policy func(*Reader) Policy
	// Plugins finds what is installed. It is not called for a file that the user names.
	Plugins       func(*Reader) PluginSet
	PluginRejects PluginRejects
}

// ServersKey is the top key of the map of servers.
func (c *Client) ServersKey() string { return cmp.Or(c.TopKey, "mcpServers") }

// PluginRejects is what the real client was seen to refuse in a plugin's files. The loss is the plugin's alone.
type PluginRejects struct{ Manifest, Servers document.Quirk }

// Steps are changes to a draft, made in order.
type Steps []func(*Draft)

func (list Steps) run(d *Draft) {
	for _, step := range list {
		step(d)
	}
}

// A Dialect gives the keys of an entry. Of several names for one thing, the first
// that is present counts.
type Dialect struct {
	// Reshape turns a client's other layouts into the flat one.
	Reshape func(*document.Node) *document.Node

	Command, Env, URL, Headers []string // default: those very words
	TypeKey                    []string // default: type
	Untyped                    bool     // has no type key at all
	HTTPURL                    string   // a key that means HTTP whatever the type
	URLFirst                   bool     // an untyped entry with both is remote
	CommandList                ListUse  // the program and its arguments as one list
	IgnoresCwd                 bool
	EnvFile                    bool
	// TextOnly has the fields in which a number or a boolean costs the entry.
	TextOnly Part
	Schema   Schema

	// Types, if set, holds every value of the type key that the client takes.
	// If not, every common one is taken, and the fields decide in case of doubt.
	Types   map[string]Via
	BareURL Via // for a URL without a type
	// NotServerKeys excuse an entry that has neither command nor URL.
	NotServerKeys []string

	OffSwitch OffSwitch
	// IgnoresSwitches marks a client that was seen to pass over the other off switches.
	IgnoresSwitches bool
	Timeouts        []spec.TimeoutKey
	// OnlyTools and ExceptTools list the tools to offer and to leave out.
	OnlyTools, ExceptTools string
}

// A ListUse says whether the command is written as one list.
type ListUse uint8

// The uses of a list.
const (
	ListOptional ListUse = iota + 1
	ListRequired
)

// An OffSwitch says which keys turn an entry off. Switches combine as bits.
type OffSwitch uint8

// The off switches.
const (
	DisabledTrue OffSwitch = 1 << iota
	EnabledFalse
)
