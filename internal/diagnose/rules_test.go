package diagnose

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
)

// advised gives a remedy as "advice subject text".
func advised(v health.Verdict) string {
	return strings.Join(strings.Fields(string(v.Remedy.Advice)+" "+healthtest.Args(v.Remedy)), " ")
}

func crashed(stderr string) *Check {
	seen := failed(health.CauseExited.With(1).At(health.StageHandshake))
	seen.Stderr = stderr
	seen.Target = check.Target{Transport: health.Stdio, Command: "server", Environ: []string{"HOME=/home/ann", "GIVEN_KEY=1"}}
	return seen
}

const (
	npmLog   = "\nnpm error A complete log of this run can be found in: /home/ann/.npm/_logs/1-debug-0.log\n"
	npxCopy  = "/home/ann/.npm/_npx/0123456789abcdef"
	nodeEnd  = "\n    at Module._load (node:internal/modules/cjs/loader:1:1)\n\nNode.js v18.19.0\n"
	pyStart  = "Traceback (most recent call last):\n  File \"/srv/app.py\", line 1, in <module>\n"
	noImage  = "Unable to find image 'acme/db:9' locally\n"
	daemon   = "docker: Error response from daemon: "
	badNodes = "npm warn EBADENGINE   required: { node: '>=22' },\nnpm warn EBADENGINE   current: { node: 'v18.19.0', npm: '10.2.3' }\n"
)

type sample struct{ stderr, want string }

var npmSamples = []sample{
	{"npm error code E404\nnpm error 404 Not Found - GET http://r/@a%2fb - Not found\nnpm error 404\n" +
		"npm error 404  '@a/b@*' is not in this registry.\nnpm error 404 Note that you can also install from a" + npmLog, "check-package @a/b"},
	{"npm ERR! 404 Not Found - GET http://r/left - Not found", "check-package left"},
	{"npm error code ETARGET\nnpm error notarget No matching version found for @a/b@9.9." + npmLog, "check-version @a/b 9.9"},
	{"npm error could not determine executable to run" + npmLog, "no-npm-program"},
	{`npm error npx canceled due to missing packages and no YES option: ["a@1"]`, "allow-install"},
	{`npm error notsup Unsupported platform for a@1.0.0: wanted {"os":"darwin"}`, "other-platform a@1.0.0"},
	{"npm error engine Unsupported engine\nnpm error notsup Required: {\"node\":\">=22\"}\n" +
		`npm error notsup Actual:   {"npm":"10.2.3","node":"v18.19.0"}`, "other-node v18.19.0 >=22"},
	{"npm error nospc ENOSPC: no space left on device, write", "free-space"},
	{"npm error Your cache folder contains root-owned files, due to a bug\nnpm error   sudo chown -R 501:20 \"/home/ann/.npm\"",
		"own-cache /home/ann/.npm"},
	{"npm error Error: EACCES: permission denied, mkdir '/home/ann/.npm/_cacache/tmp'", "own-cache /home/ann/.npm"},
	{"npm error ENOTEMPTY: directory not empty, rename '" + npxCopy + "/node_modules/a' -> 'b'", "clear-npx-cache " + npxCopy},
	{`npm error EBUSY: resource busy or locked, rename 'C:\Users\Ann Lee\npm-cache\_npx\0123456789abcdef\node_modules\a'`,
		`cache-in-use C:\Users\Ann Lee\npm-cache\_npx\0123456789abcdef`},
	{"npm error code ECOMPROMISED\nnpm error Lock compromised", "clear-npm-cache"},
	{"npm error request to https://r/a failed, reason: self-signed certificate in certificate chain", "npm-certificate"},
	{"npm error FetchError: request to http://r/a failed, reason: connect ECONNREFUSED 127.0.0.1:9", "reach-registry"},
	{"npm error 503 Service Unavailable - GET http://r/a", "reach-registry"},
	{"npm error code E401\nnpm error Unable to authenticate, need: Basic", "registry-sign-in"},
	{"npm error syscall spawn git\nnpm error enoent An unknown git error occurred", "install-git"},
	{"npm error gyp ERR! find Python\nnpm error gyp ERR! not ok", "build-tools"},
	{" ERR_PNPM_FETCH_404  GET http://r/left: Not Found - 404", "check-package left"},
}

var nodeSamples = []sample{
	{"ReferenceError: File is not defined" + nodeEnd, "update-node"},
	{badNodes + "TypeError: a.toSorted is not a function" + nodeEnd, "other-node v18.19.0 >=22"},
	{"Error [ERR_REQUIRE_ESM]: require() of ES Module /a.js not supported." + nodeEnd, "update-node"},
	{"This server requires Node.js 22 or later", "update-node"},
	{"Error: Cannot find module './x'\nRequire stack:\n- " + npxCopy + "/node_modules/a/i.js" + nodeEnd, "clear-npx-cache " + npxCopy},
	{"Error: The module '/a.node'\nwas compiled against a different Node.js version using\nNODE_MODULE_VERSION 115.", "rebuild-modules"},
	{"Error: Cannot find module '/srv/dist/index.js'" + nodeEnd, "check-script /srv/dist/index.js"},
	{"Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /srv/i.js" + nodeEnd, "npm-install zod"},
	{`TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts" for /srv/i.ts` + nodeEnd, "build-type-script"},
	{npxCopy + "/node_modules/.bin/a: 1: import: not found", "no-shebang a"},
}

var pythonSamples = []sample{
	{"  × No solution found when resolving tool dependencies:\n  ╰─▶ Because the current Python version (3.10.4) does not\n" +
		"      satisfy Python>=3.13 and a==1 depends on Python>=3.13, we can conclude", "uv-python 3.13 3.10.4"},
	{"error: No interpreter found for Python 3.14 in managed installations", "install-python 3.14"},
	{"  × No solution found when resolving tool dependencies:\n  ╰─▶ Because left was not found in the package\n      registry and you",
		"check-package left"},
	{"  × No solution found\n  ╰─▶ Because there is no version of a==9 and you require a==9, we", "check-version a 9"},
	{"An executable named `a` is not provided by package `a`.\nThe following executables are available:\n- a-mcp\n", "uv-from a a-mcp"},
	{"error: Failed to fetch: `https://r/a/`\n  Caused by: invalid peer certificate: UnknownIssuer", "uv-certificate"},
	{"error: Failed to fetch: `http://r/a/`\n  Caused by: error sending request for url\n  Caused by: Connection refused", "reach-registry"},
	{"error: failed to open file `/home/ann/.cache/uv/CACHEDIR.TAG`: Permission denied (os error 13)", "own-cache /home/ann/.cache/uv"},
	{"error: Failed to spawn: `app.py`\n  Caused by: No such file or directory (os error 2)", "uv-directory app.py"},
	{"error: No such file or directory (os error 2)", "check-directory"},
	{pyStart + "ModuleNotFoundError: No module named 'mcp.server.fastmcp'", "pin-python-sdk"},
	{pyStart + "ImportError: cannot import name 'Self' from 'typing'", "newer-python"},
	{pyStart + "ModuleNotFoundError: No module named 'httpx'", "install-module httpx"},
	{"  File \"/home/ann/.cache/uv/archive-v0/x/a.py\", line 1\nModuleNotFoundError: No module named 'httpx'", "uv-with httpx"},
	{"python3: can't open file '/srv/app.py': [Errno 2] No such file or directory", "check-script /srv/app.py"},
	{pyStart + "    os.environ['DB_URL']\nKeyError: 'DB_URL'", "set-variable DB_URL"},
	{"pydantic_core.ValidationError: 1 validation error for Settings\napi_key\n  Field required [type=missing, input_value={}]",
		"set-setting api_key"},
	{pyStart + "    input('Code: ')\nEOFError: EOF when reading a line", "answer-prompt"},
}

var dockerSamples = []sample{
	{"docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?", "start-docker"},
	{"docker: permission denied while trying to connect to the Docker daemon socket", "docker-group"},
	{"Error: unable to connect to Podman socket", "start-podman"},
	{`docker: error getting credentials - err: exec: "docker-credential-desktop": executable file not found in $PATH`, "docker-helper"},
	{noImage + daemon + "toomanyrequests: You have reached your pull rate limit.", "pull-limit"},
	{noImage + daemon + `Head "https://images.example/v2/a/manifests/9": denied: denied.`, "docker-logout images.example"},
	{noImage + daemon + "pull access denied for acme/db, repository does not exist\nRun 'docker run --help' for more",
		"pull-denied acme/db:9"},
	{noImage + "docker: no matching manifest for linux/arm64/v8 in the manifest list entries.", "image-platform linux/arm64/v8"},
	{noImage + daemon + "manifest unknown.", "check-image acme/db:9"},
	{noImage + daemon + `Get "https://images.example/v2/": dial tcp: lookup images.example: no such host.`, "reach-registry"},
	{"docker: invalid reference format.", "image-reference"},
	{daemon + `invalid mount config for type "bind": bind source path does not exist: /data.`, "check-mount /data"},
	{"Error response from daemon: container db is not running", "start-container db"},
	{"Error response from daemon: No such container: db", "check-container db"},
}

var serverSamples = []sample{
	{"pyenv: version `3.9.1' is not installed (set by /srv/.python-version)", "manager-install 3.9.1 pyenv"},
	{"No version is set for command npx\nConsider adding one of the following versions", "manager-default npx"},
	{"/usr/bin/env: ‘node’: No such file or directory", "add-to-path node"},
	{`/usr/bin/env: 'node\r': No such file or directory`, "unix-line-ends"},
	{"env: node\r: No such file or directory", "unix-line-ends"},
	{"sh: 1: /srv/run.sh: Permission denied", "make-executable /srv/run.sh"},
	{"bash: line 1: uvx: command not found", "add-to-path uvx"},
	{"Error: BRAVE_API_KEY environment variable is required", "set-variable BRAVE_API_KEY"},
	{"Please set SLACK_BOT_TOKEN and SLACK_TEAM_ID environment variables", "set-variable SLACK_BOT_TOKEN"},
	{"Missing required environment variables: JIRA_URL, JIRA_TOKEN", "set-variable JIRA_URL"},
	{"Error: GIVEN_KEY is not set", "variable-unseen GIVEN_KEY"},
	{"Error: Invalid API key", "renew-key"},
	{"Fatal: API key is required", "give-key"},
	{"Error: connect ECONNREFUSED 127.0.0.1:5432" + nodeEnd, "start-backend 127.0.0.1:5432"},
	{"Error: Unable to access jarfile /srv/a.jar", "check-script /srv/a.jar"},
	{"usage: a [-h]\na: error: unrecognized arguments: --stdio", "check-arguments"},
}

var systemSamples = []sample{
	{"Error: /lib64/libc.so.6: version `GLIBC_2.33' not found (required by " + npxCopy + "/a.node)" + nodeEnd, "newer-system GLIBC_2.33"},
	{"a: error while loading shared libraries: libssl.so.1.1: cannot open shared object file: No such file", "missing-library libssl.so.1.1"},
	{"dyld[7]: Library not loaded: /opt/libicu.dylib\n  Referenced from: /opt/node\n  Reason: no file", "missing-library /opt/libicu.dylib"},
	{"ImportError: dlopen(a.so): (mach-o file, but is an incompatible architecture (have 'arm64', need 'x86_64'))",
		"other-processor arm64 x86_64"},
	{pyStart + "OSError: [Errno 30] Read-only file system: 'logs'", "writable-folder logs"},
	{"'npx' is not recognized as an internal or external command,\noperable program or batch file.", "add-to-path npx"},
	{`npm error enoent ENOENT: no such file or directory, lstat 'C:\app\${APPDATA}'`, "pass-app-data"},
	{`npm ERR! enoent ENOENT: no such file or directory, lstat 'C:\a\AppData\Roaming\npm'`, `create-folder C:\a\AppData\Roaming\npm`},
	{pyStart + "ModuleNotFoundError: No module named 'rpds.rpds'", "built-for-python rpds.rpds"},
	{pyStart + "UnicodeDecodeError: 'charmap' codec can't decode byte 0x9d", "python-utf8"},
	{"Error: None of the specified directories are accessible", "check-folders"},
}

var startSamples = []sample{
	{`npm error Missing script: "start"` + npmLog, "npm-script start"},
	{"npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/package.json'", "npm-prefix"},
	{`TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".py" for /srv/a.py` + nodeEnd, "name-interpreter python"},
	{"file:///srv/i.js:1\nReferenceError: require is not defined in ES module scope, you can use import instead" + nodeEnd, "module-kind"},
	{"/srv/i.ts:1\nSyntaxError: Cannot use import statement outside a module" + nodeEnd, "build-type-script"},
	{`Error [ERR_PACKAGE_PATH_NOT_EXPORTED]: Package subpath './v3' is not defined by "exports" in /srv/node_modules/zod/package.json`,
		"match-package zod"},
	{"SyntaxError: The requested module '@a/b' does not provide an export named 'c'" + nodeEnd, "match-package @a/b"},
	{"FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n 1: 0xb78db3 node::OOMErrorHandler()", "more-heap"},
	{"ZodError: [\n{\n\"path\": [\n\"A_URL\"\n],\n\"message\": \"Invalid url\"\n},\n{\n\"path\": [\n\"A_KEY\"\n],\n" +
		"\"message\": \"Invalid input: expected string, received undefined\"\n}\n]" + nodeEnd, "set-variable A_KEY"},
	{"  errors: [\n    {\n      path: [ 'A_KEY' ],\n      message: 'Required'\n    }\n  ]\n}" + nodeEnd, "set-variable A_KEY"},
	{"error: Invalid version request: @a/server", "use-npx @a/server"},
	{pyStart + "TypeError: FastMCP.__init__() got an unexpected keyword argument 'description'", "pin-dependency FastMCP"},
	{pyStart + "ImportError: cannot import name 'A' from 'mcp.types' (/v/site-packages/mcp/types.py)", "pin-dependency mcp"},
	{pyStart + "ImportError: attempted relative import with no known parent package", "run-as-module"},
	{"python3: No module named a.__main__; 'a' is a package and cannot be directly executed", "no-main-module a"},
	{"python3: can't find '__main__' module in '/srv/a'", "no-main-module /srv/a"},
}

var resourceSamples = []sample{
	{"Error: ENOENT: no such file or directory, open 'keys.json'" + nodeEnd, "relative-file keys.json"},
	{pyStart + "FileNotFoundError: [Errno 2] No such file or directory: './a.toml'", "relative-file ./a.toml"},
	{`Error: ENOENT: no such file or directory, stat 'C:\data'` + nodeEnd, `missing-file C:\data`},
	{"node: /srv/.env: not found", "missing-file /srv/.env"},
	{"node: .env: not found", "missing-file .env"},
	{"  File \"subprocess.py\", line 1, in _execute_child\nFileNotFoundError: [Errno 2] No such file or directory: 'git'", "add-to-path git"},
	{pyStart + "PermissionError: [Errno 13] Permission denied: '/var/log/a'", "file-rights /var/log/a"},
	{"Error: getaddrinfo ENOTFOUND db.example" + nodeEnd, "backend-name db.example"},
	{pyStart + "ConnectionRefusedError: [Errno 111] Connection refused", "backend-down"},
	{pyStart + "httpx.ConnectError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed certificate", "python-authority"},
	{"TypeError: fetch failed\n  [cause]: Error: unable to verify the first certificate" + nodeEnd, "node-authority"},
}

// unexplained are crashes beside words that a rule knows. A wrong remedy is worse than none.
var unexplained = []sample{
	{"Warning: SENTRY_DSN is not set\nsegmentation fault", ""},
	{"SEARCH_API_KEY not set, search is disabled\npanic: nil map", ""},
	{"Error: connect ECONNREFUSED 127.0.0.1:6379\nready\nTypeError: Cannot read properties of undefined" + nodeEnd, ""},
	{badNodes + "Error: the workspace is corrupt" + nodeEnd, ""},
	{pyStart + "    row['USER_ID']\nKeyError: 'USER_ID'", "crash-in-file app.py:1"},
	{"Error: ENOENT: no such file or directory, open '" + npxCopy + "/node_modules/a/.env'" + nodeEnd, ""},
	{"could not load settings: ENOENT: no such file or directory, open 'a.json'\nsegmentation fault", ""},
	{"Error: ENOENT: no such file or directory, open 'a.json'\nTypeError: a is not iterable" + nodeEnd, ""},
	{"ZodError: [\n{\n\"path\": [\n\"name\"\n],\n\"message\": \"Required\"\n}\n]" + nodeEnd, ""},
	{pyStart + "ImportError: cannot import name 'a' from 'b' (/srv/b.py)", "crash-in-file app.py:1"},
	{"npm error command failed\nnpm error Error: API_KEY is required" + npmLog, ""},
}

func TestStderrNamesTheRemedy(t *testing.T) {
	known := slices.Concat(npmSamples, nodeSamples, pythonSamples, dockerSamples, serverSamples, systemSamples, startSamples, resourceSamples)
	for _, s := range slices.Concat(known, launcherSamples, containerSamples, keySamples, toolSamples, crashSamples, unexplained) {
		for _, stderr := range []string{s.stderr, strings.ReplaceAll(s.stderr, "\n", "\r\n"), coloured(s.stderr)} {
			verdict := Entry(command(), Facts{Check: crashed(stderr)})
			if got := advised(verdict); got != s.want || verdict.State != health.Dead {
				t.Errorf("%q: got %s %q, want %q", stderr, verdict.State, got, s.want)
			}
		}
	}
}

func coloured(text string) string {
	return "\x1b[31m" + strings.ReplaceAll(text, "\n", "\x1b[0m\n\x1b[1;31m") + "\x1b[0m"
}

func TestSilenceIsExplainedByTheLastWords(t *testing.T) {
	for _, s := range []sample{
		{"Need to install the following packages:\na@1\nOk to proceed? (y) ", "allow-install"},
		{"Password: ", "answer-prompt"},
		{"Trust this host? [y/N] ", "answer-prompt"},
		{"Please visit this URL to authorize this application: https://sso.example/a", "sign-in-first"},
		{"INFO:     Uvicorn running on http://127.0.0.1:8000 (Press CTRL+C to quit)", "serves-http http://127.0.0.1:8000"},
		{"Debugger listening on ws://127.0.0.1:9229/a\nFor help, see the manual", "no-debugger"},
		{"Waiting to acquire lock for `a` at `/c/.lock`", "waits-for-lock"},
		{"Downloading torch (800MiB)", "still-installing"},
		{noImage + "1f: Pulling fs layer", "still-installing"},
		{"Open this address:\nhttps://sso.example/oauth/authorize?state=1&client_id=a", "sign-in-first"},
		{"Server running on stdio", ""},
		{"Server dashboard running on http://127.0.0.1:24282", ""},
		{"Enter the code: \nthanks\nindexing", ""},
	} {
		seen := crashed(s.stderr)
		seen.Failure = health.CauseTimeout.With(string(health.Stdio)).At(health.StageHandshake)
		if got := advised(Entry(command(), Facts{Check: seen})); got != s.want {
			t.Errorf("%q: got %q, want %q", s.stderr, got, s.want)
		}
	}
}

func TestTheCommandLineCanTellMoreThanStderr(t *testing.T) {
	exited := health.CauseExited.With(127).At(health.StageHandshake)
	silent := health.CauseTimeout.With(string(health.Stdio)).At(health.StageHandshake)
	for _, c := range []struct {
		words        []string
		failure      health.Reason
		stderr, want string
	}{
		{[]string{"npx", "-y", "a-mcp@2"}, exited, "sh: 1: a-mcp: not found", "npx-program a-mcp"},
		{[]string{"npx", "-y", "@a/server-b"}, exited, "sh: mcp-server-b: command not found", "npx-program mcp-server-b"},
		{[]string{"npx", "-y", "a-mcp"}, exited, "sh: 1: git: not found", "add-to-path git"},
		{[]string{"sh", "-c", "npx"}, exited, "sh: 1: npx: not found", "add-to-path npx"},
		{[]string{"/usr/bin/python3"}, silent, "", "name-server python3"},
		{[]string{"npx", "-y a-mcp"}, silent, "sh: 1: id:1: not found", "split-arguments"},
		{[]string{"node", "a.js"}, silent, "", ""},
	} {
		seen := crashed(c.stderr)
		seen.Failure, seen.Target.Command, seen.Target.Args = c.failure, c.words[0], c.words[1:]
		if got := advised(Entry(command(), Facts{Check: seen})); got != c.want {
			t.Errorf("%q: got %q, want %q", c.words, got, c.want)
		}
	}
}

func TestAFixTakesAServersWordsAsOneHarmlessArgument(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of a Unix shell")
	}
	broken := func(folder string) string {
		return "Error: Cannot find module './x'\nRequire stack:\n- " + folder + "/node_modules/a.js"
	}
	rootOwned := func(folder string) string {
		return "npm error EACCES: permission denied, mkdir '" + folder + "/_cacache'"
	}
	for _, c := range []struct{ command, stderr, want string }{
		{stderr: broken(npxCopy), want: "rm -rf " + npxCopy},
		{stderr: broken("/home/a b/$x/_npx/0123456789abcdef"), want: "rm -rf '/home/a b/$x/_npx/0123456789abcdef'"},
		{stderr: broken("/home/ann/../_npx/0123456789abcdef")},
		{stderr: broken(npxCopy), command: "docker"},
		{stderr: rootOwned("/home/ann/.npm"), want: `sudo chown -R "$USER" /home/ann/.npm`},
		{stderr: rootOwned("/etc")},
		{stderr: "npm error notarget No matching version found for a@9.", want: "npm view a versions"},
		{stderr: "npm error notarget No matching version found for http://r/a@9."},
		{stderr: "sh: 1: run.sh: Permission denied"},
		{stderr: "Cannot connect to the Docker daemon at unix:///home/ann/.docker/desktop/docker.sock.", want: "docker desktop start"},
	} {
		seen := crashed(c.stderr)
		seen.Target.Command = cmp.Or(c.command, "npx")
		if remedy := Entry(command(), Facts{Check: seen}).Remedy; remedy.Fix != c.want || remedy.Advice == "" {
			t.Errorf("%q: got %+v, want the fix %q", c.stderr, remedy, c.want)
		}
	}
}
