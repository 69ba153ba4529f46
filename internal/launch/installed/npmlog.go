package installed

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcptray/internal/launch/proc"
)

var failedFetch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\d+ http fetch GET \S+ attempt \d+ failed with (\w+)`)
})

// RegistryError gives the code, such as ECONNREFUSED, with which a run of npx since that moment failed to reach its
// registry, or "". While npm tries again, for over a minute, it says so only in its own log.
func RegistryError(spec proc.Spec, since time.Time) string {
	const longestRead, clockSlack = 256 << 10, time.Second
	folder := npmLogs(spec.Environ)
	logs, _ := os.ReadDir(folder)
	for _, log := range slices.Backward(logs) { // their names start with the time
		if info, err := log.Info(); err != nil || !info.Mode().IsRegular() || info.ModTime().Before(since.Add(-clockSlack)) {
			continue
		}
		content := string(readStart(filepath.Join(folder, log.Name()), longestRead))
		if failure := failedFetch().FindStringSubmatch(content); failure != nil && ranFirstOperand(content, spec.Args) {
			return failure[1]
		}
	}
	return ""
}

// ranFirstOperand tells this command's log from another's by the package that it names.
func ranFirstOperand(log string, args []string) bool {
	_, after, _ := strings.Cut(log, " verbose argv ")
	argv, _, _ := strings.Cut(after, "\n")
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !slices.Contains([]string{"/c", "npx", "npm", "exec"}, arg) {
			return strings.Contains(argv, strconv.Quote(arg))
		}
	}
	return false
}

func npmLogs(environ []string) string {
	value := func(name string) string {
		text, _ := proc.Getenv(environ, name)
		return text
	}
	usual := filepath.Join(value("HOME"), ".npm")
	if runtime.GOOS == "windows" {
		usual = filepath.Join(value("LOCALAPPDATA"), "npm-cache")
	}
	return filepath.Join(cmp.Or(value("npm_config_cache"), value("NPM_CONFIG_CACHE"), usual), "_logs")
}
