package read

import (
	"net/url"
	"path/filepath"
	"strings"
)

// A Machine is everything that config decisions may depend on. Readers ask it and
// never the process, so a test can pose as another system.
type Machine struct {
	Home       string
	GOOS       string
	SystemRoot string
	Env        Env
}

// IsWindows reports whether the machine runs Windows.
func (m Machine) IsWindows() bool { return m.GOOS == "windows" }

// InHome is a path below the home folder.
func (m Machine) InHome(parts ...string) string {
	return filepath.Join(m.Home, filepath.Join(parts...))
}

// PathFrom is the path in a variable, or fallback if that is blank.
func (m Machine) PathFrom(variable, fallback string) string {
	if path := strings.TrimSpace(m.Env.Get(variable)); path != "" {
		return filepath.Clean(m.ExpandTilde(path))
	}
	return fallback
}

// XDGConfig is the XDG config folder, which some clients use on every system.
func (m Machine) XDGConfig() string { return m.PathFrom("XDG_CONFIG_HOME", m.InHome(".config")) }

// AppData is where desktop apps keep their settings.
func (m Machine) AppData() string {
	switch m.GOOS {
	case "windows":
		return m.PathFrom("APPDATA", m.InHome("AppData", "Roaming"))
	case "darwin":
		return m.InHome("Library", "Application Support")
	default:
		return m.XDGConfig()
	}
}

// SystemPath places a machine-wide path under SystemRoot, less any drive letter.
func (m Machine) SystemPath(path string) string {
	if m.SystemRoot == "" {
		return filepath.FromSlash(path)
	}
	if _, rest, hasDrive := strings.Cut(path, ":"); hasDrive {
		path = rest
	}
	return filepath.Join(m.SystemRoot, strings.ReplaceAll(path, `\`, "/"))
}

// Executable is the file name of a program.
func (m Machine) Executable(program string) string {
	if m.IsWindows() {
		return program + ".exe"
	}
	return program
}

// ListSeparator divides the folders of PATH.
func (m Machine) ListSeparator() string {
	if m.IsWindows() {
		return ";"
	}
	return ":"
}

// ExpandTilde replaces a leading ~ with the home folder.
func (m Machine) ExpandTilde(path string) string {
	if startsWithTilde(path) {
		return m.Home + path[1:]
	}
	return path
}

func startsWithTilde(path string) bool {
	return path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)
}

// PathKey is equal for two spellings of one path.
func (m Machine) PathKey(path string) string {
	if m.IsWindows() {
		return strings.ToLower(filepath.Clean(strings.TrimPrefix(path, `\\?\`)))
	}
	return filepath.Clean(path)
}

// Within reports whether path is folder or lies below it.
func (m Machine) Within(path, folder string) bool {
	relative, err := filepath.Rel(m.PathKey(folder), m.PathKey(path))
	return err == nil && filepath.IsLocal(relative)
}

// Resolve makes path absolute against base.
func Resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// PathSeparator divides the parts of a path.
func (m Machine) PathSeparator() string {
	if m.IsWindows() {
		return `\`
	}
	return "/"
}

// AppDataOrXDG is the folder of a client that keeps to ~/.config on macOS too.
func AppDataOrXDG(s *Scan, onWindows, elsewhere string) string {
	switch s.GOOS {
	case "windows":
		return filepath.Join(s.AppData(), onWindows)
	case "darwin":
		return s.InHome(".config", elsewhere)
	default:
		return filepath.Join(s.XDGConfig(), elsewhere)
	}
}

// FileURL is the file: URL of an absolute path.
func FileURL(path string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

// FilePath is the path in a file: URL. It fails for another scheme or another host.
func FilePath(u *url.URL) (string, bool) {
	if u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return "", false
	}
	if rest := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest), true
	}
	return filepath.FromSlash(u.Path), true
}
