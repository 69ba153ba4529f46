package launch

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func lineOf(text string) Line {
	words := splitScript(word{text: text}, Shell)[0].texts()
	return Line{words[0], words[1:]}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

var anyLabel = regexp.MustCompile(labelKey + `=\w+`)

func withoutLabels(l Line) Line {
	args := slices.Clone(l.Args)
	for i := range args {
		args[i] = anyLabel.ReplaceAllString(args[i], "L")
	}
	return Line{l.Command, args}
}

func TestALineFromTheCache(t *testing.T) {
	for given, want := range map[string]string{
		`npx -y pkg --silent`:                           `npx -y pkg --silent`,
		`npx --silent -y pkg`:                           `npx -y pkg`,
		`bunx pkg`:                                      `bunx --no-install pkg`,
		`bun x pkg`:                                     `bun x --no-install pkg`,
		`bun run x`:                                     `bun run x`,
		`bunx --bun @a/b@latest c@latest`:               `bunx --no-install --bun @a/b c@latest`,
		`uvx --refresh --from a b --refresh`:            `uvx --from a b --refresh`,
		`uv tool run --refresh-package a b`:             `uv tool run b`,
		`docker run -i --rm img --pull=always`:          `docker run --pull=never --label L -i --rm img --pull=always`,
		`docker run --rm -e A --pull always img`:        `docker run --label L --rm -e A --pull never img`,
		`docker -H run container run --pull=always img`: `docker -H run container run --pull=never img`,
		`docker compose -f a.yml run --rm s`:            `docker compose -f a.yml run --label L --rm s`,
		`docker exec -i box run`:                        `docker exec -i box run`,
		`cmd /c podman run --rm img`:                    `cmd /c podman run --pull=never --label L --rm img`,
		`sh -c "cd 'a b' && docker run --rm img"`:       `sh -c "cd 'a b' && docker run --pull=never --label L --rm img"`,
		`node server.js docker run --rm`:                `node server.js docker run --rm`,
	} {
		t.Run(given, func(t *testing.T) {
			launch, _ := Prepare(Launch{Line: lineOf(given)}, true)
			equal(t, withoutLabels(launch.Line), lineOf(want))
		})
	}
}

func TestOnlyLaunchersGetOfflineVariables(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"start.sh": "exec ./other", "wrap.js": "spawn('uvx', ['a'])", "plain.js": "serve()"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for given, want := range map[string]string{
		`npx -y pkg`: "npm_config_offline=true", `cmd /c npx.cmd pkg`: "npm_config_offline=true", `pnpm dlx pkg`: "pnpm_config_offline=true",
		`/opt/bin/uvx pkg`: "UV_OFFLINE=1", `pipx run pkg`: "PIP_NO_INDEX=1", `yarn dlx pkg`: "YARN_ENABLE_NETWORK=0",
		`npx github:a/b`: "GIT_ALLOW_PROTOCOL=file", `bash start.sh`: "npm_config_offline=true", `node wrap.js`: "UV_OFFLINE=1",
		`wsl uvx pkg`: "WSLENV=UV_OFFLINE", `node plain.js`: "", `/opt/npm/server`: "", `yarn start`: "",
	} {
		t.Run(given, func(t *testing.T) {
			given := Launch{Line: lineOf(given), Dir: folder, Environ: []string{"NPM_CONFIG_OFFLINE=false"}}
			first, _ := Prepare(given, false)
			equal(t, first, given)
			later, _ := Prepare(given, true)
			if want == "" {
				equal(t, later, given)
			} else if !slices.Contains(later.Environ, want) {
				t.Errorf("no %s in %q", want, later.Environ)
			}
			if strings.HasPrefix(want, "npm") && slices.Contains(later.Environ, given.Environ[0]) {
				t.Error("the other spelling is still set")
			}
		})
	}
}

func TestASweepReachesTheSameEngine(t *testing.T) {
	for given, want := range map[string]string{
		`docker --context far run --rm img`:         `docker --context far rm -f -v 0123456789ab`,
		`wsl -d Debian docker run --rm img`:         `wsl -d Debian docker rm -f -v 0123456789ab`,
		`sh -c "touch x; A=1 docker run --rm img"`:  `sh -c "A=1 docker rm -f -v 0123456789ab"`,
		`sh -c "if a; then docker run --rm i; fi" `: `sh -c "docker rm -f -v 0123456789ab"`,
	} {
		_, care := Prepare(Launch{Line: lineOf(given)}, false)
		removal, needed := care.Sweeps[0].Remove("Welcome!\n0123456789ab\n")
		equal(t, removal, lineOf(want))
		equal(t, needed, true)
		_, needed = care.Sweeps[0].Remove("")
		equal(t, needed, false)
	}
	_, care := Prepare(Launch{Line: lineOf("docker run -i img")}, false)
	equal(t, len(care.Sweeps), 0)
}

func TestWork(t *testing.T) {
	server := Process{PID: 2, Parent: 1, Environ: []string{"npm_lifecycle_event=npx"}}
	script := Process{PID: 2, Parent: 1, Environ: []string{"npm_lifecycle_event=postinstall"}}
	for _, c := range []struct {
		title string
		child Process
		want  Work
	}{
		{"npm exec pkg", script, RollsBack}, {"npm exec pkg", server, NoWork}, {"node /lib/npx-cli.js -y pkg", Process{}, RollsBack},
		{"npm install", server, RollsBack}, {"npm start", Process{}, NoWork}, {"python3 -m pip install a", Process{}, MustFinish},
		{"bun add a", Process{}, MustFinish}, {"docker run -i a", Process{}, Attached}, {"uvx a", Process{}, NoWork}, {"", Process{}, NoWork},
	} {
		t.Run(c.title, func(t *testing.T) {
			equal(t, Process{PID: 1, Args: []string{c.title}}.Work([]Process{c.child}), c.want)
		})
	}
}
