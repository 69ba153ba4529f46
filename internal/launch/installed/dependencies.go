package installed

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/launch/proc"
)

var sourceExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".py"}

// Dependencies gives a few files and folders whose size or time changes when the commands' packages are installed,
// updated or removed. Given a server's running processes, it sees through any launcher or wrapper.
func Dependencies(commands []proc.Spec) (paths []string) {
	for _, command := range commands {
		program, _ := proc.LookPath(command.Command, command.Environ, command.Dir)
		isPython := strings.HasPrefix(strings.ToLower(filepath.Base(program)), "python")
		for _, file := range []string{program, firstFile(command)} {
			target, err := filepath.EvalSymlinks(file)
			isNpm := strings.Contains(filepath.ToSlash(target), "/node_modules/npm/") // its own packages are not the server's
			if file == "" || err != nil || isNpm {
				continue
			}
			if slices.Contains(sourceExtensions, filepath.Ext(target)) {
				paths = append(paths, target)
			}
			if isPython { // PREFIX/bin/python, or a script that pip has put beside it
				paths = append(paths, sitePackages(filepath.Dir(filepath.Dir(file)))...)
			}
			for dir := filepath.Dir(target); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				paths = append(paths, packagesIn(dir)...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// firstFile is the first argument that names a file, which is an interpreter's script.
func firstFile(command proc.Spec) string {
	for _, path := range command.Args {
		if !filepath.IsAbs(path) {
			path = filepath.Join(command.Dir, path)
		}
		for _, file := range []string{path, filepath.Join(path, "package.json")} { // as in "node ."
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && (file == path || len(command.Args) == 1) {
				return file
			}
		}
	}
	return ""
}

// packagesIn gives the places in which one folder keeps packages.
func packagesIn(dir string) []string {
	modules := filepath.Join(dir, "node_modules")
	paths := existing(append(scopes(dir), modules))
	isInstalled := strings.Contains(dir, "node_modules")
	if len(paths) == 0 && !isInstalled && len(existing([]string{filepath.Join(dir, "package.json")})) > 0 {
		paths = append(paths, modules) // it is yet to be installed
	}
	for _, venv := range []string{dir, filepath.Join(dir, ".venv"), filepath.Join(dir, "venv")} {
		if len(existing([]string{filepath.Join(venv, "pyvenv.cfg")})) > 0 {
			paths = append(paths, sitePackages(venv)...)
		}
	}
	return paths
}

// scopes gives the @scope folders of a project's dependencies: node_modules itself does not change with them.
func scopes(project string) (paths []string) {
	var manifest struct{ Dependencies map[string]string }
	_ = json.Unmarshal(readStart(filepath.Join(project, "package.json"), 1<<20), &manifest) // most folders have none
	for name := range manifest.Dependencies {
		if scope, _, scoped := strings.Cut(name, "/"); scoped {
			paths = append(paths, filepath.Join(project, "node_modules", scope))
		}
	}
	return paths
}

func sitePackages(prefix string) []string {
	paths := []string{filepath.Join(prefix, "Lib", "site-packages")}
	versions, _ := os.ReadDir(filepath.Join(prefix, "lib"))
	for _, version := range versions {
		if strings.HasPrefix(version.Name(), "python") {
			paths = append(paths, filepath.Join(prefix, "lib", version.Name(), "site-packages"))
		}
	}
	return existing(paths)
}

func existing(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
