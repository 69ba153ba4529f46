// Package healthtest spells reasons and remedies for the tests' tables.
package healthtest

import (
	"iter"
	"slices"
	"strings"
)

// WithArgs is a reason or a remedy.
type WithArgs interface {
	Args() iter.Seq2[string, string]
}

func texts(of WithArgs) (values []string) {
	for name, value := range of.Args() {
		if !slices.Contains([]string{"code", "status", "port", "pid", "limit"}, name) {
			values = append(values, value)
		}
	}
	return values
}

// Args joins the arguments that are no numbers.
func Args(of WithArgs) string { return strings.TrimSpace(strings.Join(texts(of), " ")) }

// FirstArg is the first of them, or "".
func FirstArg(of WithArgs) string { return append(texts(of), "")[0] }
