//go:build e2e && linux

package e2e

import "maps"

type files = map[string]string

const (
	run      = `"command": "@RUN@"`
	shadowed = `"command": "@PROBES@/shadowed", "env": {"E_USER": "user"}`
	web      = `"url": "@HTTP@?n=@N@"`
	// noProxy spares loopback, where the model is.
	noProxy  = "NO_PROXY=localhost,127.0.0.1"
	typedWeb = `"type": "http", ` + web
	// notations has the ways to name a variable, of all clients.
	notations = `$PLAIN ${PLAIN} ${env:PLAIN} {env:PLAIN} ${UNSET:-x} ${EMPTY:-x} ${PLAIN:-x} %PLAIN% ~/x`
	unset     = `$UNSET ${UNSET} ${env:UNSET} {env:UNSET} .`
)

func (e entries) with(more entries) entries {
	all := maps.Clone(e)
	maps.Copy(all, more)
	return all
}

// usual are entries in the layout that most clients share, with the mistakes that people make in it.
var usual = entries{
	"plain":      run,
	"notations":  run + `, "args": ["` + notations + `"], "env": {"E_A": "` + notations + `", "E_B": "${MY_TOKEN}"}`,
	"unset":      run + `, "args": ["` + unset + `"], "env": {"E_A": "` + unset + `"}`,
	"numberarg":  run + `, "args": [8080]`,
	"numberenv":  run + `, "env": {"E_A": 8080}`,
	"boolenv":    run + `, "env": {"E_A": true}`,
	"nullenv":    run + `, "env": {"E_A": null}`,
	"nullargs":   run + `, "args": null`,
	"nullarg":    run + `, "args": [null]`,
	"nullblock":  run + `, "env": null`,
	"nullfolder": run + `, "cwd": null`,
	"nullhead":   typedWeb + `, "headers": {"X-Probe": null}`,
	"nullother":  run + `, "url": null, "headers": null`,
	"emptylist":  run + `, "env": []`,
	"listenv":    run + `, "env": ["E_A=a"]`,
	"textswitch": run + `, "disabled": "true"`,
	"zerotime":   run + `, "timeout": 0`,
	"textargs":   run + `, "args": "a b", "env": {"E_A": "a"}`,
	"foreignenv": run + `, "environment": {"E_A": "a"}`,
	"disabled":   run + `, "disabled": true`,
	"notenabled": run + `, "enabled": false`,
	"stdio":      run + `, "type": "stdio"`,
	"local":      run + `, "type": "local"`,
	"oddtype":    run + `, "type": "command"`,
	"texttime":   run + `, "timeout": "60000"`,
	"listed":     `"command": ["@RUN@", "a"]`,
	"spaced":     `"command": "@RUN@ a"`,
	"tilde":      `"command": "~/probes/@N@"`,
	"nothing":    `"args": []`,
	"both":       run + `, ` + web,
	"bareurl":    web,
	"http":       typedWeb + `, "headers": {"X-Probe": "` + notations + `"}`,
	"httpunset":  typedWeb + `, "headers": {"X-Probe": "` + unset + `"}`,
	"urlvar":     `"type": "http", "url": "@HTTP@?n=@N@&a=${PLAIN}&b=$PLAIN"`,
	"numberhead": typedWeb + `, "headers": {"X-Probe": 1}`,
	"dashed":     `"type": "streamable-http", ` + web,
	"camel":      `"type": "streamableHttp", ` + web,
	"remote":     `"type": "remote", ` + web,
	"httpurl":    `"httpUrl": "@HTTP@?n=@N@"`,
	"serverurl":  `"serverUrl": "@HTTP@?n=@N@"`,
	"sse":        `"type": "sse", "url": "@SSE@?n=@N@"`,
	"sseashttp":  `"type": "http", "url": "@SSE@?n=@N@"`,
	"ssebare":    `"url": "@SSE@?n=@N@"`,
	"httpassse":  `"type": "sse", ` + web,
}

var (
	ownFolder  = entries{"owncwd": run + `, "cwd": "@PROBES@"`}
	inProject  = entries{"projectcwd": run, "twice": run + `, "env": {"E_PROJECT": "${PLAIN}"}`}
	company    = entries{"private": `"type": "http", "url": "@HTTPS@?n=@N@"`, "proxied": `"type": "http", "url": "@PROXIED@?n=@N@"`}
	companyEnv = []string{"HTTPS_PROXY=@PROXY@", noProxy, "NODE_EXTRA_CA_CERTS=@CA@"}
)

func mcpServers(e entries) string { return `{"mcpServers": ` + e.json() + `}` }

var claudeHomes = []home{
	{
		lacks: "bareurl boolenv camel httpassse httpurl listed local nothing nullargs nullenv numberarg numberenv numberhead oddtype " +
			"projectnumber rejected remote serverurl spaced ssebare textargs texttime tilde nullarg nullblock nullhead listenv zerotime " +
			"emptylist",
		name: "entries", env: companyEnv,
		files: files{
			".claude.json": `{"mcpServers": ` + usual.with(company).with(entries{"twice": shadowed}).json() + `, "projects": {"@PROJECT@": {` +
				`"hasTrustDialogAccepted": true, "mcpServers": ` + ownFolder.json() + `}}}`,
			"project/.mcp.json":                   mcpServers(inProject.with(entries{"rejected": run, "projectnumber": run + `, "args": [1]`})),
			"project/.claude/settings.local.json": `{"enableAllProjectMcpServers": true, "disabledMcpjsonServers": ["rejected"]}`,
		},
	},
}

const (
	codexRun     = `command = "@RUN@"` + "\n"
	codexWeb     = `url = "@HTTP@?n=@N@"` + "\n"
	codexTrusted = "[projects.'@PROJECT@']\ntrust_level = 'trusted'\n"
)

var codexCompany = entries{"private": `url = "@HTTPS@?n=@N@"`, "proxied": `url = "@PROXIED@?n=@N@"`}

var codexHomes = []home{
	{
		lacks: "bearerunset notenabled sse tilde",
		name:  "entries", env: append([]string{
			"CODEX_CA_CERTIFICATE=@CA@", "SSL_CERT_FILE=@CA@", "SSL_CERT_DIR=@PROBES@", "REQUESTS_CA_BUNDLE=@CA@", "CURL_CA_BUNDLE=@CA@",
			"GIT_SSL_CAINFO=@CA@", "PIP_CERT=@CA@", "npm_config_cafile=@CA@", "NPM_CONFIG_CAFILE=@CA@",
			"CARGO_HTTP_CAINFO=@CA@", "BUNDLE_SSL_CA_CERT=@CA@",
		}, companyEnv...),
		files: files{
			".codex/.env": "FROM_FILE=file\nPLAIN=file\n",
			".codex/config.toml": codexTrusted + codexCompany.with(entries{
				"plain":       codexRun,
				"notations":   codexRun + `args = ["` + notations + `"]` + "\n" + `env = {E_A = "` + notations + `"}`,
				"forwarded":   codexRun + `env_vars = ["MY_TOKEN", "PLAIN", "EMPTY", "UNSET"]`,
				"foreignenv":  codexRun + `environment = {E_A = "a"}`,
				"owncwd":      codexRun + `cwd = "@PROBES@"`,
				"disabled":    codexRun + "disabled = true",
				"notenabled":  codexRun + "enabled = false",
				"typed":       codexRun + `type = "sse"`,
				"tilde":       `command = "~/probes/@N@"`,
				"twice":       `command = "@PROBES@/shadowed"` + "\n" + `env = {E_USER = "user"}`,
				"http":        codexWeb + `http_headers = {X-Probe = "` + notations + `"}`,
				"headers":     codexWeb + `headers = {X-Probe = "a"}`,
				"envheader":   codexWeb + `env_http_headers = {X-Probe = "PLAIN"}`,
				"bearer":      codexWeb + `bearer_token_env_var = "MY_TOKEN"`,
				"bearerfile":  codexWeb + `bearer_token_env_var = "FROM_FILE"`,
				"bearerunset": codexWeb + `bearer_token_env_var = "UNSET"`,
				"sse":         `url = "@SSE@"`,
			}).toml(),
			"project/.codex/config.toml": entries{"projectcwd": codexRun, "twice": codexRun + `env = {E_PROJECT = "p"}`}.toml(),
		},
	},
}

const geminiSignedIn = `"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}`

func geminiSettings(e entries) string {
	return `{` + geminiSignedIn + `, "mcpServers": ` + e.json() + `}`
}

var geminiHomes = []home{
	{
		lacks: "boolenv httpassse listed nothing numberenv numberhead serverurl spaced sseashttp tilde zerotime",
		name:  "entries", env: companyEnv,
		files: files{
			".gemini/settings.json":         geminiSettings(usual.with(company).with(ownFolder).with(entries{"twice": shadowed})),
			"project/.gemini/settings.json": mcpServers(inProject),
		},
	},
}

const (
	openCodeRun  = `"type": "local", "command": ["@RUN@"]`
	openCodeWeb  = `"type": "remote", ` + web
	openCodeFile = ".config/opencode/opencode.json"
)

func openCodeConfig(e entries) string { return `{"mcp": ` + e.json() + `}` }

var openCodeCompany = entries{
	"private": `"type": "remote", "url": "@HTTPS@?n=@N@"`, "proxied": `"type": "remote", "url": "@PROXIED@?n=@N@"`,
}

var openCodeHomes = []home{
	{
		lacks: "disabled notenabled untyped numberenv nullenv nullblock texttime",
		name:  "entries", env: companyEnv,
		files: files{
			"token": "from-file\n", "project/.env": "E_DOTENV=1\n",
			openCodeFile: openCodeConfig(openCodeCompany.with(entries{
				"plain":      openCodeRun,
				"notations":  `"type": "local", "command": ["@RUN@", "` + notations + `"], "environment": {"E_A": "` + notations + `"}`,
				"unset":      openCodeRun + `, "environment": {"E_A": "` + unset + `", "E_B": "{file:~/token}"}`,
				"foreignenv": openCodeRun + `, "env": {"E_A": "a"}`,
				"args":       openCodeRun + `, "args": ["a"]`,
				"owncwd":     openCodeRun + `, "cwd": "@PROBES@"`,
				"disabled":   openCodeRun + `, "disabled": true`,
				"notenabled": openCodeRun + `, "enabled": false`,
				"twice":      `"type": "local", "command": ["@PROBES@/shadowed"], "environment": {"E_USER": "user"}`,
				"http":       openCodeWeb + `, "headers": {"X-Probe": "` + notations + `"}`,
				"sse":        `"type": "remote", "url": "@SSE@"`,
				"untyped":    `"enabled": true, "command": ["@RUN@"]`,
				"numberenv":  openCodeRun + `, "enabled": true, "environment": {"E_A": 1}`,
				"nullenv":    openCodeRun + `, "enabled": true, "environment": {"E_A": null}`,
				"nullblock":  openCodeRun + `, "enabled": true, "environment": null`,
				"texttime":   openCodeRun + `, "enabled": true, "timeout": "60000"`,
			})),
			"project/opencode.json": openCodeConfig(entries{
				"projectcwd": openCodeRun, "twice": openCodeRun + `, "environment": {"E_PROJECT": "p"}`,
			}),
		},
	},
}

const copilotFile = ".copilot/mcp-config.json"

var copilotHomes = []home{
	{
		lacks: "boolenv camel disabled emptylist httpassse httpurl listed nothing nullargs nullenv numberarg numberenv numberhead " +
			"oddtype remote " +
			"serverurl spaced sseashttp ssebare textargs texttime tilde unwrapped nullarg nullblock nullfolder nullhead listenv textswitch zerotime",
		name: "entries", env: companyEnv,
		files: files{
			copilotFile:                mcpServers(usual.with(company).with(ownFolder).with(entries{"twice": shadowed})),
			"project/.mcp.json":        mcpServers(inProject),
			"project/.github/mcp.json": entries{"unwrapped": run}.json(),
		},
	},
}

const (
	dshRun  = `transport: stdio, command: "@RUN@"`
	dshWeb  = `transport: streamable-http, url: "@HTTP@?n=@N@"`
	dshFile = ".dsh/cordis.patch.yml"
)

var dshHomes = []home{
	{
		lacks: "proxied sse tilde", differs: "proxied", // later versions of DSH follow the proxy, and mcptray cannot tell the version
		name: "entries", env: companyEnv,
		files: files{
			".dsh/.env": "E_FILE=file\nPLAIN=file\n",
			dshFile: entries{
				"plain":     dshRun,
				"notations": dshRun + `, args: ["` + notations + `"], env: {E_A: "` + notations + `"}`,
				"script":    dshRun + `, env: {E_A: !!js process.env.MY_TOKEN, E_B: !!js "process.env.UNSET ?? 'x'"}`,
				"owncwd":    dshRun + `, cwd: "@PROBES@"`,
				"disabled":  dshRun + `, disabled: true`,
				"tilde":     `transport: stdio, command: "~/probes/@N@"`,
				"http":      dshWeb + `, headers: {X-Probe: "` + notations + `"}`,
				"sse":       `transport: streamable-http, url: "@SSE@"`,
				"private":   `transport: streamable-http, url: "@HTTPS@?n=@N@"`,
				"proxied":   `transport: streamable-http, url: "@PROXIED@?n=@N@"`,
			}.dsh(),
		},
	},
	{
		name: "proxy", env: append([]string{"NODE_USE_ENV_PROXY=1"}, companyEnv...),
		files: files{dshFile: entries{"proxied": `transport: streamable-http, url: "@PROXIED@?n=@N@"`}.dsh()},
	},
}
