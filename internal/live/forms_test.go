package live

import (
	"strings"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/health"
	"mcptray/internal/launch"
)

// split takes "a|b c" for the arguments "a" and "b c".
func split(line string) []string { return strings.Split(line, "|") }

var scripts = map[string]string{
	"/opt/run.sh": "#!/bin/sh\n# starts it\ncd \"$(dirname \"$0\")\" || exit\n" +
		"TOKEN=$(cat token) exec node \"$HOME/srv/index.js\" \"$@\" 2>>log\n",
	"/opt/crlf.sh": "#!/bin/sh\r\nexec npx -y \\\r\n  pkg\r\n",
	"/opt/open.sh": "#!/bin/sh\nexec node \"$SCRIPT\"\n",
	"/opt/loop.sh": "#!/bin/sh\nexec /opt/loop.sh\n",
}

func fits(command, seen string) bool {
	words := split(command)
	read := func(path string) (string, bool) { return scripts[path], scripts[path] != "" }
	for _, f := range formsOf(launch.Launch{Line: launch.Line{Command: words[0], Args: words[1:]}}.ParseWith(read)) {
		if f.compare(seenAs(split(seen))) != unlike {
			return true
		}
	}
	return false
}

func TestACommandIsKnownInEachOfItsForms(t *testing.T) {
	for _, c := range []struct{ command, seen string }{
		{"node|/srv/a.js|--port|1", "/usr/bin/node|/srv/a.js|--port|1"},
		{"mcp-files|/data", "node|/usr/local/bin/mcp-files|/data"},
		{"npx|-y|@scope/pkg@latest|/my files", "node|/usr/bin/npx|-y|@scope/pkg@latest|/my files"},
		{"npx|-y|@scope/pkg@latest|/my files", "npm exec @scope/pkg@latest /my files|||"},
		{"npx|-y|pkg|--key|k", "npm exec pkg --key k"},
		{"npx|--registry|http://r|-p|pkg|bin", "npm exec bin"},
		{"npx|-y|pg|postgres://u:secret@h/db", "npm exec pg postgres://u:***@h/db"},
		{"npm|--silent|--prefix|/srv|run|start", "npm run start"},
		{"pnpm|dlx|pkg", "node|/opt/pnpm/bin/pnpm.cjs|dlx|pkg"},
		{"yarn|dlx|pkg", "node|/usr/share/yarn/bin/yarn.js|dlx|pkg"},
		{"bunx|pkg", "/home/u/.bun/bin/bun|x|pkg"},
		{"uvx|mcp-server-git|-r|.", "/home/u/.local/bin/uv|tool|uvx|mcp-server-git|-r|."},
		{"uv|run|--directory|/srv|main.py", "/opt/homebrew/bin/uv|run|--directory|/srv|main.py"},
		{"pipx|run|mcp-server-time==1.0|--utc", "/c/pipx/1f/bin/python|/c/pipx/1f/bin/mcp-server-time|--utc"},
		{"pipx|run|--spec|pkg|serve", "/c/pipx/1f/bin/python|/c/pipx/1f/bin/serve"},
		{"poetry|run|python|-m|srv", "/venvs/a/bin/python|-m|srv"},
		{"bundle|exec|ruby|srv.rb", "ruby|srv.rb"},
		{"direnv|exec|/srv|node|a.js", "node|a.js"},
		{"nice|-n|5|stdbuf|-oL|node|a.js", "node|a.js"},
		{"mise|x|node@22|--|npx|-y|pkg", "npm exec pkg"},
		{"docker|run|-i|--rm|-e|TOKEN|image", "/usr/bin/docker|run|-i|--rm|-e|TOKEN|image"},
		{"docker|run|-i|image", "/usr/bin/podman|run|-i|image"},
		{"env|A=1|node|a.js", "node|a.js"},
		{"sh|-c|cd /srv && node a.js", "sh|-c|cd /srv && node a.js"},
		{"bash|-lc|source ~/.env; exec npx -y pkg \"$DIR\"", "npm exec pkg /data"},
		{"/opt/run.sh|--fast", "/bin/sh|/opt/run.sh|--fast"},
		{"/opt/run.sh|--fast", "node|/home/u/srv/index.js|--fast"},
		{"/opt/crlf.sh", "npm exec pkg"},
		{"/opt/loop.sh", "sh|/opt/loop.sh"},
		// macOS
		{"python3|-m|srv", "/Library/Frameworks/Python.framework/Versions/3.13/Resources/Python.app/Contents/MacOS/Python|-m|srv"},
		{"npx|-y|pkg", "/Applications/Claude.app/Contents/Helpers/disclaimer|/opt/homebrew/bin/npx|-y|pkg"},
		// Windows, as Node's cross-spawn, Rust, Go and PowerShell start a .cmd file
		{`npx|-y|pkg|C:\My files`, `C:\WINDOWS\system32\cmd.exe|/d|/s|/c|npx ^-y^ ^pkg^ ^C:\My^|files^`},
		{`npx|-y|pkg`, `cmd.exe|/e:ON|/v:OFF|/d|/c|C:\Program|Files\nodejs\npx.cmd -y pkg`},
		{`npx.cmd|-y|pkg`, `C:\WINDOWS\system32\cmd.exe|/c|C:\Program Files\nodejs\npx.cmd|-y|pkg`},
		{`npx|-y|pkg`, `powershell.exe|-NoProfile|-File|C:\Program Files\nodejs\npx.ps1|-y|pkg`},
		{`npx|-y|pkg`, `C:\Program Files\nodejs\node.exe|C:\Program Files\nodejs\node_modules\npm\bin\npx-cli.js|-y|pkg`},
		{`cmd|/c|npx|-y|pkg`, `C:\WINDOWS\system32\cmd.exe|/c|npx|-y|pkg`},
		{`C:/tools/Server.EXE|%APPDATA%\data`, `C:\tools\server.exe|C:\Users\u\AppData\Roaming\data`},
		{`wsl|-e|node|a.js`, `C:\WINDOWS\system32\wsl.exe|-e|node|a.js`},
	} {
		if !fits(c.command, c.seen) {
			t.Errorf("%s is not found as %s", c.command, c.seen)
		}
	}
}

func TestAnotherCommandIsNotTakenForIt(t *testing.T) {
	for _, c := range []struct{ command, seen string }{
		{"npx|-y|pkg|/a", "npm exec pkg /b"},
		{"npx|-y|pkg", "npm exec pkg --help"},
		{"npx|-y|pkg", "npm exec pkg-two"},
		{"node|a.js", "python|a.js"},
		{"node|a.js", "grep|node|a.js"},
		{"mcp-files", "which|mcp-files"},
		{"mcp-files", "bash|-c|command -v mcp-files"},
		{"mcp-files", `cmd.exe|/d|/s|/c|where mcp-files`},
		{"mcp-files", `powershell.exe|-Command|Get-Command mcp-files`},
		{"docker|run|-i|image", "docker|pull|image"},
		{"/opt/open.sh", "node|/srv/language-server.js"},
		{"node|a.js", ""},
	} {
		if fits(c.command, c.seen) {
			t.Errorf("%s is taken for %s", c.seen, c.command)
		}
	}
}

// Each line is an executable, then its arguments.
var clientProcesses = map[health.Client][]string{
	"claude-code": {
		"/usr/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe|claude",
		"/home/u/.local/share/claude/versions/2.1.358|2.1.358|--resume",
		`C:\Users\u\.local\bin\claude.exe|claude`,
		"/home/u/.vscode-server/extensions/anthropic.claude-code-2.1/resources/native-binary/claude|claude",
		"/Users/u/Library/Application Support/Claude/claude-code/2.1/claude.app/Contents/MacOS/claude|claude",
		"/usr/bin/claude|claude|--add-dir|mcp",
	},
	"claude-desktop": {
		"/Applications/Claude.app/Contents/MacOS/Claude|Claude",
		`C:\Users\u\AppData\Local\AnthropicClaude\app-1.0\claude.exe|claude.exe`,
		`C:\Program Files\WindowsApps\Claude_1.0_x64__p\app\Claude.exe|Claude.exe`,
	},
	"codex":    {"/n/@openai/codex-linux-x64/vendor/bin/codex|codex|app-server", "/opt/codex-aarch64-apple-darwin|codex"},
	"gemini":   {"/usr/bin/node|node|--max-old-space-size=4096|/usr/bin/gemini", `C:\node.exe|node|C:\n\@google\gemini-cli\bundle\gemini.js`},
	"qwen":     {"/usr/bin/node|node|--expose-gc|/n/@qwen-code/qwen-code/cli.js"},
	"dsh":      {"/usr/bin/node|node|/usr/bin/dsh|web", `C:\node.exe|node|C:\n\@deepseek-ai\dsh\lib\bin.js|web`},
	"opencode": {"/n/opencode-ai/bin/opencode.exe|opencode"},
	"copilot":  {"/n/@github/copilot-linux-x64/copilot|copilot"},
	"cline":    {"/n/cline/bin/.cline|.cline|--cline-hub-daemon"},
	"goose":    {"/Applications/Goose.app/Contents/Resources/bin/goosed|goosed|agent"},
	"kimi":     {"/usr/bin/python3.13|python3|/home/u/.local/bin/kimi"},
	"amp":      {"/usr/bin/node|node|/n/@sourcegraph/amp/dist/main.js", "/home/u/.amp/bin/amp|amp"},
	"kilo":     {"/n/@kilocode/cli/bin/.kilo|kilo"},
	"crush":    {"/usr/bin/crush|crush"},
	"continue": {"/usr/bin/node|node|/usr/bin/cn"},
	"junie":    {"/opt/idea/bin/idea|idea", `C:\JetBrains\bin\pycharm64.exe|pycharm64.exe`},
	"cursor": {
		"/Applications/Cursor.app/Contents/Frameworks/Cursor Helper (Plugin).app/Contents/MacOS/Cursor Helper (Plugin)|Cursor Helper (Plugin)",
		"/home/u/.cursor-server/bin/1f/node|node|/home/u/.cursor-server/bin/1f/out/bootstrap-fork|--type=extensionHost",
	},
	"vscode": {
		"/usr/share/code/code|/proc/self/exe|--type=utility", `C:\Microsoft VS Code\Code.exe|Code.exe|--type=utility`,
		"/Applications/Visual Studio Code.app/Contents/Frameworks/Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)|x",
		"/Applications/Visual Studio Code - Insiders.app/Contents/MacOS/Code - Insiders Helper (Plugin)|x",
	},
	"windsurf":    {"/usr/share/windsurf/resources/app/extensions/windsurf/bin/language_server_linux_x64|language_server_linux_x64"},
	"antigravity": {"/usr/share/antigravity/resources/app/extensions/antigravity/bin/language_server_linux_x64|x", "/usr/bin/agy|agy"},
	"kiro":        {"/usr/share/kiro/kiro|kiro", "/usr/bin/kiro-cli-chat|kiro-cli-chat|chat"},
	"trae":        {`C:\Programs\Trae CN\Trae CN.exe|Trae CN.exe`},
	"zed":         {"/home/u/.local/zed.app/libexec/zed-editor|zed-editor", "/Applications/Zed.app/Contents/MacOS/zed|zed"},
	"warp":        {"/Applications/Warp.app/Contents/MacOS/stable|stable"},
	"lmstudio":    {"/Applications/LM Studio.app/Contents/MacOS/LM Studio|LM Studio", "/home/u/.lmstudio/.internal/utils/node|node|w.js"},
	"": {
		"/usr/bin/claude|claude|mcp|list", "/usr/bin/node|node|--max-old-space-size=4096|/usr/bin/gemini|mcp|list",
		"/usr/bin/claude|claude|--debug|mcp|list", "/usr/bin/codex|codex|-c|a=b|mcp-server", "/usr/bin/claude|claude|doctor",
		"/usr/bin/vim|vim|claude", "/usr/bin/bash|bash|-c|claude", "/usr/bin/mcptray|mcptray|watch",
		"/usr/bin/node|node|/home/u/src/claude-code/my-server.js", "/usr/bin/python3|python3|code.py", "/usr/bin/node|node|/srv/cursor.js",
	},
}

func TestEachClientsProcessesAreKnown(t *testing.T) {
	programs := programsOf(clients.All())
	for want, lines := range clientProcesses {
		for _, line := range lines {
			var got health.Client
			if found := programs.recognise(split(line)[0], split(line)[1:]); found != nil {
				got = found.client.ID
			}
			if got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
	for _, p := range programs {
		if clientProcesses[p.client.ID] == nil {
			t.Errorf("%s has no sample", p.client.ID)
		}
	}
}
