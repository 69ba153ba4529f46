// Package pattern has regular expressions that are compiled at their first use: while every server works, few are needed.
package pattern

import (
	"regexp"
	"sync"
)

// A Lazy gives its compiled expression when it is called.
type Lazy func() *regexp.Regexp

// New panics at the first use if the expression is invalid.
func New(expression string) Lazy {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// In reports whether the text has a match.
func (p Lazy) In(text string) bool { return p().MatchString(text) }
