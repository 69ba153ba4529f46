//go:build !windows

package shellenv

// A Login has nothing to follow here: the user's variables are the Shell's.
type Login struct{}

// Follow does nothing.
func (*Login) Follow() error { return nil }
