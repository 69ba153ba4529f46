package health

import (
	"maps"
	"slices"
	"strings"
)

// A Diff has the sorted names by which one map differs from an earlier one. It is stored, so its JSON names are a format.
type Diff struct {
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	Changed []string `json:"changed,omitempty"`
}

// Compare gives the diff of two lists of tools, or of two definitions' members, by name.
func Compare[B, A any](before map[string]B, after map[string]A, same func(B, A) bool) (diff Diff) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if earlier, known := before[name]; !known {
			diff.Added = append(diff.Added, name)
		} else if !same(earlier, after[name]) {
			diff.Changed = append(diff.Changed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, still := after[name]; !still {
			diff.Removed = append(diff.Removed, name)
		}
	}
	return diff
}

// CompareDigests is Compare for what Digests gives.
func CompareDigests(before, after map[string]uint64) Diff {
	return Compare(before, after, func(a, b uint64) bool { return a == b })
}

// ChangedTools names the first few tools that differ: "*redefined +added -removed". It is "" if the earlier list is not known.
func ChangedTools(before, after []Tool) string {
	if before == nil {
		return ""
	}
	var names []string
	diff := CompareDigests(Digests(before), Digests(after))
	for sign, list := range map[string][]string{"+": diff.Added, "-": diff.Removed, "*": diff.Changed} {
		for _, name := range list {
			names = append(names, sign+name)
		}
	}
	slices.Sort(names)
	const mostNamed = 8
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "…")
	}
	return strings.Join(names, " ")
}

// A Definition is all that a server says of a tool, as a lock file needs it. It has no secret and no path of this machine.
type Definition struct {
	JSON []byte // canonical
	// Masked has, for each member in which something is hidden, a digest of the parts that are hidden only for their looks.
	Masked map[string]string
	// Changed names the members that differ from those of a locked definition.
	Changed func(json []byte, masked map[string]string) []string
}

// A DifferenceKind is a way in which the servers differ from a lock file.
type DifferenceKind string

// The kinds of difference.
const (
	ServerMissing  DifferenceKind = "server-missing"
	ServerUnlisted DifferenceKind = "server-unlisted" // it is there, but its tools could not be read
	ServerAdded    DifferenceKind = "server-added"
	ToolAdded      DifferenceKind = "tool-added"
	ToolRemoved    DifferenceKind = "tool-removed"
	ToolRedefined  DifferenceKind = "tool-redefined"
)

// A Difference is one thing that is not as a lock file has it. Its JSON names are public.
type Difference struct {
	Kind   DifferenceKind `json:"kind"`             // what differs
	Server string         `json:"server"`           // the server's label
	Tool   string         `json:"tool,omitempty"`   // the tool's name
	Fields []string       `json:"fields,omitempty"` // the members of a redefined tool that have changed
}
