package spec

import "slices"

// A ToolFilter is an entry's own choice among its server's tools. The zero value admits all.
type ToolFilter struct {
	Only   []string // nil if the entry has no such list
	Except []string
}

// Admits reports whether the client offers the tool to its model.
func (f ToolFilter) Admits(name string) bool {
	return (f.Only == nil || slices.Contains(f.Only, name)) && !slices.Contains(f.Except, name)
}

// AtLeast is how many of so many tools are admitted for certain, whatever their names.
func (f ToolFilter) AtLeast(listed int) int {
	if f.Only != nil {
		return 0
	}
	return max(0, listed-len(f.Except))
}
