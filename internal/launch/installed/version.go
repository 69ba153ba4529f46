// Package installed looks at the programs behind a command: their files, the versions that are installed, and
// npm's log. It observes and judges nothing, and it never starts a server.
package installed

import (
	"slices"
	"strconv"
	"strings"
)

// A Version is the numbers in a name such as v22.14.0, in order. It is empty if there are none.
type Version []int

// ParseVersion reads every run of digits.
func ParseVersion(name string) (version Version) {
	for digits := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isDigit(r) }) {
		number, _ := strconv.Atoi(digits) // too long a run counts as the largest number
		version = append(version, number)
	}
	return version
}

// Before reports whether v is known, and older than the version with those numbers.
func (v Version) Before(numbers ...int) bool { return len(v) > 0 && slices.Compare(v, numbers) < 0 }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
