package roster

import (
	"bytes"
	"slices"

	"mcptray/internal/check"
	"mcptray/internal/roster/settings"
)

// grantCalls gives each launch the tool that the user has named for its entries. Entries with different calls get a
// launch each, so that no call goes unmade.
func (s *Server) grantCalls(set settings.Settings) {
	var launches []Launch
	for _, launch := range s.Launches {
		launches = append(launches, s.splitByCall(launch, set)...)
	}
	s.Launches = launches
}

// splitByCall leaves the entries that have no call with the first that has one: they need no check of their own.
func (s *Server) splitByCall(whole Launch, set settings.Settings) []Launch {
	empty := whole
	empty.Entries = nil
	parts := []Launch{empty}
	for _, index := range whole.Entries {
		at := 0
		if granted := set.Granted(s.Entries[index]).Call; granted != nil {
			call := &check.Call{Tool: granted.Tool, Arguments: granted.Arguments}
			at = slices.IndexFunc(parts, func(part Launch) bool { return part.Call == nil || sameCall(part.Call, call) })
			if at < 0 {
				at, parts = len(parts), append(parts, empty)
			}
			parts[at].Call = call
		}
		parts[at].Entries = append(parts[at].Entries, index)
	}
	return parts
}

func sameCall(a, b *check.Call) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Tool == b.Tool && bytes.Equal(a.Arguments, b.Arguments)
}
