package remedy

import "mcptray/internal/health"

const (
	npmRun  = "npm 11.19, run"
	nodeRun = "Node.js 14, 18 and 20, run"
)

// npxFolder finds one package's folder in npx's cache, and nothing above it.
var npxFolder = re(`(?m)(?:^|[\s'"(]|file:///?\b|file://)` +
	`(?P<folder>(?:[A-Za-z]:|/[^\s/'":])(?:[^\s'":]| [^\s/'":])*?[\\/]_npx[\\/]+[0-9a-f]{16})\b`)

// npmRules are for the lines that npm itself prints.
var npmRules = []rule{
	{
		source: npmRun, advice: health.AdviceCheckPackage,
		line: re(`404 +(The requested resource )?'(?P<package>@?[^@']+)[^']*' (is not in|could not be found)|` +
			`Invalid (tag|package) name "(?P<package>[^"]+)"`),
	},
	{
		source: npmRun, advice: health.AdviceCheckPackage,
		line: re(`404 Not Found - GET \S*/(?P<package>[^/\s]+)`),
	},
	{
		source: npmRun, advice: health.AdviceCheckVersion, fix: listNpmVersions,
		line: re(`No matching version found for (?P<package>@?[^@\s]+)@(?P<version>\S*[^\s.])`),
	},
	{source: npmRun, advice: health.AdvicePeerConflict, line: re(`ERESOLVE (unable to|could not) resolve|Could not resolve dependency:`)},
	{source: npmRun, advice: health.AdviceNoNpmProgram, line: re(`could not determine executable to run`)},
	{source: npmRun, advice: health.AdviceNpmScript, line: re(`Missing script: "(?P<script>[^"]+)"`)},
	{source: npmRun, advice: health.AdviceNpmPrefix, line: re(`Could not read package\.json: .*ENOENT`), unless: re(`_npx|_cacache`)},
	{source: npmRun, advice: health.AdviceAllowInstall, line: re(`npx canceled due to missing packages`)},
	{source: npmRun, advice: health.AdviceOtherPlatform, line: re(`Unsupported platform for (?P<package>\S+):`)},
	{
		source: npmRun, advice: health.AdviceOtherNode, line: re(`(engine|notsup) (Unsupported engine|Not compatible with your version)`),
		with: re(`(?s)Required: \{[^}]*"node":"(?P<wanted>[^"]+)".*Actual: +\{[^}]*"node":"(?P<found>[^"]+)"`),
	},
	{source: npmRun, advice: health.AdviceFreeSpace, line: re(`ENOSPC|no space left on device`)},
	{
		source: npmRun, advice: health.AdviceOwnCache, fix: takeBack(".npm"),
		line: re(`cache folder contains root-owned files`), with: re(`sudo chown -R \S+ "(?P<folder>[^"]+)"`),
	},
	{
		source: "upstash/context7#215", advice: health.AdviceOwnCache, fix: takeBack(".npm"),
		line: re(`(EACCES: permission denied|EROFS: read-only file system), \w+ '(?P<folder>[^']+?)[\\/]_(cacache|npx)`),
	},
	{
		source: "ruvnet/ruflo#978", advice: health.AdviceClearNpxCache, fix: removeFolder,
		line: re(`(ENOTEMPTY|ENOENT|EEXIST|EJSONPARSE|JSON\.parse).*_npx`), with: npxFolder,
	},
	{
		source: "microsoft/azure-devops-mcp#348", advice: health.AdviceCacheInUse,
		line: re(`(EPERM|EBUSY): .*_npx`), with: npxFolder,
	},
	{
		source: "MCPJam/inspector#1318", advice: health.AdviceClearNpmCache, fix: run("npm", "cache", "clean", "--force"),
		line: re(`Lock compromised|integrity checksum failed|Unexpected end of JSON input|ENOENT.*_cacache`),
	},
	{source: npmRun, advice: health.AdviceGoOnline, line: re(`cache mode is 'only-if-cached'`)},
	{source: npmRun, advice: health.AdviceNpmCertificate, line: re(`request to \S+ failed, reason: .*certificate`)},
	{
		source: npmRun, advice: health.AdviceReachRegistry,
		line: re(`request to \S+ failed|network (request to|timeout|read|aborted|Socket timeout|Invalid response body)|` +
			` (429|5\d\d) [\w ]+ - GET `),
	},
	{
		source: npmRun, advice: health.AdviceRegistrySignIn,
		line: re(` 40[13] (Unauthorized|Forbidden) - GET|Unable to authenticate|Incorrect or missing password`),
	},
	{source: "modelcontextprotocol/docs#116", advice: health.AdvicePassAppData, line: re(`ENOENT.*\$\{APPDATA\}`)},
	{source: "npm/cli#6971", advice: health.AdviceCreateFolder, line: re(`ENOENT.* lstat '(?P<folder>[^']+\\Roaming\\npm)'`)},
	{source: npmRun, advice: health.AdviceInstallGit, line: re(`spawn git ENOENT|enoent An unknown git error`)},
	{
		source: "git's error texts", advice: health.AdviceReachRepository,
		line: re(`fatal: (Could not read from remote repository|repository '.*' not found|unable to access '|could not read Username)`),
	},
	{source: npmRun, advice: health.AdviceBuildTools, line: re(`gyp ERR! (build error|configure error|find )`)},
}

var (
	// tooNewForNode is how a Node.js fails on code written for a later one.
	tooNewForNode = re(`ReferenceError: (File|Blob|fetch|Headers|Request|Response|FormData|crypto|CustomEvent|AbortController|` +
		`structuredClone|(Transform|Readable|Writable)Stream) is not defined|` +
		`SyntaxError: (Unexpected token '?(\?|\?\?=|&&=|\|\|=|with)'?$|Invalid regular expression flags|` +
		`The requested module 'node:\S+' does not provide)|` +
		`ERR_UNKNOWN_BUILTIN_MODULE\]|Cannot find module 'node:|node(\.exe)?: bad option: --|ERROR: You must supply a command`)
	// wantedNode is npm's warning, which explains a crash but is no cause by itself.
	wantedNode   = re(`(?s)EBADENGINE +required: \{[^}]*node: '(?P<wanted>[^']+)'.*?current: \{[^}]*node: '(?P<found>[^']+)'`)
	missingInNpx = re(`Cannot find (module|package) '|ENOENT: .*_npx|Invalid package config .*_npx|NODE_MODULE_VERSION|` +
		`Could not locate the bindings file|Cannot find native binding|ERR_PACKAGE_PATH_NOT_EXPORTED\]`)
)

// zodMisses is zod's message for an absent value, as JSON or as Node.js prints an object.
const zodMisses = `message"?: ['"](Required|Invalid input: expected \w+, received undefined)['"]`

var nodeRules = []rule{
	{source: nodeRun, advice: health.AdviceOtherNode, line: tooNewForNode, with: wantedNode},
	{
		source: nodeRun, advice: health.AdviceOtherNode,
		line: re(`^(Syntax|Reference)Error: |is not a function|ERR_REQUIRE_ESM`), with: wantedNode,
	},
	{
		source: nodeRun, advice: health.AdviceOtherNode, line: re(`^SyntaxError: |known not to run on Node`),
		with: re("known not to run on Node\\.js (?P<found>v[\\d.]*\\d).*versions: `(?P<wanted>[^`]+)`"),
	},
	{source: nodeRun + "; jmedure/talkback-mcp#1", advice: health.AdviceUpdateNode, line: tooNewForNode},
	{
		source: "7gugu/whistle-mcp#2", advice: health.AdviceUpdateNode,
		line: re(`ERR_REQUIRE_ESM\]`), with: re(`Node\.js v(1\d|20\.(\d|1[0-8])|21|22\.(\d|1[01]))\.`),
	},
	{
		source: "openbnb-org/mcp-server-airbnb#13", advice: health.AdviceUpdateNode,
		line: re(`(?i)(requires?|needs?) (at least )?node(\.?js)? (version )?(>=? ?)?v?\d\d|` +
			`node(\.?js)? (version )?(>=? ?)?v?\d[\d.x]*\+? (or \w+ )?is required|unsupported node(\.?js)? version|` +
			`does not support node(\.?js)? v?\d`),
	},
	{
		source: "michelbr84/GarraRUST#1346", advice: health.AdviceClearNpxCache, fix: removeFolder,
		line: missingInNpx, unless: re(`ENOENT.*\.(env|ya?ml)'`), with: npxFolder,
	},
	{source: nodeRun, advice: health.AdviceRebuildModules, line: re(`NODE_MODULE_VERSION|Could not locate the bindings file`)},
	{
		source: nodeRun, advice: health.AdviceIncompleteBuild, unless: re(`node_modules`),
		line: re(`Cannot find module '(?P<module>\.\.?/[^']+)'$|Cannot find module '(?P<module>[^']+)' imported from .*\.[cm]?[jt]s$`),
	},
	{
		source: nodeRun, advice: health.AdviceCheckScript, unless: re(`node_modules`),
		line: re(`Cannot find module '(?P<path>(/|[A-Za-z]:\\)[^']+)'`),
	},
	{
		source: nodeRun, advice: health.AdviceNpmInstall,
		line: re(`Cannot find (module|package) '(?P<package>[^'.][^']*)'`),
	},
	{source: nodeRun, advice: health.AdviceBuildTypeScript, line: re(`Unknown file extension "\.[cm]?ts"`)},
	{source: nodeRun, advice: health.AdviceBuildTypeScript, line: re(`^SyntaxError: `), with: re(`(?m)^\S.*\.[cm]?ts:\d+\r?$`)},
	{
		source: nodeRun, advice: health.AdviceNameInterpreter, args: map[string]string{"interpreter": "python"},
		line: re(`Unknown file extension "\.py"`),
	},
	{
		source: nodeRun, advice: health.AdviceModuleKind, with: re(`(?m)^(file://|/|[A-Za-z]:).*\.[cm]?js:\d+$`),
		line: re(`Cannot use import statement outside a module|require is not defined in ES module scope`),
	},
	{
		source: nodeRun, advice: health.AdviceMatchPackage,
		line: re(`ERR_PACKAGE_PATH_NOT_EXPORTED\].* in .*?node_modules[\\/](?P<package>(@[\w.-]+[\\/])?[\w.-]+)[\\/]package\.json|` +
			`The requested module '(?P<package>[@\w][^':]*)' does not provide an export`),
	},
	{source: nodeRun, advice: health.AdviceMoreHeap, line: re(`JavaScript heap out of memory`)},
	{
		source: "zod 3 and 4, run", advice: health.AdviceSetVariable, line: re(zodMisses),
		with: re(`path"?: \[\s*` + quote + variable + quote + `\s*\],\s*"?` + zodMisses),
	},
	{
		source: npmRun, advice: health.AdviceNoShebang,
		line: re(`node_modules/\.bin/(?P<program>[^:/]+): (line )?\d+: ([Ss]yntax error|(import|use strict|const): (command )?not found)`),
	},
}
