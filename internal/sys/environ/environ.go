// Package environ reads an environment that is given as a list of NAME=value.
package environ

import (
	"runtime"
	"slices"
	"strings"
)

// Lookup is os.LookupEnv for a list, in which the last pair counts. Windows ignores the case of a name.
func Lookup(environ []string, name string) (value string, set bool) {
	return Find(environ, name, runtime.GOOS == "windows")
}

// Find is Lookup for the environment of any system.
func Find(environ []string, name string, ignoreCase bool) (value string, set bool) {
	for _, pair := range slices.Backward(environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || ignoreCase && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get is Lookup, with "" for a variable that is not set.
func Get(environ []string, name string) string {
	value, _ := Lookup(environ, name)
	return value
}

// Home is os.UserHomeDir for a list, with "" if the list names no home.
func Home(environ []string) string {
	if runtime.GOOS == "windows" {
		return Get(environ, "USERPROFILE")
	}
	return Get(environ, "HOME")
}
