package remedy

import (
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/launch"
	"mcptray/internal/sys/safetext"
)

// A fix writes the command that carries out a remedy, or "". The subject comes from a server's output, so it may
// only ever become one harmless argument.
type fix func(subject string, target check.Target) string

func run(words ...string) fix {
	return func(string, check.Target) string { return launch.UserShell().Join(words...) }
}

// runOnSubject makes the subject the last argument.
func runOnSubject(words ...string) fix {
	return func(subject string, _ check.Target) string {
		if subject == "" || strings.HasPrefix(subject, "-") || strings.Contains(subject, safetext.Hidden) {
			return ""
		}
		return launch.UserShell().Join(append(slices.Clip(words), subject)...)
	}
}

func parse(target check.Target) launch.Parsed {
	return launch.Line{Command: target.Command, Args: target.Args}.Parse()
}

// runsElsewhere reports a command that sees another file system than the user's shell does.
func runsElsewhere(target check.Target) bool {
	return parse(target).Runs(launch.Remote|launch.WSL) != ""
}

// removeFolder is for a rule whose pattern admits nothing but one folder of a cache.
func removeFolder(folder string, target check.Target) string {
	onWindows := launch.UserShell() == launch.Windows
	switch {
	case runsElsewhere(target), strings.Contains(folder, ".."), strings.HasPrefix(folder, "/") == onWindows:
		return ""
	case onWindows:
		return runOnSubject("Remove-Item", "-Recurse", "-Force", "-LiteralPath")(folder, target)
	}
	return runOnSubject("rm", "-rf")(folder, target)
}

// takeBack gives the user a cache that sudo has written to. It runs as root, so it is offered only for the usual folder.
func takeBack(usual string) fix {
	return func(folder string, target check.Target) string {
		home := target.Getenv("HOME")
		if home == "" || folder != home+"/"+usual || launch.UserShell() != launch.Unix || runsElsewhere(target) {
			return ""
		}
		if quoted := launch.Unix.Join(folder); quoted != "" {
			return `sudo chown -R "$USER" ` + quoted
		}
		return ""
	}
}

var npmName = re(`^(@[\w.-]+/)?\w[\w.-]*$`)

// listNpmVersions takes a plain name only: npm would fetch a URL.
func listNpmVersions(name string, _ check.Target) string {
	if !npmName.In(name) {
		return ""
	}
	return launch.UserShell().Join("npm", "view", name, "versions")
}

// makeExecutable needs a full path: a shell names a command that it found on the PATH without its folder.
func makeExecutable(path string, target check.Target) string {
	if !strings.HasPrefix(path, "/") || launch.UserShell() != launch.Unix || runsElsewhere(target) {
		return ""
	}
	return runOnSubject("chmod", "+x")(path, target)
}
