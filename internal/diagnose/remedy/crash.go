package remedy

import (
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/health"
)

var (
	pythonFrame = re(`(?m)^[ |]*File "([^"<]+)", line (\d+)`)
	// stackFrame is one of Node.js, Java or .NET, Node's heading of an uncaught error, or the place of a panic in Go or Rust.
	stackFrame = re(`(?m)^(?:\s+at (?:async )?(?:.*?(?:\(|\) in ))?|\t|thread .* panicked at |)` +
		`((?:file://|/|[A-Za-z]:\\)[^\n]*?\.\w+|[\w./$-]+\.(?:java|kt|rs|go)):(?:line )?(\d+)(?::\d+)?(?:[):]| \+0x\w+| ?\{|\) \{)?$`)
	// runtimeFile is a part of the language, which only passes on what its caller has done wrong.
	runtimeFile = re(`(?i)[\\/]lib[\\/](python[\d.]+[\\/]|(asyncio|json|importlib)[\\/]|\w+\.py$)|/src/runtime/|^runtime/|/rustc/`)
	packageOf   = re(`^.*(?:node_modules|(?:site|dist)-packages)[\\/]((?:@[\w.-]+[\\/])?\w[\w.-]*?)(?:\.py$|[\\/])`)
)

// ForCrash says in whose code an error that no rule knows was thrown. It is zero unless the output ends with a stack trace.
func ForCrash(result check.Result) health.Remedy {
	var packages []string
	for _, frame := range lastStack(plainText(complaints(result))) {
		file, inPackage := frame[1], packageOf().FindStringSubmatch(frame[1])
		place := file[strings.LastIndexAny(file, `/\`)+1:] + ":" + frame[2]
		switch {
		case inPackage != nil:
			packages = append(packages, strings.ReplaceAll(inPackage[1], `\`, "/"))
		case runtimeFile.In(file):
		case len(packages) == 0:
			return health.AdviceCrashInFile.With(place)
		}
	}
	switch {
	case len(packages) == 0:
		return health.Remedy{}
	case packages[0] == packages[len(packages)-1]:
		return health.AdviceCrashInPackage.With(packages[0])
	}
	return health.AdviceCrashInDependency.With(packages[0], packages[len(packages)-1])
}

// lastStack gives the frames of the last trace, the innermost first, each as its match, file and line.
func lastStack(text string) [][]string {
	// Few lines follow the trace of an error that ends a program: its message, or the fields of its object.
	const mostAfter = 12
	isRecent := func(frames [][]string) bool {
		return len(frames) > 0 && len(Statements(text[strings.LastIndex(text, frames[len(frames)-1][0]):])) <= mostAfter
	}
	python := pythonFrame().FindAllStringSubmatch(text[max(0, strings.LastIndex(text, "Traceback (most")):], -1)
	if isRecent(python) {
		slices.Reverse(python)
		return python
	}
	starts := stackStart().FindAllStringIndex(text, -1)
	for _, start := range slices.Backward(starts) {
		if frames := stackFrame().FindAllStringSubmatch(text[start[0]:], -1); isRecent(frames) {
			return frames
		}
	}
	return nil
}

// stackStart is the message above a trace, or the heading that Node.js puts above a syntax error, which has no frames of its own.
var stackStart = re(`(?m)^\S.*(Error|Exception)\b|^panic: |^thread .* panicked|^\S.*:\d+$`)
