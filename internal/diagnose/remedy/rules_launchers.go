package remedy

import "mcptray/internal/health"

const (
	pnpmRun = "pnpm 10, run"
	yarnRun = "Yarn 1.22 and 4.19, run"
	goRun   = "Go 1.26, run"
	bunRun  = "Bun 1.5, run"
)

// launcherRules are for pnpm, Bun, Yarn and go run. They go before a server's rules, to which a registry looks like its own service.
var launcherRules = []rule{
	{
		source: pnpmRun + "; " + bunRun, advice: health.AdviceCheckPackage,
		line: re(`(ERR_PNPM_FETCH_404.* |^error: )GET \S*/(?P<package>[^/\s:]+)(: [\w ]+)? - 404`),
	},
	{
		source: pnpmRun + "; " + bunRun, advice: health.AdviceCheckVersion, fix: listNpmVersions,
		line: re(`ERR_PNPM_NO_MATCHING_VERSION.* found for (?P<package>@?[^@\s]+)@(?P<version>\S+)|` +
			`^error: No version matching "(?P<version>[^"]+)" found for specifier "(?P<package>[^"]+)"`),
	},
	{
		source: yarnRun, advice: health.AdviceCheckPackage,
		line: re(`YN0035: .*(Package not found|Response Code: 404)`), with: re(`Request URL: \S*/(?P<package>[^/\s]+)`),
	},
	{
		source: yarnRun, advice: health.AdviceCheckPackage,
		line: re(`^error (Couldn't find package "(?P<package>[^"]+)"|.*https?://\S*/(?P<package>[^/\s:]+): Not found)`),
	},
	{
		source: yarnRun, advice: health.AdviceCheckVersion, fix: listNpmVersions,
		line: re(`YN0082: (│ )?(?P<package>@?[^@\s]+)@npm:(?P<version>\S+): No candidates`),
	},
	{source: yarnRun, advice: health.AdviceRegistrySignIn, line: re(`YN0041: |YN0035: .*Response Code: 40[13]`)},
	{source: yarnRun, advice: health.AdviceReachRegistry, line: re(`YN0001: .*RequestError: `)},
	{
		source: goRun, advice: health.AdviceNewerGo,
		line: re(`requires go >= (?P<wanted>[\d.]+) \(running go|^go: download go(?P<wanted>[\d.]+) .*toolchain not available|` +
			`note: module requires Go (?P<wanted>[\d.]+)|invalid go version '(?P<wanted>[\d.]+)': must match format`),
	},
	{source: goRun, advice: health.AdviceGoFolder, line: re(`go\.mod file not found in current directory`)},
	{source: "delorenj/mcp-server-trello#28", advice: health.AdviceNoNpmProgram, line: re(`^error: could not determine executable to run`)},
	{source: pnpmRun, advice: health.AdviceNpmCertificate, line: re(`ERR_PNPM_META_FETCH_FAIL.*reason: .*certificate`)},
	{
		source: pnpmRun + "; " + bunRun, advice: health.AdviceReachRegistry,
		line: re(`ERR_PNPM_META_FETCH_FAIL|^error: Connection\w+ downloading (package manifest|tarball)`),
	},
}
