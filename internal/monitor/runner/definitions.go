package runner

import (
	"cmp"
	"crypto/sha256"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/sys/canonical"
	"mcptray/internal/sys/safetext"
)

// somePath stands in for any path of this machine, so that a definition reads the same on another.
const somePath = "<path>"

// addDefinitions completes the tools that describe has made of a sighting.
func addDefinitions(tools []health.Tool, seen sighting, server *roster.Server) {
	paths := localPaths(server)
	rewrite := func(text string) string {
		// Masking also drops invisible characters, which are just what a review must see. So it is kept for texts that need it.
		if masked := seen.mask.Text(text); masked != safetext.Text(text) {
			text = masked
		}
		for _, path := range paths {
			text = path.ReplaceAllString(text, somePath+"${1}")
		}
		return text
	}
	for i := range tools {
		definition := seen.Result.Tools[i].Definition
		tools[i].Definition = &health.Definition{
			JSON: string(canonical.JSON(definition, rewrite)), SHA256: sha256.Sum256(canonical.JSON(definition, nil)),
		}
	}
}

// localPaths match the folders and files that a server is given or starts in, the longest first.
func localPaths(server *roster.Server) (patterns []*regexp.Regexp) {
	home, _ := os.UserHomeDir()
	here, _ := os.Getwd()
	paths := []string{home, here}
	for _, launch := range server.Launches {
		paths = append(paths, launch.Dir)
	}
	for _, e := range server.Entries {
		paths = append(paths, e.Command, e.Project, filepath.Dir(e.Source))
		for _, arg := range e.Args {
			_, value, _ := strings.Cut(arg, "=")
			paths = append(paths, arg, value)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) || filepath.Dir(path) == path })
	for i, path := range slices.Clone(paths) {
		paths[i] = filepath.Clean(path)
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.Dir(resolved) != resolved {
			paths = append(paths, resolved, filepath.ToSlash(resolved))
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, path := range slices.Compact(paths) {
		if pattern, err := regexp.Compile(regexp.QuoteMeta(path) + `($|[^\pL\d_-])`); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
