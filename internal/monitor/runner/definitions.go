package runner

import (
	"bytes"
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/sys/canonical"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

// somePath stands in for any path of this machine, so that a definition reads the same on another.
const somePath = "<path>"

// addDefinitions completes the tools that describeTools has made.
func addDefinitions(tools []health.Tool, seen observation, server *roster.Server) {
	r := redactor{mask: seen.mask, paths: localPaths(server), salt: server.Label}
	for i := range tools {
		tools[i].Definition = r.definition(seen.Result.Tools[i].Definition)
	}
}

// A redactor takes a server's secrets and this machine's paths out of its definitions.
type redactor struct {
	mask  secret.Mask
	paths []*regexp.Regexp
	salt  string
}

func (r redactor) withoutPaths(text string) string {
	for _, path := range r.paths {
		text = path.ReplaceAllString(text, somePath+"${1}")
	}
	return text
}

func (r redactor) text(text string) string {
	// Masking also drops invisible characters, which are just what a review must see. So it is kept for texts that need it.
	if masked := r.mask.Text(text); masked != safetext.Text(text) {
		text = masked
	}
	return r.withoutPaths(text)
}

func (r redactor) definition(raw []byte) *health.Definition {
	d := &health.Definition{JSON: canonical.JSON(raw, r.text), Masked: map[string]string{}}
	members := func() map[string]json.RawMessage {
		byName := map[string]json.RawMessage{}
		for name, member := range canonical.Members(raw) {
			byName[r.text(name)] = member
		}
		return byName
	}
	if bytes.Contains(d.JSON, []byte(secret.Hidden)) {
		for name, member := range members() {
			if bytes.Contains(canonical.JSON(member, r.text), []byte(secret.Hidden)) {
				d.Masked[name] = r.digest(member, r.mask)
			}
		}
	}
	d.Changed = func(locked []byte, masked map[string]string) []string {
		locked = canonical.JSON(locked, nil)
		if bytes.Equal(locked, d.JSON) && maps.Equal(masked, d.Masked) {
			return nil
		}
		same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
		diff := health.Compare(canonical.Members(locked), canonical.Members(canonical.JSON(raw, r.asIn(locked))), same)
		changed := slices.Concat(diff.Added, diff.Removed, diff.Changed)
		for name, member := range members() {
			// A dummy key such as "test" may hide a part that was not hidden when the lock was written.
			if was := masked[name]; was != "" && was != d.Masked[name] && was != r.digest(member, secret.Mask{}) {
				changed = append(changed, name)
			}
		}
		slices.Sort(changed)
		return slices.Compact(changed)
	}
	return d
}

// asIn gives each text as a locked definition has it, where the two differ only in which of its secrets are hidden.
func (r redactor) asIn(locked []byte) func(string) string {
	texts := canonical.Texts(locked)
	return func(text string) string {
		whole, shown := r.withoutPaths(text), r.text(text)
		if slices.Contains(texts, whole) {
			return whole
		}
		if slices.Contains(texts, shown) {
			return shown
		}
		matches, matchesClean := r.mask.Matcher(whole), r.mask.Matcher(safetext.Text(whole))
		for _, other := range texts {
			if strings.Contains(other, secret.Hidden) && (matches(other) || matchesClean(other)) {
				return other
			}
		}
		return shown
	}
}

// digest identifies the text that is hidden only for its looks, which could as well be an instruction. It is slow to compute,
// since that text may be a password after all. No value that the mask knows goes into it.
func (r redactor) digest(member []byte, mask secret.Mask) string {
	const iterations, size = 50_000, 16
	var parts []string
	for _, text := range canonical.Texts(member) {
		if shapes := mask.Shapes(r.withoutPaths(text)); shapes != nil {
			parts = append(parts, fmt.Sprintf("%q", shapes))
		}
	}
	if parts == nil {
		return "none"
	}
	slices.Sort(parts)
	key, _ := pbkdf2.Key(sha256.New, strings.Join(parts, ""), []byte("mcptray lock of "+r.salt), iterations, size) // the size is valid
	return hex.EncodeToString(key)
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
