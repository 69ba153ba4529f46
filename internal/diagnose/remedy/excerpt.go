package remedy

import (
	"slices"
	"strings"
)

var insideNode = re(`^node:\S+:\d+$`)

// Excerpt gives the few lines of stderr that tell why a process failed: the error, and where it was thrown or else what
// stands around it.
func Excerpt(stderr string) []string {
	const around = 2
	lines := slices.DeleteFunc(Statements(stderr), insideNode.In)
	if len(lines) == 0 {
		return nil
	}
	telling, at := tellingLine(lines), len(lines)-1
	for lines[at] != telling {
		at--
	}
	lines = lines[:min(len(lines), at+1+around)]
	for _, frame := range lastStack(plainText(stderr)) {
		if packageOf.In(frame[1]) || !runtimeFile.In(frame[1]) {
			return slices.Concat([]string{strings.TrimSpace(frame[1]) + ":" + frame[2]}, lines[at:])
		}
	}
	return slices.Clone(lines[max(0, at-around):])
}
