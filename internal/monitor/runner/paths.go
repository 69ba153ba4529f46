package runner

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/check"
)

// missingRelativePath finds a path that depends on the folder that a terminal client is
// started from, which we cannot know, and that does not exist from the one that stands in for it.
func missingRelativePath(target check.Target, guessedDir string) string {
	if filepath.IsAbs(target.Dir) && guessedDir == "" {
		return ""
	}
	if _, err := os.Stat(target.Dir); target.Dir != "" && err != nil {
		if relative, err := filepath.Rel(guessedDir, target.Dir); err == nil {
			return relative
		}
		return target.Dir
	}
	for i, word := range append([]string{target.Command}, target.Args...) {
		isRelativeCommand := i == 0 && filepath.Base(word) != word && !isRooted(word) && !strings.ContainsAny(word, notAPath)
		if isRelativeCommand || isRelativeFile(word) {
			if _, err := os.Stat(filepath.Join(target.Dir, word)); err != nil {
				return word
			}
		}
	}
	return ""
}

// notAPath marks flags with values, URLs, packages, variables and whole command lines.
const notAPath = "=:@~$ "

func isRelativeFile(word string) bool {
	slashed := filepath.ToSlash(word)
	script := slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".py", ".jar"}, filepath.Ext(word))
	return strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") ||
		script && !isRooted(word) && !strings.ContainsAny(word, notAPath)
}

// isRooted is also true of /a/b on Windows, which does not depend on the folder either.
func isRooted(path string) bool {
	return filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "/")
}

func macHome() string {
	if runtime.GOOS != "darwin" {
		return ""
	}
	home, _ := os.UserHomeDir() // without one, no config would have been found
	return home
}
