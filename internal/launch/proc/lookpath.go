package proc

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"mcptray/internal/sys/environ"
)

// ErrNotFound means that no file has the command's name.
var ErrNotFound = errors.New("command not found")

// LookPath finds a command as a client would: by the PATH that the child will get,
// and with relative paths taken from the child's folder.
func LookPath(command string, env []string, dir string) (string, error) {
	failure := ErrNotFound
	for _, candidate := range candidates(command, env, dir) {
		// Given a full path, this only applies PATHEXT or the executable bit.
		found, err := exec.LookPath(candidate)
		if err == nil {
			return found, nil
		}
		if _, statErr := os.Stat(candidate); statErr == nil && errors.Is(err, fs.ErrPermission) {
			failure = fs.ErrPermission
		}
	}
	return "", failure
}

// candidates are the full paths that a command may mean, in order.
func candidates(command string, env []string, dir string) (paths []string) {
	folders := []string{""}
	if filepath.Base(command) == command {
		path, ok := environ.Lookup(env, "PATH")
		if !ok {
			path = os.Getenv("PATH")
		}
		folders = filepath.SplitList(path)
		if runtime.GOOS == "windows" && dir != "" {
			folders = slices.Insert(folders, 0, dir)
		}
	}
	for _, folder := range folders {
		candidate := filepath.Join(folder, command)
		if !filepath.IsAbs(candidate) {
			candidate, _ = filepath.Abs(filepath.Join(dir, candidate))
		}
		paths = append(paths, candidate)
	}
	return paths
}
