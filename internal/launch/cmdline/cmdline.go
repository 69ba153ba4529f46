// Package cmdline reads command lines, in order to recognise programs. It runs nothing.
package cmdline

import (
	"regexp"
	"strings"
)

var (
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;&|()])+`)
	quoted    = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// Split divides a command line much as a shell would, and drops its quotes. It is for
// looking at a command, never for running one.
func Split(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		if strings.ContainsAny(word, `"'`) {
			words[i] = quoted.ReplaceAllStringFunc(word, func(part string) string { return part[1 : len(part)-1] })
		}
	}
	return words
}

// Program is a command's bare name, for telling well-known programs by: lower case,
// without folder or Windows extension.
func Program(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
