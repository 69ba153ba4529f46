package remedy

import (
	"slices"
	"strings"
)

var (
	// nodePlace heads the line of source that Node quotes above an uncaught error.
	nodePlace   = re(`^\S.*\.[cm]?[jt]s:\d+$|^node:\S+:\d+$`)
	nodeFrame   = re(`^at .*:\d+:\d+\)?$`)
	pythonFrame = re(`^File ".*", line \d+`)
	// runtimeCode is not the server's own.
	runtimeCode = re(`(^|[ (])(node:|internal/)|"<frozen |[/\\][lL]ib[/\\](python[\d.]+[/\\])?(runpy|asyncio|importlib)`)
)

// Excerpt gives the few lines of stderr that tell why a process failed: the error, what stands around it, and where it was thrown.
func Excerpt(stderr string) []string {
	const before, after = 2, 2
	lines := slices.DeleteFunc(Statements(stderr), func(line string) bool { return nodePlace.In(line) && runtimeCode.In(line) })
	if len(lines) == 0 {
		return nil
	}
	telling := tellingLine(lines)
	at := len(lines) - 1
	for lines[at] != telling {
		at--
	}
	excerpt := slices.Clone(lines[max(0, at-before):min(len(lines), at+1+after)])
	if slices.ContainsFunc(excerpt, nodePlace.In) {
		return excerpt
	}
	// Python lists the innermost frame last, above the error. Node lists it first, below.
	text := plainText(stderr)
	split := max(0, strings.LastIndex(text, telling))
	if frames := ownFrames(text[:split], pythonFrame.In); len(frames) > 0 {
		return append([]string{frames[len(frames)-1]}, lines[at:min(len(lines), at+1+after)]...)
	}
	if frames := ownFrames(text[split:], nodeFrame.In); len(frames) > 0 {
		return append(excerpt, frames[0])
	}
	return excerpt
}

func ownFrames(text string, isFrame func(string) bool) (frames []string) {
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "|{ \t\n"); isFrame(line) && !runtimeCode.In(line) {
			frames = append(frames, line)
		}
	}
	return frames
}
