package clients

import (
	"sync"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// declared lists the clients besides DSH, in the order of the inventory.
var declared = sync.OnceValue(func() []*client {
	return []*client{
		claudeDesktop(), claudeCode(), cursor(), vscode(), windsurf(), codex(), gemini(), zed(),
		cline(), roo(), openCode(), goose(), copilot(), kiro(), lmStudio(),
		qwen(), antigravity(), junie(), trae(), kimi(), warp(), amp(), kilo(), crush(), continueDev(),
	}
})

// A client describes how one program stores and launches servers. Fields left zero
// mean the common way, or the reading that cannot raise a false alarm.
type client struct {
	id        health.Client
	graphical bool
	traits    spec.Traits

	// userFiles and projectFiles list the weakest first.
	userFiles    func(*configscan.Scan) []source
	projectFiles []string // relative to the project, with slashes
	knownAs      []string // other path endings that tell a file is this client's
	format       *configscan.Format
	strictness   configscan.Strictness
	topKey       string // of the map of servers; "mcpServers" if empty
	mergesKeys   bool   // a stronger file changes an entry key by key, not whole
	// oneSpoilsAll marks a client that drops a file over one invalid entry.
	oneSpoilsAll bool

	spelling  spelling
	variables []substitution
	// environment is what the client passes to a child; nil passes everything.
	environment func(configscan.Machine) configscan.Env
	// prepare may rewrite an entry before its fields are read.
	prepare steps
	// adjust handles the keys that only this client has, once the common ones are read.
	adjust func(*draft)
	// policy builds the client's project records and gates; nil means openPolicy.
	policy func(*reading) policy
	// plugins finds what is installed. It is not called for a file that the user names.
	plugins func(*reading) pluginSet
}

// steps are changes to a draft, made in order.
type steps []func(*draft)

func (list steps) run(d *draft) {
	for _, step := range list {
		step(d)
	}
}

// A source is a file that may hold servers.
type source struct {
	path    string
	profile string
	// The rest override the client's own.
	format     *configscan.Format
	serversAt  func(root *document.Node) *document.Node
	variables  []substitution
	strictness *configscan.Strictness
	// minor marks a file that is not worth naming among the places searched.
	minor bool
}

func sources(paths ...string) []source {
	list := make([]source, len(paths))
	for i, path := range paths {
		list[i].path = path
	}
	return list
}

// A spelling gives the keys of an entry. Of several names for one thing, the first
// that is present counts.
type spelling struct {
	// reshape turns a client's other layouts into the flat one.
	reshape func(*document.Node) *document.Node

	command, env, url, headers []string // default: those very words
	typeKey                    []string // default: type
	untyped                    bool     // has no type key at all
	httpURL                    string   // a key that means HTTP whatever the type
	urlFirst                   bool     // an untyped entry with both is remote
	commandList                usage    // the program and its arguments as one list
	ignoresCwd                 bool
	envFile                    bool
	// textOnly has the fields in which a number or a boolean costs the entry.
	textOnly field
	schema   schema

	// types, if set, holds every value of the type key that the client takes.
	// If not, every common one is taken, and the fields decide in case of doubt.
	types   map[string]route
	bareURL route // for a URL without a type
	// notServerKeys excuse an entry that has neither command nor URL.
	notServerKeys []string

	offSwitch offSwitch
	// ignoresSwitches marks a client that was seen to pass over the other off switches.
	ignoresSwitches bool
	timeouts        []timeoutKey
}

type usage uint8

const (
	optional usage = iota + 1
	required
)

// An offSwitch says which keys turn an entry off. Switches combine as bits.
type offSwitch uint8

const (
	disabledTrue offSwitch = 1 << iota
	enabledFalse
)

type timeoutKey struct {
	key  string
	unit time.Duration
}

// serverKeys keeps a large JSON file small: ~/.claude.json can hold 50 MB of history.
var serverKeys = document.Shape{
	"mcpServers": nil, "mcp_servers": nil, "servers": nil, "mcp": nil, "mcp.servers": nil,
	"context_servers": nil, "context_server_timeout": nil, "env": nil,
	"settings": {"mcp": nil, "mcp.servers": nil},
	"powers":   {"mcpServers": nil},
	"security": {"folderTrust": nil},
	"projects": {"*": {
		"mcpServers": nil, "hasTrustDialogAccepted": nil, "disabledMcpServers": nil,
		"enabledMcpjsonServers": nil, "disabledMcpjsonServers": nil, "enableAllProjectMcpServers": nil,
	}},
}

var (
	jsonFormat = configscan.Format{Keep: serverKeys, Validate: wantSettings, NeedsContent: true}
	// An editor's file may be left blank.
	jsoncFormat = configscan.Format{Keep: serverKeys, Validate: wantSettings}
	tomlFormat  = configscan.Format{Syntax: document.TOML}
	yamlFormat  = configscan.Format{Syntax: document.YAML, Validate: wantSettings}
	// wholeJSON is for small files whose keys are not known beforehand.
	wholeJSON    = configscan.Format{Validate: wantSettings}
	dotenvFormat = configscan.Format{Syntax: document.Dotenv}
	plainText    = configscan.Format{Syntax: document.Plain}
)

func wantSettings(root *document.Node) *document.Error {
	if root == nil || root.Is(document.Map) {
		return nil
	}
	return &document.Error{Line: root.Line, Reason: health.Reason{Cause: health.CauseNotSettings}}
}

// notPlainJSON is what JSON.parse refuses in a file read as UTF-8.
const notPlainJSON = document.BOM | document.UTF16 | document.Comment | document.TrailingComma

// sdkEnvironment is what the TypeScript SDK passes on by default.
func sdkEnvironment(m configscan.Machine) configscan.Env { return m.Env.Only(sdkNames(m)...) }

func sdkNames(m configscan.Machine) []string {
	if m.IsWindows() {
		return []string{
			"APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PROCESSOR_ARCHITECTURE",
			"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
			"LOGONSERVER", "USERDOMAIN", "WINDIR", // Node adds these to any child's, but neither COMSPEC nor PATHEXT
		}
	}
	return []string{"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"}
}
