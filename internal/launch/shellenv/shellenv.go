// Package shellenv keeps this process's environment what the user's would be now: that of a new login shell, or on Windows
// that of a new login.
package shellenv

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type variables map[string]string

func parse(pairs []string) variables {
	parsed := variables{}
	for _, pair := range pairs {
		if name, value, isVariable := strings.Cut(pair, "="); isVariable && name != "" {
			parsed[name] = value
		}
	}
	return parsed
}

func (v variables) pairs() (pairs []string) {
	for name, value := range v {
		pairs = append(pairs, name+"="+value)
	}
	return pairs
}

// replace takes one set of variables out of this process, and puts another in.
func replace(old, fresh variables) (err error) {
	for name := range old {
		if _, kept := fresh[name]; !kept {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range fresh {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// mergePaths puts first the inherited folders that somebody chose, then the user's, then the rest of the system's.
// So Homebrew's python3 hides the system's, as it does in a terminal.
func mergePaths(inherited, users string, system []string) string {
	ours := filepath.SplitList(inherited)
	chosen := slices.DeleteFunc(slices.Clone(ours), func(folder string) bool { return slices.Contains(system, filepath.Clean(folder)) })
	var folders []string
	for _, folder := range slices.Concat(chosen, filepath.SplitList(users), ours) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}
