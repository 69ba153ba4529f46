package installed

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
)

var failedFetch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\d+ http fetch GET \S+ attempt \d+ failed with (\w+)`)
})

// RegistryError gives the code, such as ECONNREFUSED, with which a run of npx since that moment failed to reach its
// registry, or "". While npm tries again, for over a minute, it says so only in its own log.
func RegistryError(spec proc.Spec, since time.Time) string {
	const longestRead, clockSlack = 256 << 10, time.Second
	folder := filepath.Join(launch.NpmCache(spec.Environ), "_logs")
	logs, _ := os.ReadDir(folder)
	for _, log := range slices.Backward(logs) { // their names start with the time
		if info, err := log.Info(); err != nil || !info.Mode().IsRegular() || info.ModTime().Before(since.Add(-clockSlack)) {
			continue
		}
		content := string(readStart(filepath.Join(folder, log.Name()), longestRead))
		if failure := failedFetch().FindStringSubmatch(content); failure != nil && ranPackage(content, spec) {
			return failure[1]
		}
	}
	return ""
}

// ranPackage tells this command's log from another's by the package that it names.
func ranPackage(log string, spec proc.Spec) bool {
	_, after, _ := strings.Cut(log, " verbose argv ")
	argv, _, _ := strings.Cut(after, "\n")
	parsed := launch.Launch{Line: launch.Line{Command: spec.Command, Args: spec.Args}, Environ: spec.Environ, Dir: spec.Dir}.Parse()
	return slices.ContainsFunc(parsed.NpxPackages(), func(name string) bool { return strings.Contains(argv, strconv.Quote(name)) })
}
