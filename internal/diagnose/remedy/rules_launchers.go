package remedy

import "mcptray/internal/health"

const (
	pnpmRun = "pnpm 10, run"
	bunRun  = "Bun 1.5, run"
)

// launcherRules are for pnpm and Bun. They go before a server's rules, to which a registry looks like its own service.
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
	{source: pnpmRun, advice: health.AdviceNpmCertificate, line: re(`ERR_PNPM_META_FETCH_FAIL.*reason: .*certificate`)},
	{
		source: pnpmRun + "; " + bunRun, advice: health.AdviceReachRegistry,
		line: re(`ERR_PNPM_META_FETCH_FAIL|^error: Connection\w+ downloading (package manifest|tarball)`),
	},
}
