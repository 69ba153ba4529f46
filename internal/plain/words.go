package plain

import (
	"regexp"
	"strings"
)

var (
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;&|()])+`)
	quoted    = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// Words splits a command line much as a shell would, and drops its quotes. It is for
// looking at a command, never for running one.
func Words(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		if strings.ContainsAny(word, `"'`) {
			words[i] = quoted.ReplaceAllStringFunc(word, func(part string) string { return part[1 : len(part)-1] })
		}
	}
	return words
}
