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
)

func (d *draft) setBearer(token string) {
	d.Secrets = append(d.Secrets, token)
	d.setHeader("Authorization", "Bearer "+token)
}

func warp() *client {
	const file = ".warp/.mcp.json"
	return &client{
		id: "warp", graphical: true,
		userFiles:    inHome(file),
		projectFiles: []string{file},
		oneSpoilsAll: true,
		spelling: spelling{
			reshape: func(n *document.Node) *document.Node { return withField(n, "cwd", n.Get("working_directory")) },
			untyped: true,
		},
		prepare: steps{fillWarpVariables},
		adjust:  func(d *draft) { d.DefaultCwd = cmp.Or(d.folder, d.reading.Home) },
	}
}

// fillWarpVariables takes an empty variable for a missing one, as Warp does.
func fillWarpVariables(d *draft) {
	d.fill(dollarBraces, func(name string) (string, bool) {
		value, _ := d.lookUp(name)
		if value == "" {
			d.refuse(health.Reason{Cause: health.CauseUnsetVar, Subject: showableName(name)})
		}
		return value, value != ""
	})
}

const ampTopKey = "amp.mcpServers"

var ampFormat = configscan.Format{Keep: document.Shape{ampTopKey: nil, "mcpServers": nil}, Validate: wantSettings}

func amp() *client {
	return &client{
		id: "amp",
		userFiles: func(s *configscan.Scan) []source {
			return jsonOrJSONC(s.InHome(".config", "amp", "settings"))
		},
		projectFiles: []string{".amp/settings.json"},
		knownAs:      []string{"amp/settings.json", "amp/settings.jsonc"},
		format:       &ampFormat,
		topKey:       ampTopKey,
		variables:    []substitution{{forms: plainName, in: everywhere}},
	}
}

func jsonOrJSONC(stem string) []source {
	return []source{{path: stem + ".json"}, {path: stem + ".jsonc", minor: true}}
}

// kilo is built on OpenCode, and differs only in its files.
func kilo() *client {
	c := openCode()
	c.id, c.knownAs = "kilo", nil
	c.userFiles = func(s *configscan.Scan) []source {
		usual := kiloFolder(s)
		files := slices.Concat([]source{{path: filepath.Join(usual, "config.json")}}, kiloFiles(usual))
		for _, hidden := range kiloHiddenFolders {
			files = append(files, kiloFiles(s.InHome(hidden))...)
		}
		for i := range files {
			files[i].minor = files[i].path != filepath.Join(usual, "kilo.json")
		}
		return files
	}
	c.projectFiles = []string{"kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc"}
	c.policy = func(r *reading) policy { return kiloPolicy{openPolicy{r}, r.IsFolder(kiloFolder(r.Scan))} }
	return c
}

var kiloHiddenFolders = []string{".kilocode", ".kilo"}

func kiloFolder(s *configscan.Scan) string { return filepath.Join(s.XDGConfig(), "kilo") }

func kiloFiles(folder string) []source {
	return append(jsonOrJSONC(filepath.Join(folder, "kilo")), jsonOrJSONC(filepath.Join(folder, "opencode"))...)
}

type kiloPolicy struct {
	openPolicy
	installed bool
}

// files takes in OpenCode's only where Kilo is in use, or every user of OpenCode would see two clients.
func (p kiloPolicy) files(folder string) []source {
	if !p.installed {
		return p.openPolicy.files(folder)
	}
	files := kiloFiles(folder)
	for _, hidden := range kiloHiddenFolders {
		files = append(files, kiloFiles(filepath.Join(folder, hidden))...)
	}
	return files
}

func crush() *client {
	const file = "crush.json"
	return &client{
		id: "crush",
		userFiles: func(s *configscan.Scan) []source {
			data := s.InHome(".local", "share")
			if s.IsWindows() {
				data = s.PathFrom("LOCALAPPDATA", s.InHome("AppData", "Local"))
			}
			return []source{
				{path: filepath.Join(s.PathFrom("CRUSH_GLOBAL_CONFIG", filepath.Join(s.XDGConfig(), "crush")), file)},
				{path: filepath.Join(s.PathFrom("XDG_DATA_HOME", data), "crush", file), minor: true},
			}
		},
		projectFiles: []string{file, "." + file},
		strictness:   configscan.Strictness{Doubts: notPlainJSON},
		topKey:       "mcp",
		mergesKeys:   true,
		spelling: spelling{
			types:      map[string]route{"stdio": viaStdio, "http": viaHTTP, "sse": viaSSE, "": refused},
			ignoresCwd: true,
			offSwitch:  disabledTrue,
			timeouts:   []timeoutKey{{"timeout", time.Second}},
		},
		prepare: steps{fillCrushVariables},
		adjust: func(d *draft) {
			maps.DeleteFunc(d.Headers, func(_, value string) bool { return value == "" })
		},
	}
}

// fillCrushVariables does the part of a shell's expansion that runs nothing.
func fillCrushVariables(d *draft) {
	if d.isSwitchedOff() {
		d.Settle(spec.SwitchedOff, disabled)
	}
	mapTexts(d.node, func(text string) string {
		if strings.Contains(text, "$(") {
			d.skip(health.CauseClientValue, "$(…)")
		}
		return text
	})
	d.fill(shellStyle, func(reference string) (string, bool) {
		name, fallback, hasDefault := strings.Cut(reference, ":-")
		name, _, isRequired := strings.Cut(name, ":?")
		if !isName(name) || strings.Contains(fallback, "$") {
			d.skip(health.CauseClientValue, "${…}")
			return "", false
		}
		if value, _ := d.lookUp(name); value != "" || hasDefault {
			return cmp.Or(value, fallback), true
		}
		if isRequired {
			d.Settle(spec.Refused, health.Reason{Cause: health.CauseUnsetVar, Subject: showableName(name)})
		}
		return d.variable(name, substitution{brackets: shellStyle, unset: unsetEmpty})
	})
}
