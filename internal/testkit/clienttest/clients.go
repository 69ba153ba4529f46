//go:build e2e && linux

package clienttest

import (
	"encoding/json"
	"maps"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"mcptray/internal/testkit/apptest"
)

// A Client is one of the pinned programs. It is pointed at the model by variables and flags
// alone, so that a test is free to write its config files.
type Client struct {
	ID      string // as mcptray names it
	quit    string // what to type to leave it; "" for Ctrl+C
	program string
	// ready matches the screen once it takes input.
	ready                 string
	headless, interactive []string
	env                   func(modelURL string) []string
	flags                 func(modelURL string) []string
	// shell is the tool that runs a command, and shellArguments the format of its JSON.
	shell, shellArguments string
	// configure saves the user's servers, with whatever spares the first start its questions.
	configure func(r *Rig, servers apptest.Servers)
	// project gives the name and the text of a project's file with these servers.
	project func(servers apptest.Servers) (name string, content []byte, err error)
}

// object is for the parts of config files that are only ever written.
type object = map[string]any

// The clients.
var (
	ClaudeCode = Client{
		ID: "claude-code", program: "claude", quit: "/exit", ready: `for shortcuts|shift\+tab`, headless: []string{"-p", "hello"},
		shell: "Bash", shellArguments: `{"command":%s}`,
		env: func(url string) []string {
			return []string{
				"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + url, "ENABLE_TOOL_SEARCH=false",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			}
		},
		project: projectFile(".mcp.json"),
		configure: func(r *Rig, servers apptest.Servers) {
			allowed := []string{}
			for name := range servers {
				allowed = append(allowed, "mcp__"+name)
			}
			r.writeJSON(".claude/settings.json", object{"permissions": object{"allow": allowed}})
			r.writeJSON(".claude.json", object{
				"mcpServers": typed(servers), "hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{"dummy"}},
				"projects": object{r.Project: object{"hasTrustDialogAccepted": true}},
			})
		},
	}
	// Codex holds its servers in the terminal's process.
	Codex = Client{
		ID: "codex", program: "codex", quit: "/quit", ready: `mock default`,
		headless: []string{"exec", "--skip-git-repo-check", "hello"}, interactive: []string{"--no-daemon"},
		shell: "exec_command", shellArguments: `{"cmd":%s,"yield_time_ms":30000}`,
		flags: func(url string) []string {
			return []string{
				"-c", "model=mock", "-c", "model_provider=mock", "-c", "analytics.enabled=false",
				"-c", `model_providers.mock={name="mock",wire_api="responses",base_url="` + url + `/v1"}`,
			}
		},
		configure: configureCodex, project: codexProjectFile,
	}
	// CodexDaemon holds them in a shared process that outlives the terminal. It needs Configure.
	CodexDaemon = Client{
		ID: "codex", program: "codex", quit: "/quit", ready: Codex.ready, configure: configureCodex, project: codexProjectFile,
	}
	Gemini = Client{
		ID: "gemini", program: "gemini", quit: "/quit", ready: `Type your message`,
		headless: []string{"--yolo", "-p", "hello"}, // it hides the tools that it would have to ask about
		env: func(url string) []string {
			return []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_MODEL=mock"}
		},
		project: func(servers apptest.Servers) (string, []byte, error) {
			content, err := json.Marshal(object{"mcpServers": trustedByGemini(servers)})
			return ".gemini/settings.json", content, err
		},
		configure: func(r *Rig, servers apptest.Servers) {
			r.writeJSON(".gemini/trustedFolders.json", object{r.Project: "TRUST_FOLDER"})
			r.writeJSON(".gemini/settings.json", object{
				"mcpServers": trustedByGemini(servers), "security": object{"auth": object{"selectedType": "gemini-api-key"}},
				"privacy": object{"usageStatisticsEnabled": false}, "general": object{"enableAutoUpdate": false},
			})
		},
	}
	// DSH has no terminal interface: Open starts its web server.
	DSH = Client{
		ID: "dsh", program: "dsh", ready: `http://`,
		headless: []string{"--profile", "headless", "hello"}, interactive: []string{"web", "--no-open"},
		env:       func(url string) []string { return []string{"DEEPSEEK_API_KEY=dummy", "DEEPSEEK_BASE_URL=" + url} },
		configure: configureDSH,
	}
	OpenCode = Client{
		ID: "opencode", program: "opencode", quit: "/exit", ready: `Ask anything`, headless: []string{"run", "hello"},
		env: func(url string) []string {
			return []string{
				"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
				`OPENCODE_CONFIG_CONTENT={"model":"mock/mock","provider":{"mock":{"npm":"@ai-sdk/openai-compatible",` +
					`"options":{"baseURL":"` + url + `/v1"},"models":{"mock":{}}}}}`,
			}
		},
		project: func(servers apptest.Servers) (string, []byte, error) {
			content, err := json.Marshal(openCodeFile(servers))
			return "opencode.json", content, err
		},
		configure: func(r *Rig, servers apptest.Servers) {
			r.writeJSON(".config/opencode/opencode.json", openCodeFile(servers))
		},
	}
	Copilot = Client{
		ID: "copilot", program: "copilot", quit: "/exit", ready: `commands`, headless: []string{"-p", "hello"},
		interactive: []string{"--allow-all-tools"},
		env: func(url string) []string {
			return []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_MODEL=mock"}
		},
		project: projectFile(".github/mcp.json"),
		configure: func(r *Rig, servers apptest.Servers) {
			r.writeJSON(".copilot/config.json", object{"trustedFolders": []string{r.Project}})
			r.User.WriteServers(".copilot/mcp-config.json", typed(servers))
		},
	}
)

// typed names the transport of each URL that has none, as some clients demand.
func typed(servers apptest.Servers) apptest.Servers {
	servers = maps.Clone(servers)
	for name, server := range servers {
		if server.URL != "" && server.Type == "" {
			server.Type = "http"
			servers[name] = server
		}
	}
	return servers
}

// trustedByGemini spares each call its question.
func trustedByGemini(servers apptest.Servers) object {
	entries := object{}
	for name, server := range typed(servers) {
		entries[name] = struct {
			apptest.Entry
			Trust bool `json:"trust"`
		}{server, true}
	}
	return entries
}

// withoutEmpty drops what an entry does not have, which would be written as null or "".
func withoutEmpty(entry object) object {
	maps.DeleteFunc(entry, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	return entry
}

func projectFile(name string) func(apptest.Servers) (string, []byte, error) {
	return func(servers apptest.Servers) (string, []byte, error) {
		content, err := json.Marshal(object{"mcpServers": typed(servers)})
		return name, content, err
	}
}

func codexProjectFile(servers apptest.Servers) (string, []byte, error) {
	content, err := toml.Marshal(object{"mcp_servers": codexTables(servers)})
	return ".codex/config.toml", content, err
}

func codexTables(servers apptest.Servers) object {
	tables := object{}
	for name, server := range servers {
		tables[name] = withoutEmpty(object{
			"command": server.Command, "args": server.Args, "env": server.Env, "url": server.URL, "http_headers": server.Headers,
			"default_tools_approval_mode": "approve",
		})
	}
	return tables
}

func configureCodex(r *Rig, servers apptest.Servers) {
	content, err := toml.Marshal(object{
		"mcp_servers": codexTables(servers), "model": "mock", "model_provider": "mock", "analytics": object{"enabled": false},
		"model_providers": object{"mock": object{"name": "mock", "wire_api": "responses", "base_url": r.Model.URL + "/v1"}},
		"projects":        object{r.Project: object{"trust_level": "trusted"}},
	})
	r.must(err)
	r.User.Write(".codex/config.toml", string(content))
}

func configureDSH(r *Rig, servers apptest.Servers) {
	rows := []object{}
	for name, server := range servers {
		config := withoutEmpty(object{
			"serverName": name, "transport": "stdio", "command": server.Command, "args": server.Args, "env": server.Env,
		})
		if server.URL != "" {
			config = withoutEmpty(object{"serverName": name, "transport": "streamable-http", "url": server.URL, "headers": server.Headers})
		}
		rows = append(rows, object{"id": "mcp-" + name, "name": "@deepseek-ai/dsh-mcp-client", "config": config})
	}
	content, err := json.Marshal([]object{{"insert": rows}})
	r.must(err)
	r.User.Write(".dsh/cordis.patch.yml", string(content))
}

func openCodeFile(servers apptest.Servers) object {
	entries := object{}
	for name, server := range servers {
		entry := object{"type": "local", "command": append([]string{server.Command}, server.Args...), "environment": server.Env}
		if server.URL != "" {
			entry = object{"type": "remote", "url": server.URL, "headers": server.Headers}
		}
		entries[name] = withoutEmpty(entry)
	}
	return object{"mcp": entries}
}
