package launch

import (
	"regexp"
	"sync"
)

type miss struct {
	launcher string
	words    *regexp.Regexp
}

// No launcher has an exit code of its own for this.
var misses = sync.OnceValue(func() []miss {
	return []miss{
		{"npm", regexp.MustCompile(`\bENOTCACHED\b`)},
		{"pnpm", regexp.MustCompile(`\bERR_PNPM_NO_OFFLINE_`)},
		{"Corepack", regexp.MustCompile(`Network access disabled by the environment`)},
		// Before version 4, Yarn has no offline mode, and its dlx always asks the registry.
		{"Yarn", regexp.MustCompile(`\bYN0080\b|network resolution has been disabled|configuration settings found: enableOfflineMode`)},
		{"Bun", regexp.MustCompile(`because --no-install was passed`)},
		{"uv", regexp.MustCompile(`(?i)network (was|is|connectivity is) disabled|not found in the cache|uv is set to offline mode|` +
			`UV_OFFLINE.* cannot be used with`)},
		{"pipx", regexp.MustCompile(`No matching distribution found for`)},
		{"Docker", regexp.MustCompile(`No such image: `)},
		{"Podman", regexp.MustCompile(`: image not known`)},
		{"Git", regexp.MustCompile(`transport '\w+' not allowed`)},
	}
})

// CacheMiss gives the launcher that says, in the output of a launch from the cache, that it would have to download; else "".
func CacheMiss(output string) string {
	for _, m := range misses() {
		if m.words.MatchString(output) {
			return m.launcher
		}
	}
	return ""
}
