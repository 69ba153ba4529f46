package jsvalue

import (
	_ "embed"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"mcptray/internal/clients/read"
)

const (
	maxCallDepth   = 1000
	maxResultBytes = 1 << 20
)

//go:embed shim.js
var shimSource string

var shim = sync.OnceValue(func() *goja.Program { return goja.MustCompile("shim.js", shimSource, false) })

var errBadURL = errors.New("invalid URL")

// evaluate runs in the child.
func evaluate(req request) Result {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	vm.SetParserOptions(parser.WithDisableSourceMaps) // a source map comment would read a file
	host := &Host{Scope: req.Scope, env: read.NewEnv(req.Scope.Environ, req.Scope.GOOS)}

	program, err := vm.RunProgram(shim())
	if run, ok := goja.AssertFunction(program); ok {
		_, err = run(goja.Undefined(), vm.ToValue(host), vm.ToValue(req.Source))
	}
	switch {
	case host.result.Outcome == Unknown:
	case err != nil: // the shim catches everything but an overflow of the stack
		return Result{Outcome: Threw, Detail: "RangeError"}
	case len(host.result.JSON) > maxResultBytes:
		return Result{Outcome: Runaway}
	}
	return host.result
}

// Host is all that shim.js can reach. It is exported because goja binds by reflection.
type Host struct {
	Scope
	env    read.Env
	result Result
}

// Return ends with a value.
func (h *Host) Return(encoded string, truthy bool) { h.result.JSON, h.result.Truthy = encoded, truthy }

// Throw ends with an error.
func (h *Host) Throw(errorType string) { h.end(Threw, errorType) }

// Lack ends for want of something. It stands even if the expression catches the throw.
func (h *Host) Lack(what string) { h.end(Unknown, what) }

func (h *Host) end(outcome Outcome, detail string) {
	if h.result.Outcome == Done {
		h.result.Outcome, h.result.Detail = outcome, detail
	}
}

// Guess notes the use of a value that may differ in DSH.
func (h *Host) Guess(what string) { h.result.Guessed = what }

// Getenv gives a variable as a list of one value, or of none if it is unset.
func (h *Host) Getenv(name string) []string {
	if !slices.Contains(h.result.Read, name) {
		h.result.Read = append(h.result.Read, name)
	}
	if value, set := h.env.Lookup(name); set {
		return []string{value}
	}
	return []string{}
}

// Arch is the processor, by Node's name for it.
func (*Host) Arch() string {
	return strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(runtime.GOARCH)
}

// Separator is path.sep.
func (*Host) Separator() string { return string(os.PathSeparator) }

// Join is path.join, which keeps a final separator.
func (h *Host) Join(parts ...string) string {
	joined, written := filepath.Clean(filepath.Join(parts...)), strings.Join(parts, "")
	if written != "" && os.IsPathSeparator(written[len(written)-1]) && !strings.HasSuffix(joined, h.Separator()) {
		joined += h.Separator()
	}
	return joined
}

// Resolve is one step of path.resolve.
func (*Host) Resolve(base, path string) string { return read.Resolve(base, path) }

// IsAbsolute is path.isAbsolute.
func (*Host) IsAbsolute(path string) bool { return filepath.IsAbs(path) }

// Dirname is path.dirname.
func (*Host) Dirname(path string) string { return filepath.Dir(filepath.Clean(path)) }

// Basename is path.basename.
func (*Host) Basename(path string) string { return filepath.Base(path) }

// FileURL is url.pathToFileURL.
func (*Host) FileURL(path string) string { return read.FileURL(path).String() }

// FilePath is url.fileURLToPath.
func (*Host) FilePath(address string) (string, error) {
	if parsed, err := url.Parse(address); err == nil {
		if path, ok := read.FilePath(parsed); ok {
			return path, nil
		}
	}
	return "", errBadURL
}

// ParseURL gives the members of new URL(reference, base).
func (*Host) ParseURL(reference, base string) (map[string]string, error) {
	u, err := url.Parse(base)
	if err == nil {
		u, err = u.Parse(reference)
	}
	if err != nil || !u.IsAbs() {
		return nil, errBadURL
	}
	if u.Path == "" {
		u.Path = "/"
	}
	search := ""
	if u.RawQuery != "" {
		search = "?" + u.RawQuery
	}
	return map[string]string{
		"href": u.String(), "protocol": u.Scheme + ":", "origin": u.Scheme + "://" + u.Host, "host": u.Host,
		"hostname": u.Hostname(), "port": u.Port(), "pathname": u.EscapedPath(), "search": search,
	}, nil
}
