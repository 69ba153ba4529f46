package installed

import (
	"os"
	"path/filepath"
)

// A BrokenVenv is a virtual environment whose Python has been removed, as by an upgrade.
type BrokenVenv struct {
	Folder string
	Move   Move // zero unless another version lies beside the one that is gone
}

// FindBrokenVenv looks at a command and at the interpreter of its #! line. It gives the zero value if neither is such a Python.
func FindBrokenVenv(command string, program Program) BrokenVenv {
	for _, python := range append([]string{command}, program.Interpreter...) {
		folder := filepath.Dir(filepath.Dir(python))
		if !filepath.IsAbs(python) || !isMissing(python) || isMissing(filepath.Join(folder, "pyvenv.cfg")) {
			continue
		}
		if target := endOfLinks(python); target != python {
			return BrokenVenv{Folder: folder, Move: FindMove([]string{target})}
		}
	}
	return BrokenVenv{}
}

// endOfLinks follows links that lead nowhere, which filepath.EvalSymlinks does not.
func endOfLinks(path string) string {
	const mostLinks = 8
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}
