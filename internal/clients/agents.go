package clients

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

func openCode() *client {
	return &client{
		id: "opencode",
		userFiles: func(s *configscan.Scan) []source {
			folder := filepath.Join(s.XDGConfig(), "opencode")
			files := []source{
				{path: filepath.Join(folder, "config.json"), minor: true},
				{path: filepath.Join(folder, "opencode.json")},
				{path: filepath.Join(folder, "opencode.jsonc"), minor: true},
				{path: s.InHome(".opencode", "opencode.json"), minor: true},
				{path: s.InHome(".opencode", "opencode.jsonc"), minor: true},
			}
			if custom := s.PathFrom("OPENCODE_CONFIG", ""); custom != "" {
				files = append(files, source{path: custom})
			}
			if custom := s.PathFrom("OPENCODE_CONFIG_DIR", ""); custom != "" {
				files = append(files, sources(filepath.Join(custom, "opencode.json"), filepath.Join(custom, "opencode.jsonc"))...)
			}
			return files
		},
		projectFiles: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"},
		format:       &jsoncFormat,
		strictness:   configscan.Strictness{Doubts: document.UTF16, Stops: true},
		oneSpoilsAll: true,
		topKey:       "mcp",
		mergesKeys:   true,
		spelling: spelling{
			env:           []string{"environment"},
			commandList:   required,
			types:         map[string]route{"local": viaStdio, "remote": viaHTTPThenSSE},
			notServerKeys: []string{"enabled"}, // switches a server that an organisation supplies
			offSwitch:     enabledFalse | disabledTrue,
			schema: schema{
				numbers: []string{"timeout"}, booleans: []string{"enabled"}, notNull: []string{"command", "environment", "headers", "timeout"},
			},
			timeouts: []timeoutKey{{"timeout", time.Millisecond}},
		},
		variables: []substitution{
			{brackets: bareBraces, forms: envPrefix | filePrefix, in: everywhere, unset: unsetEmpty},
		},
		adjust: adjustOpenCode,
		policy: func(r *reading) policy { return openCodePolicy{openPolicy{r}} },
	}
}

func adjustOpenCode(d *draft) {
	d.Traits.NoSignIn = d.node.Get("oauth").IsFalse()
	d.Traits.StartupTimeout = d.Timeout
	if !d.node.Has("type") {
		d.refuse(health.Reason{Cause: health.CauseBadTransport, Subject: "type", Text: d.spelling.typeNames()})
	}
	// Whatever has "enabled" passes for a mere switch, so the entry is lost and the file is not.
	if d.node.Get("enabled").Is(document.Bool) {
		d.invalid = false
	}
}

type openCodePolicy struct{ openPolicy }

// files include those of the folders above, as far as the repository's root.
func (p openCodePolicy) files(folder string) []source {
	if !slices.Contains(p.namedProjects, folder) {
		return p.openPolicy.files(folder)
	}
	chain := p.fromRepositoryRoot(folder)
	if !isThere(filepath.Join(chain[0], ".git")) {
		chain = p.belowHome(folder)
	}
	return slices.Concat(p.filesAbove(folder, chain), p.openPolicy.files(folder))
}

func goose() *client {
	return &client{
		id:     "goose",
		traits: spec.Traits{LenientTools: true},
		userFiles: func(s *configscan.Scan) []source {
			folder := appDataOrXDG(s, "Block/goose/config", "goose")
			if root := s.PathFrom("GOOSE_PATH_ROOT", ""); root != "" {
				folder = filepath.Join(root, "config")
			}
			return sources(filepath.Join(folder, "config.yaml"))
		},
		format:     &yamlFormat,
		strictness: configscan.Strictness{Doubts: document.UTF16},
		topKey:     "extensions",
		spelling: spelling{
			command: []string{"cmd"},
			env:     []string{"envs"},
			url:     []string{"uri"},
			types: map[string]route{
				"stdio": viaStdio, "streamable_http": viaHTTP,
				"builtin": notAServer, "platform": notAServer, "frontend": notAServer, "inline_python": notAServer,
			},
			bareURL:   viaHTTP,
			offSwitch: enabledFalse,
			timeouts:  []timeoutKey{{"timeout", time.Second}},
		},
		adjust: adjustGoose,
	}
}

func adjustGoose(d *draft) {
	own := maps.Collect(d.pairs("envs", inEnv))
	// Goose looks for a secret in its environment before it opens its store.
	for _, name := range d.node.Get("env_keys").Scalars() {
		if _, written := own[name]; written {
			continue
		}
		if value, set := d.reading.ownEnv.Lookup(strings.ToUpper(name)); set {
			own[name], d.Secrets = value, append(d.Secrets, value)
		} else {
			d.skip(health.CauseClientValue, "env_keys")
		}
	}
	for name, header := range d.Headers {
		d.Headers[name] = shellStyle.replace(header, func(reference string) (string, bool) {
			value, set := own[reference]
			if secret.InVariable(reference, value) {
				d.Secrets = append(d.Secrets, value)
			}
			return value, set
		})
	}
	slices.Sort(d.Secrets)
	if d.Transport == health.Stdio {
		for name, value := range own {
			d.setEnv(name, value)
		}
		prependGooseSearchPaths(d)
	}
}

func prependGooseSearchPaths(d *draft) {
	const key = "GOOSE_SEARCH_PATHS"
	m, list := d.reading.Machine, d.from.root.Get(key)
	if written, err := document.Parse([]byte(m.Env.Get(key)), document.JSON, nil); err == nil && written.Root != nil {
		list = written.Root
	}
	folders := list.Scalars()
	for i, folder := range folders {
		folders[i] = m.ExpandTilde(folder)
	}
	if len(folders) > 0 {
		d.childEnv = d.childEnv.With("PATH", strings.Join(append(folders, m.Env.Get("PATH")), m.ListSeparator()))
	}
}

func copilot() *client {
	return &client{
		id:           "copilot",
		userFiles:    func(s *configscan.Scan) []source { return sources(copilotFile(s, "mcp-config.json")) },
		projectFiles: []string{".github/mcp.json", sharedProjectFile},
		knownAs:      []string{".copilot/mcp-config.json"},
		spelling: spelling{
			types:           map[string]route{"local": viaStdio, "stdio": viaStdio, "http": viaHTTP, "streamable-http": viaHTTP, "sse": viaSSE},
			bareURL:         viaHTTP,
			textOnly:        everywhere,
			ignoresSwitches: true,
			offSwitch:       disabledTrue,
			schema: schema{
				numbers: []string{"timeout"}, positive: []string{"timeout"}, booleans: []string{"disabled"},
				notNull: []string{"type", "args", "env", "cwd", "headers", "timeout"},
			},
			timeouts: []timeoutKey{{"timeout", time.Millisecond}},
		},
		variables: []substitution{{brackets: shellStyle, forms: plainName | withDefault, in: everywhere, unset: unsetKept}},
		adjust:    func(d *draft) { d.Cwd = d.reading.ExpandTilde(d.Cwd) },
		policy:    func(r *reading) policy { return &copilotPolicy{openPolicy: openPolicy{r}} },
	}
}

func copilotFile(s *configscan.Scan, name string) string {
	return filepath.Join(s.PathFrom("COPILOT_HOME", s.InHome(".copilot")), name)
}

var copilotSettings = configscan.Format{Validate: wantSettings, Keep: document.Shape{
	"disabledMcpServers": nil, "trustedFolders": nil, "trusted_folders": nil,
}}

type copilotPolicy struct {
	openPolicy
	trusted []string
}

func (p *copilotPolicy) projects() []string {
	state := p.OpenSupport(copilotFile(p.Scan, "config.json"), &copilotSettings, "").Root
	p.trusted = cmp.Or(state.Get("trustedFolders"), state.Get("trusted_folders")).Scalars()
	return p.trusted
}

// files are those from the repository's root down to a trusted folder.
func (p *copilotPolicy) files(folder string) []source {
	isTrusted := func(path string) bool {
		return slices.ContainsFunc(p.trusted, func(trusted string) bool { return p.Within(path, trusted) })
	}
	if !isTrusted(folder) {
		return nil
	}
	var files []source
	for _, step := range p.fromRepositoryRoot(folder) {
		if isTrusted(step) {
			files = append(files, p.fileIn(step))
		}
	}
	for i := range files {
		files[i].format, files[i].serversAt = &wholeJSON, wrappedOrBare
	}
	return files
}

// fileIn picks one file of a folder: the shared one hides Copilot's own.
func (p *copilotPolicy) fileIn(folder string) source {
	own, shared := filepath.Join(folder, ".github", "mcp.json"), filepath.Join(folder, sharedProjectFile)
	if !p.Exists(shared) {
		return source{path: own}
	}
	if isThere(own) {
		p.suspect(own, shared, folder)
	}
	return source{path: shared}
}

// wrappedOrBare allows for a file that is nothing but the map of servers.
func wrappedOrBare(root *document.Node) *document.Node {
	if !root.Has("mcpServers") && holdsServers(root) {
		return root
	}
	return root.Get("mcpServers")
}

func (p *copilotPolicy) review(_ project, servers []definition) []definition {
	if len(servers) > 0 {
		settings := p.OpenSupport(filepath.Join(filepath.Dir(p.layers[0].path), "settings.json"), &copilotSettings, "")
		switchOff(servers, disabled, listedIn(settings.Root.Get("disabledMcpServers")))
	}
	return servers
}
