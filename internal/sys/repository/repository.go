// Package repository finds the git checkout that a folder lies in. It runs no git.
package repository

import (
	"os"
	"path/filepath"
	"strings"
)

// Root is the nearest folder with a .git, or else the folder itself.
func Root(folder string) string {
	for step := folder; filepath.IsAbs(step); step = filepath.Dir(step) {
		if _, err := os.Lstat(filepath.Join(step, ".git")); err == nil {
			return step
		}
		if step == filepath.Dir(step) {
			break
		}
	}
	return folder
}

// MainCheckout gives the checkout that a worktree was added to, and for any other folder that folder. The main one must
// name the worktree in turn: a download could claim to belong to any project.
func MainCheckout(root string) string {
	admin := linkIn(filepath.Join(root, ".git"))
	if filepath.Base(filepath.Dir(admin)) != "worktrees" {
		return root
	}
	named, errNamed := os.Stat(filepath.Dir(linkIn(filepath.Join(admin, "gitdir"))))
	own, errOwn := os.Stat(root)
	if errNamed != nil || errOwn != nil || !os.SameFile(named, own) {
		return root
	}
	return filepath.Dir(filepath.Dir(filepath.Dir(admin)))
}

// linkIn reads the path that one of git's small files holds; "" if it is no such file.
func linkIn(file string) string {
	const longest = 4096
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	content, _ := os.ReadFile(file)
	path := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:")))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}
