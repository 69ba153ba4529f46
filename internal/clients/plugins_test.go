package clients

import (
	"maps"
	"slices"
	"testing"
)

// claudeHome has the plugin "kit" installed for the user, with more files laid over.
func claudeHome(more files) files {
	home := files{
		".claude/plugins/installed_plugins.json": `{"version": 2, "plugins": {"kit@shop": [{"scope": "user", "installPath": "@HOME@/kit"}]}}`,
		".claude/settings.json":                  `{"enabledPlugins": {"kit@shop": true}}`,
		"kit/.claude-plugin/plugin.json":         `{"name": "kit"}`,
		"kit/.mcp.json":                          `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/a", "args": ["${CLAUDE_PLUGIN_DATA}"]}}`,
	}
	maps.Copy(home, more)
	return home
}

func TestClaudeCodePlugins(t *testing.T) {
	const kit = "plugin:kit:a ~/kit/a ~/.claude/plugins/data/kit-shop"
	runScenarios(t, []scenario{
		{name: "installed", files: claudeHome(nil), want: []string{"claude-code:" + kit}},
		{name: "a named file brings no plugins", files: claudeHome(files{".claude.json": `{"mcpServers": {}}`}), only: []string{".claude.json"}},
		{name: "the managed file shuts them out", files: claudeHome(files{"root/etc/claude-code/managed-mcp.json": `{"mcpServers": {}}`})},
		{
			name:  "the system's switch wins",
			files: claudeHome(files{"root/etc/claude-code/managed-settings.json": `{"enabledPlugins": {"kit@shop": false}}`}),
			want:  []string{"claude-code:" + kit + " [off disabled]"},
		},
		{
			name: "on in one project only",
			files: claudeHome(files{
				".claude.json": `{"projects": {"@HOME@/p": {}}}`, ".claude/settings.json": `{"enabledPlugins": {"kit@shop": false}}`,
				"p/.claude/settings.json": `{"enabledPlugins": {"kit@shop": true}}`,
			}),
			want: []string{"claude-code:" + kit + " [off disabled]", "claude-code:~/p:" + kit},
		},
		{
			name: "installed for a project that is on no other record",
			files: claudeHome(files{
				".claude/plugins/installed_plugins.json": `{"plugins": {"kit@shop": {"installPath": "@HOME@/kit", "projectPath": "@HOME@/p"}}}`,
				"p/README":                               "",
			}),
			want: []string{"claude-code:~/p:" + kit},
		},
		{
			name: "a list of files and maps, none outside the plugin",
			files: claudeHome(files{
				"kit/.claude-plugin/plugin.json": `{"name": "kit", "mcpServers": ["./b.json", "../c.json", {"a": {"command": "newer"}}]}`,
				"kit/b.json":                     `{"mcpServers": {"b": {"command": "b"}}}`, "c.json": `{"c": {"command": "c"}}`,
			}),
			want: []string{"claude-code:plugin:kit:a newer", "claude-code:plugin:kit:b b"},
		},
		{
			name: "values that are missing or that only the client has",
			files: claudeHome(files{
				"kit/.claude-plugin/plugin.json": `{"name": "kit", "userConfig": {"key": {"sensitive": true}, "zone": {"required": true}}}`,
				"kit/.mcp.json": `{"a": {"command": "a", "env": {"K": "${user_config.key}"}},
					"b": {"command": "b", "env": {"Z": "${user_config.zone}"}},
					"c": {"command": "c", "env": {"P": "${CLAUDE_PROJECT_DIR}"}}, "d": {"type": "http", "url": ""}}`,
			}),
			want: []string{
				"claude-code:plugin:kit:a a [unknowable client-value user_config.key]", "claude-code:plugin:kit:b b [off plugin-option-unset zone]",
				"claude-code:plugin:kit:c c [unknowable needs-open-folder]", "claude-code:plugin:kit:d [off plugin-option-unset url]",
			},
		},
		{
			name:  "a hand-written server takes its place",
			files: claudeHome(files{"kit/.mcp.json": `{"a": {"command": "x"}}`, ".claude.json": `{"mcpServers": {"own": {"command": "x"}}}`}),
			want:  []string{"claude-code:own x"},
		},
		{
			name:  "a folder among the skills",
			files: files{".claude/skills/s/.claude-plugin/plugin.json": `{"name": "kit", "mcpServers": {"a": {"command": "a"}}}`},
			want:  []string{"claude-code:plugin:kit:a a"},
		},
	})
}

func TestClaudeCodePluginsAndTheirMarketplaces(t *testing.T) {
	market := func(kind string, more files) files {
		more[".claude/plugins/known_marketplaces.json"] = `{"shop": {"source": {"source": "` + kind + `"}, "installLocation": "@HOME@/shop"}}`
		more[".claude/plugins/installed_plugins.json"] = `{"plugins": {"kit@shop": [{"installPath": "@HOME@/kit",
			"entryDeclarations": {"relativeSource": "./kit", "mcpServers": {"b": {"command": "then"}}}}]}}`
		more["kit/.mcp.json"] = `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/a"}}`
		return claudeHome(more)
	}
	present := func() files {
		return files{
			"shop/.claude-plugin/marketplace.json": `{"plugins": [{"name": "kit", "source": "./kit", "mcpServers": {"b": {"command": "now"}}}]}`,
			"shop/kit/.mcp.json":                   `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/edited"}}`,
		}
	}
	const a, b, gone = "claude-code:plugin:kit:a ", "claude-code:plugin:kit:b ", " [refused plugin-folder-gone ~/shop/kit]"
	runScenarios(t, []scenario{
		{name: "from the cache", files: market("github", present()), want: []string{a + "~/kit/a", b + "then"}},
		{name: "in place", files: market("directory", present()), want: []string{a + "~/shop/kit/edited", b + "now"}},
		{name: "the place is gone", files: market("directory", files{}), want: []string{a + "~/kit/a" + gone, b + "then" + gone}},
		{
			name:  "off without a word in the settings",
			files: claudeHome(files{".claude/settings.json": `{}`, "kit/.mcp.json": `{"a": {"command": "x"}}`}),
			want:  []string{a + "x [off disabled]"},
		},
		{
			name:  "the first of two twins",
			files: claudeHome(files{"kit/.mcp.json": `{"a": {"command": "x"}, "b": {"command": "x", "env": {"K": "v"}}}`}),
			want:  []string{a + "x"},
		},
		{
			name: "a denied twin takes no place",
			files: claudeHome(files{
				"kit/.mcp.json":         `{"a": {"command": "x"}, "b": {"command": "x"}}`,
				".claude/settings.json": `{"enabledPlugins": {"kit@shop": true}, "deniedMcpServers": [{"serverName": "plugin:kit:a"}]}`,
			}),
			want: []string{a + "x [off blocked-by-list deniedMcpServers]", b + "x"},
		},
	})
}

func TestAPortablePluginIsReadStrictly(t *testing.T) {
	const root, schema = ".codex/plugins/cache/shop/kit/1/", `{"$schema": "https://agent-plugins.org/schemas/1.0.0/x.json", `
	home := func(server string) files {
		return files{
			".codex/config.toml": `[plugins."kit@shop"]`, root + "plugin.json": schema + `"name": "kit"}`,
			root + "mcp.json": schema + `"mcpServers": {"a": {` + server + `}}}`,
		}
	}
	const stdio, remote = `"type": "stdio", "command": `, `"type": "streamable-http", "url": `
	scenarios := []scenario{
		{name: "its own program", files: home(stdio + `"./a", "args": ["${PLUGIN_ROOT}/b"]`),
			want: []string{"codex:a ~/" + root + "a ~/" + root + "b"}},
		{name: "no data yet", files: home(stdio + `"a", "cwd": "${PLUGIN_DATA}"`),
			want: []string{"codex:a a [unknowable client-value PLUGIN_DATA]"}},
	}
	for _, server := range []string{
		`"command": "a"`, stdio + `"/bin/a"`, stdio + `"./../a"`, stdio + `"a", "cwd": "/tmp"`, stdio + `"a", "enabled": true`,
		stdio + `"a", "env": {"PLUGIN_ROOT": "x"}`, remote + `"http://a.test/"`, remote + `"https://me@a.test/"`,
		`"type": "sse", "url": "https://a.test/"`,
	} {
		scenarios = append(scenarios, scenario{name: "left out", files: home(server)})
	}
	runScenarios(t, scenarios)

	m := newMachine(t)
	for name, content := range home(remote + `"https://a.test/", "headers": {"Authorization": "x", "Zone": "1"}`) {
		m.write(name, content)
	}
	equal(t, m.only().Headers, map[string]string{"Zone": "1"})
}

func TestAClaudePluginsServerGetsItsFolders(t *testing.T) {
	m := newMachine(t)
	for name, content := range claudeHome(files{
		".claude.json": `{"projects": {"@HOME@/p": {}}}`, "p/.claude/settings.local.json": `{"enabledPlugins": {"kit@shop": false}}`,
	}) {
		m.write(name, content)
	}
	server := m.only()
	equal(t, server.Plugin, "kit")
	equal(t, server.OffIn, []string{m.expand("@HOME@/p")})
	equal(t, slices.Contains(server.Inherited, "CLAUDE_PLUGIN_ROOT="+m.path("kit")), true)
}

func TestClaudeCodesAllowAndDenyLists(t *testing.T) {
	const servers = `{"mcpServers": {"a": {"command": "a", "args": ["1"]}, "b": {"command": "b"},
		"c": {"type": "http", "url": "https://c.corp.test/mcp"}, "d": {"type": "http", "url": "https://d.test/x.corp.test/"}}}`
	for _, c := range []struct{ user, system, on string }{
		{`{}`, `{}`, "abcd"},
		{`{"allowedMcpServers": []}`, `{}`, ""},
		{`{"allowedMcpServers": [{"serverName": "a"}]}`, `{"allowedMcpServers": [{"serverName": "c"}]}`, "ac"},
		{`{"allowedMcpServers": [{"serverName": "a"}]}`, `{"allowedMcpServers": [], "allowManagedMcpServersOnly": true}`, ""},
		{`{}`, `{"allowedMcpServers": [{"serverName": "b"}, {"serverName": "d"}, {"serverCommand": ["a", "1"]}]}`, "ad"},
		{`{}`, `{"allowedMcpServers": [{"serverUrl": "https://*.CORP.test/*"}]}`, "c"},
		{`{"deniedMcpServers": [{"serverUrl": "*://d.test"}, {"serverCommand": ["a"]}]}`, `{}`, "abc"},
		{`{"deniedMcpServers": [{"serverName": "a"}]}`, `{"allowedMcpServers": [{"serverName": "a"}]}`, ""},
	} {
		m := newMachine(t)
		m.write(".claude.json", servers)
		m.write(".claude/settings.json", c.user)
		m.write("root/etc/claude-code/managed-settings.json", c.system)
		on := ""
		for _, e := range m.load().Entries {
			if e.Reason.Cause != "blocked-by-list" {
				on += e.Name
			}
		}
		if on != c.on {
			t.Errorf("%s under %s: %q are on, want %q", c.user, c.system, on, c.on)
		}
	}
}

func TestClaudeDesktopExtensions(t *testing.T) {
	bundle := func(server, settings string) files {
		return files{
			".config/Claude/Claude Extensions/x/manifest.json": `{"name": "x", "server": ` + server + `,
				"user_config": {"dirs": {"required": true, "default": ["${HOME}/a", "b"]}, "depth": {"default": 3}}}`,
			".config/Claude/Claude Extensions Settings/x.json": settings, "bin/node": "", "bin/node.exe": "",
		}
	}
	const on, node = `{"isEnabled": true}`, `{"mcp_config": {"command": "node", "env": {"K": "${user_config.key}"}}}`
	runScenarios(t, []scenario{
		{
			name: "options, and the system's own launch",
			files: bundle(`{"mcp_config": {"command": "other", "args": ["${user_config.dirs}", "-d${user_config.depth}"],
				"platform_overrides": {"linux": {"command": "${__dirname}${/}x"}}}}`, on),
			want: []string{"claude-desktop:x ~/.config/Claude/Claude Extensions/x/x ~/a b -d3"},
		},
		{name: "a Node at hand", env: []string{"PATH=@HOME@/bin"}, files: bundle(node, on), want: []string{"claude-desktop:x node"}},
		{name: "only the app's Node", files: bundle(node, on), want: []string{"claude-desktop:x node [unknowable sandboxed node]"}},
		{name: "no settings", files: bundle(node, ""), want: []string{"claude-desktop:x node [unknowable client-value isEnabled]"}},
		{
			name:  "an encrypted value",
			files: bundle(node, `{"isEnabled": true, "userConfig": {"key": "__encrypted__:AA"}}`),
			want:  []string{"claude-desktop:x node [unknowable client-value user_config.key]"},
		},
		{
			name:  "a required option is empty",
			files: bundle(node, `{"isEnabled": true, "userConfig": {"dirs": []}}`),
			want:  []string{"claude-desktop:x node [off plugin-option-unset dirs]"},
		},
	})
}

func TestClaudeDesktopsIgnoredFile(t *testing.T) {
	both := func(ignored string) files {
		return files{
			"AppData/Roaming/Claude/" + desktopConfig: `{"mcpServers": {` + ignored + `}}`,
			"AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/" + desktopConfig: `{"mcpServers":
				{"a": {"command": "a", "args": ["1"]}}}`,
		}
	}
	const server, problem = "claude-desktop:a a 1", desktopConfig + ":1 ignored-file "
	runScenarios(t, []scenario{
		{name: "a copy", goos: "windows", files: both(`"a": {"args": ["1"], "command": "a"}`), want: []string{server}},
		{name: "a change", goos: "windows", files: both(`"a": {"command": "a", "args": ["2"]}`), want: []string{server, problem + "a"}},
		{name: "a new server", goos: "windows", files: both(`"b": {"command": "b"}`), want: []string{server, problem + "b"}},
	})
}

func TestGeminiExtensions(t *testing.T) {
	home := func(more files) files {
		more[".gemini/extensions/x/gemini-extension.json"] = `{"name": "x", "version": "1",
			"mcpServers": {"a": {"command": "${extensionPath}${/}a", "args": ["$MODE"]}}}`
		more[".gemini/extensions/x/.env"] = "MODE=own"
		return more
	}
	const (
		server, switches = "a ~/.gemini/extensions/x/a own", ".gemini/extensions/extension-enablement.json"
		override         = `{"mcpServers": {"a": {"timeout": 5000}}}`
	)
	runScenarios(t, []scenario{
		{name: "its own variables come first", env: []string{"MODE=other"}, files: home(files{}), want: []string{"gemini:" + server}},
		{name: "an override needs no command", files: home(files{".gemini/settings.json": override}), want: []string{"gemini:" + server}},
		{
			name:  "an override of one that is off",
			files: home(files{".gemini/settings.json": override, switches: `{"x": {"overrides": ["@HOME@/*", "!@HOME@/"]}}`}),
			want:  []string{"gemini:" + server + " [off disabled]"},
		},
		{
			name: "on in one project",
			files: home(files{
				switches: `{"x": {"overrides": ["!@HOME@/*", "@HOME@/p/*"]}}`, "p/README": "", "q/README": "",
				".gemini/trustedFolders.json": `{"@HOME@/p": "TRUST_FOLDER", "@HOME@/q": "TRUST_FOLDER"}`,
			}),
			want: []string{"gemini:" + server + " [off disabled]", "gemini:~/p:" + server},
		},
		{
			name: "a link, with a setting in the keychain",
			files: files{
				".gemini/extensions/y/.gemini-extension-install.json": `{"type": "link", "source": "@HOME@/src"}`,
				"src/gemini-extension.json": `{"name": "y", "version": "1", "settings": [{"envVar": "Y_KEY", "sensitive": true}],
					"mcpServers": {"b": {"command": "${extensionPath}/b"}}}`,
			},
			want: []string{"gemini:b ~/src/b [unknowable client-value Y_KEY]"},
		},
	})
}

func TestAPluginsMistakeCostsThatPluginAlone(t *testing.T) {
	const (
		bom                = "\ufeff"
		skill, codexPlugin = ".claude/skills/k/", ".codex/plugins/cache/m/k/1/"
		extension          = ".gemini/extensions/k/gemini-extension.json"
	)
	codexHome := func(manifest, servers string) files {
		return files{
			".codex/config.toml":                      "[mcp_servers.own]\ncommand = 'own'\n[plugins.'k@m']",
			codexPlugin + ".codex-plugin/plugin.json": manifest, codexPlugin + ".mcp.json": servers,
		}
	}
	lost := func(file string) string { return " run [refused file-refused ~/" + file + "]" }
	runScenarios(t, []scenario{
		{
			name:  "Claude Code takes a BOM in a manifest",
			files: files{skill + claudeManifest: bom + `{}`, skill + ".mcp.json": oneServer},
			want:  []string{"claude-code:plugin:k:a run"},
		},
		{
			name:  "but not before the servers",
			files: files{skill + claudeManifest: `{}`, skill + ".mcp.json": bom + oneServer},
			want:  []string{"claude-code:plugin:k:a" + lost(skill+".mcp.json"), "!.mcp.json:1 client-bom Claude Code"},
		},
		{
			name:  "a manifest takes the other files with it",
			files: files{skill + claudeManifest: `{"name": "k",}`, skill + ".mcp.json": oneServer},
			want:  []string{"claude-code:plugin:k:a" + lost(skill+claudeManifest), "!plugin.json:1 client-trailing-comma Claude Code"},
		},
		{name: "a plugin without servers", files: files{skill + claudeManifest: `{"name": "k",}`}},
		{
			name: "Codex still starts", files: codexHome(`{}`, bom+oneServer),
			want: []string{"codex:own own", "codex:a" + lost(codexPlugin+".mcp.json"), "!.mcp.json:1 client-bom Codex"},
		},
		{
			name: "Gemini takes a comment only in its settings",
			files: files{
				".gemini/settings.json": `{"mcpServers": {"own": {"command": "own"}}} // mine`,
				extension:               `{"name": "k", "version": "1", "mcpServers": {"a": {"command": "run"}}} // theirs`,
			},
			want: []string{"gemini:own own", "gemini:a" + lost(extension), "!gemini-extension.json:1 client-comment Gemini CLI"},
		},
		{name: "no name", files: files{extension: oneServer}, want: []string{"gemini-extension.json:0 extension-unnamed"}},
	})
}

func TestGeminiLoadsOneDotenvFile(t *testing.T) {
	m := newMachine(t)
	m.setenv("B=real")
	m.write(".gemini/settings.json", `{"mcpServers": {"a": {"command": "a", "env": {"ALL": "$A,$B,$C"}}}}`)
	m.write(".env", "A=home\nC=home")
	equal(t, m.only().Env["ALL"], "home,real,home")
	m.write(".gemini/.env", "B=own\rA=own")
	equal(t, m.only().Env["ALL"], "own,real,")
}

func TestCodexCursorAndKiroPlugins(t *testing.T) {
	codexHome := func(config string, versions ...string) files {
		home := files{".codex/config.toml": "[plugins.\"kit@shop\"]\n" + config}
		for _, version := range versions {
			root := ".codex/plugins/cache/shop/kit/" + version
			home[root+"/.codex-plugin/plugin.json"], home[root+"/.mcp.json"] = `{"name": "kit"}`, `{"a": {"command": "v`+version+`"}}`
		}
		return home
	}
	runScenarios(t, []scenario{
		{name: "the highest version", files: codexHome("", "1.9.0", "1.10.0", "1.10.0-rc.1"), want: []string{"codex:a v1.10.0"}},
		{name: "the local version", files: codexHome("", "local", "nightly"), want: []string{"codex:a vlocal"}},
		{name: "one server off", files: codexHome("mcp_servers.a.enabled = false", "1"), want: []string{"codex:a v1 [off disabled]"}},
		{name: "the user's keeps the name", files: codexHome("[mcp_servers.a]\ncommand = 'own'", "1"), want: []string{"codex:a own"}},
		{
			name: "Cursor",
			files: files{".cursor/plugins/local/k/.cursor-plugin/plugin.json": `{"name": "kit", "mcpServers": {
				"a": {"command": "${CURSOR_PLUGIN_ROOT}/a"}, "b": {"command": "b", "env": {"K": "${B_KEY}"}}}}`},
			want: []string{"cursor:plugin-kit-a ~/.cursor/plugins/local/k/a", "cursor:plugin-kit-b b [unknowable client-value B_KEY]"},
		},
		{
			name:  "Kiro",
			files: files{".kiro/settings/mcp.json": `{"powers": {"mcpServers": {"power-k-a": {"command": "a", "disabled": true}}}}`},
			want:  []string{"kiro:power-k-a a [off disabled]"},
		},
	})
}
