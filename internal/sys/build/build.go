// Package build says which release of mcptray this is.
package build

import (
	"runtime/debug"
	"strings"
	"sync"
)

// version is set by the linker in a packaged release.
var version string

// Version is the release's version, else the module's, else "dev".
var Version = sync.OnceValue(func() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
})
