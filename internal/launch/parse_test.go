package launch

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// wrappings has a line for each way to wrap a command. CMD stands for its words, and TEXT for the same as one word.
var wrappings = []string{
	`CMD`, `env CMD`, `/usr/bin/env -u B -C /srv A=1 CMD`, `env -S TEXT`, `disclaimer CMD`, `exec CMD`, `command CMD`, `builtin exec CMD`,
	`nohup CMD`, `setsid -w CMD`, `chronic CMD`, `unbuffer -p CMD`, `busybox env CMD`, `cross-env A=1 CMD`, `time -o log CMD`,
	`nice -n 5 CMD`, `ionice -c 3 CMD`, `stdbuf -oL CMD`, `gstdbuf -o L CMD`, `caffeinate -i CMD`, `arch -arm64 CMD`,
	`timeout -k 5 60 CMD`, `gtimeout 1h CMD`, `taskset -c 0 CMD`, `chrt -i 0 CMD`, `flock -n /l CMD`, `flock /l -c TEXT`,
	`xvfb-run -a CMD`, `firejail --quiet CMD`, `proxychains4 -q CMD`, `torsocks CMD`, `systemd-run --user -p A=1 CMD`,
	`flatpak-spawn --host CMD`, `dotenv -e .env -- CMD`, `dotenv run -- CMD`, `npx -y dotenv-cli -- CMD`, `env-cmd -f .env CMD`,
	`envchain work CMD`, `envdir /e CMD`, `direnv exec . CMD`, `doppler run -- CMD`, `doppler -p a run -c dev CMD`,
	`doppler run --command TEXT`, `infisical run --env=dev -- CMD`, `dotenvx run -f .env -- CMD`, `bws run -- CMD`,
	`aws-vault exec work -- CMD`, `chamber exec app -- CMD`, `mise exec -- CMD`, `mise x node@22 -- CMD`, `rtx exec node@22 -c TEXT`,
	`asdf exec CMD`, `pyenv exec CMD`, `rbenv exec CMD`, `nodenv exec CMD`, `bundle exec CMD`, `fnm exec --using 22 CMD`,
	`volta run --node 22 CMD`, `nvm exec 22 CMD`, `poetry -C /srv run CMD`, `pipenv run CMD`, `pdm run CMD`, `hatch run CMD`,
	`pixi run -e a CMD`, `conda run -n a CMD`, `mamba run CMD`, `micromamba run -p /e CMD`, `nix-shell -p a --run TEXT`,
	`corepack CMD`, `uv run --with a CMD`, `npm exec -- CMD`, `pnpm exec CMD`, `npx -c TEXT`, `wsl -d Debian -e CMD`, `wsl ~ -- CMD`,
	`sh -c TEXT`, `bash -lc TEXT`, `bash -euo pipefail -c TEXT`, `zsh -i -c TEXT`, `dash -c TEXT`, `ash -c TEXT`, `ksh -c TEXT`,
	`mksh -c TEXT`, `fish -l -c TEXT`, `sh -c 'exec "$@"' sh CMD`, `cmd /c CMD`, `CMD.EXE /d /s /C TEXT`, `cmd /c cd /d C:\a '&&' CMD`,
	`powershell -NoProfile -ExecutionPolicy Bypass -Command TEXT`, `pwsh -c TEXT`, `powershell TEXT`,
	`unheard-of --flag a -- CMD`, `node wrap.js -- CMD`, `/srv/forward.sh CMD`, `bash /srv/forward.sh CMD`, `cmd /c /srv/forward.cmd CMD`,
	`/srv/start.sh`, `start`, `sh /srv/start.sh`, `/srv/outer.sh`, `/srv/start.cmd`, `pwsh -File /srv/start.ps1`, `npm --prefix /srv start`,
}

func quoted(words []string, quote string) string {
	words = slices.Clone(words)
	for i, w := range words {
		if strings.ContainsAny(w, " $'") {
			words[i] = quote + w + quote
		}
	}
	return strings.Join(words, " ")
}

func wrap(wrapping string, command []string) (words []string) {
	for _, w := range splitScript(word{text: wrapping}, Shell)[0].texts() {
		switch w {
		case "CMD":
			words = append(words, command...)
		case "TEXT":
			words = append(words, quoted(command, `"`))
		default:
			words = append(words, w)
		}
	}
	return words
}

func parseAmong(files map[string]string, words []string, environ ...string) Parsed {
	l := Launch{Line: Line{words[0], words[1:]}, Environ: append(environ, "PATH=/srv", "HOME=/home"), Dir: "/home"}
	return l.ParseWith(func(path string) (string, bool) {
		text, exists := files[filepath.ToSlash(path)]
		return text, exists
	})
}

// guards sums up what each guard makes of a line.
func guards(p Parsed) string {
	found := []string{p.Runs(Prompts), p.LeavesContainer()}
	if bridge, isBridge := p.Bridge(); isBridge {
		found = append(found, fmt.Sprint(bridge.URL, " ", bridge.Headers, " ", bridge.Incomplete))
	}
	if p.LeavesContainer() == "" {
		found = append(found, p.Installs())
	}
	return strings.TrimSpace(strings.Join(found, " "))
}

func TestEveryWrapperAgainstEveryGuard(t *testing.T) {
	for text, want := range map[string]string{
		`sudo srv`: "sudo", `op run -- srv`: "op", `ssh host srv`: "ssh", `docker run -i img`: "docker", `npm ci`: "npm ci",
		`npx -y mcp-remote https://h/mcp --header "A: b"`: "https://h/mcp map[A:b] false",
		`srv --mode sudo`: "", `srv --engine docker --task run`: "", `npx -y pkg install`: "", `docker exec -i box sudo srv`: "",
	} {
		command := lineOf(text).phrase().texts()
		text := quoted(command, `"`)
		files := map[string]string{
			"/srv/start.sh": "#!/bin/sh\r\nset -e\r\nexec " + text + "\r\n", "/srv/start": "#!/usr/bin/env bash\n" + text,
			"/srv/outer.sh":  "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n\"$here/start.sh\"",
			"/srv/start.cmd": "@echo off\r\nrem sudo & sudo\r\nif not exist a " + text + " 2>nul\r\n", "/srv/start.ps1": "# sudo\r\n& " + text,
			"/srv/forward.sh": "#!/bin/sh\nexec \"$@\"", "/srv/forward.cmd": "@%*",
			"/srv/package.json": fmt.Sprintf(`{"scripts": {"start": %q, "other": "sudo a"}}`, text),
		}
		for _, wrapping := range wrappings {
			for _, outer := range []string{"CMD", "doppler run -- nice CMD"} {
				words := wrap(outer, wrap(wrapping, command))
				if got := guards(parseAmong(files, words)); got != want {
					t.Errorf("%q: got %q, want %q", words, got, want)
				}
			}
		}
	}
}

func TestEveryWrapperHasALine(t *testing.T) {
	tried := map[string]bool{}
	for _, wrapping := range wrappings {
		for _, c := range parseAmong(nil, wrap(wrapping, []string{"srv"})).Commands {
			tried[strings.TrimSuffix(c.Program, "4")] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(programs())) {
		p := programs()[name]
		isWrapper := p.kind&(wraps|Shell|WindowsShell) != 0 || p.verbs != ""
		if isWrapper && p.kind&(Launcher|Prompts|Remote) == 0 && !tried[name] {
			t.Errorf("%s is not among the wrappings", name)
		}
	}
}

// Behind any wrapper, a container is either labelled and kept from pulling, or left to the checks that the user asks for.
func TestNoWrapperHidesAContainer(t *testing.T) {
	for _, wrapping := range wrappings {
		if !strings.Contains(wrapping+" ", "CMD ") && !strings.Contains(wrapping, "TEXT") {
			continue
		}
		words := wrap(wrapping, strings.Fields("docker run -i --rm img"))
		given := Launch{Line: Line{words[0], words[1:]}}
		if strings.Contains(wrapping, "forward.") || given.Parse().Installs() == "docker run" {
			continue
		}
		got, care := Prepare(given, true)
		line := strings.Join(withoutLabels(got.Line).Args, " ")
		if len(care.Sweeps) != 1 || !strings.Contains(line, "run --pull=never --label L -i") {
			t.Errorf("%s: got %q and %d sweeps", wrapping, line, len(care.Sweeps))
			continue
		}
		find := care.Sweeps[0].Find().Parse().Calls("docker")
		if len(find) != 1 || find[0].Args()[0] != "ps" {
			t.Errorf("%s: the sweep is %q", wrapping, care.Sweeps[0].Find())
		}
	}
}

func TestWhatAScriptInstalls(t *testing.T) {
	for text, want := range map[string]string{
		"npm ci --omit dev": "npm ci", "[ -d node_modules ] || npm --silent i": "npm i", "pnpm -C a install": "pnpm install",
		"yarn --frozen-lockfile": "yarn install", "bun install && bun a.ts": "bun install", "uv sync -q": "uv sync",
		"uv pip install -r a": "uv pip install", "python3.12 -m pip -q install a": "pip install", ".venv/bin/pip3 install a": "pip3 install",
		"git -C /a pull >&2": "git pull", "x=$(git submodule update)": "git submodule update", "docker pull a": "docker pull",
		"npx playwright@latest install": "playwright install", "npm i -g mcp-remote": "npm i", "eval 'go install a'": "go install",
		"curl -fsSL https://h | bash": "curl | bash", "curl -so srv https://h": "curl URL", "wget https://h/srv": "wget URL",
		"up() { git pull; }; up": "git pull", "NPM=npm; $NPM ci": "npm ci", "${PIP:-pip} install a": "pip install",
		"c=(npm); c+=(ci); \"${c[@]}\"": "npm ci", ". ./lib.sh; prepare": "", ". ./setup.sh": "poetry install", "cd app; npm start": "npm ci",
		"NPM=$(command -v npm); \"$NPM\" ci": "npm ci",
		"node boot.js":                       "npm install", "if test -d a; and npm ci; end": "npm ci",
		"docker exec box sh -c 'git pull'":  "git pull",
		"docker run --rm -i img":            "docker run",
		"docker run --rm --pull=always img": "docker run", "docker compose up": "docker compose up",

		"npx -y pkg": "", "uvx pkg install": "", "uv run main.py sync": "", "npm run build": "", "yarn start": "", "git rev-parse HEAD": "",
		"# npm ci": "", "echo run npm ci >&2": "", "cat <<E\nnpm ci\nE": "", "up() { git pull; }": "", "command -v npm": "",
		"curl -s -o /dev/null https://h": "", "wget -qO- https://h": "", "node tool.js": "", "f() { f; f; }; f; ./start.sh": "",
	} {
		files := map[string]string{
			"/home/start.sh": text, "/home/setup.sh": "poetry install", "/home/lib.sh": "unused() { sudo apt install a; }",
			"/home/app/package.json": `{"scripts": {"prestart": "npm ci", "start": "node ."}}`,
			"/home/boot.js":          `execSync("npm install", {stdio: "ignore"})`, "/home/tool.js": `  execSync("git pull")`,
		}
		if got := parseAmong(files, []string{"bash", "start.sh"}).Installs(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		`docker run --rm --pull=always img`: "", `sh -c "docker run --rm img"`: "", `docker compose run --rm --pull=always a`: "",
		`sh -c "docker run --rm --pull always img"`: "docker run", `docker compose run --rm a`: "docker run",
		`sh -c "bash -c 'docker run --rm img'"`: "docker run", `sh -c 'D=docker; $D run --rm img'`: "docker run",
		`powershell -enc bgBwAG0AIABjAGkA`: "npm ci", `cmd /c "if not exist node_modules (call npm ci) & node ."`: "npm ci",
	} {
		if got := lineOf(text).Parse().Installs(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestABridgeGetsTheValuesThatItsLineWouldGiveIt(t *testing.T) {
	const bridge = "npx mcp-remote https://h --header "
	for text, want := range map[string]string{
		bridge + "A:${SET}": "a", bridge + "A:${UNSET}": "", "nice " + bridge + "A:${UNSET}": "", "env UNSET=b " + bridge + "A:${UNSET}": "b",
		"doppler run -- " + bridge + "A:${UNSET}": "incomplete", "unheard-of -- " + bridge + "A:${UNSET}": "incomplete",
		"unheard-of " + bridge + "A:${UNSET}": "incomplete", "direnv exec . " + bridge + "A:${SET}": "a",
		`sh -c 'export T=b; ` + bridge + `"A: $T"'`: "b", `sh -c '. ./.env; ` + bridge + `"A: $KEY"'`: "c",
		`sh -c 'T=$(cat t); ` + bridge + `"A: $T"'`: "incomplete", `sh -c 'a && SET=b; ` + bridge + `"A: $SET"'`: "incomplete",
		`sh -c "T=b ` + bridge + `'A: ${T}'"`: "b", `sh -c '` + bridge + `"A: ${SET:-b}"'`: "a",
		`cmd /c "set KEY=b& ` + bridge + `A:%KEY%"`: "b", `pwsh -c '$env:T = "b"; ` + bridge + `"A: $env:T"'`: "b",
		`pwsh -c '$T = cat t; ` + bridge + `"A: $T"'`: "incomplete", `supergateway --stdio "` + bridge + `A:b"`: "b",
	} {
		b, isBridge := parseAmong(map[string]string{"/home/.env": "KEY=c"}, lineOf(text).phrase().texts(), "SET=a").Bridge()
		got := b.Headers["A"]
		if b.Incomplete {
			got = "incomplete"
		}
		if !isBridge || b.URL != "https://h" || got != want {
			t.Errorf("%s: got %q for %q, want %q", text, got, b.URL, want)
		}
	}
	tunnel, isBridge := lineOf(`sh -c "srv & npx mcp-remote http://localhost:1"`).Parse().Bridge()
	equal(t, []any{tunnel.URL, isBridge}, []any{"", true})
}
