package live

import (
	"path"
	"slices"
	"strings"

	"mcptray/internal/launch"
)

// A form is one way in which a command may show in the process table, as tokens.
type form []string

// tokens drops what titles, shells and cmd.exe do not preserve: quotes, escapes, and the bounds between arguments.
func tokens(words []string) form {
	return strings.Fields(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"'^`, r) {
			return -1
		}
		return r
	}, slashed(strings.ReplaceAll(strings.Join(words, " "), `\"`, ""))))
}

// formOf keeps the program in one token, whatever spaces its folder has.
func formOf(words []string) form { return append(form{programName(words[0])}, tokens(words[1:])...) }

// formsOf gives a command as written, and then each command that it turns into.
func formsOf(parsed launch.Parsed) (forms []form) {
	for i, title := range parsed.Titles() {
		if next := formOf(title); i == 0 || next.isTelling() {
			forms = append(forms, next)
		}
	}
	return forms
}

// isOpen reports a token that a shell or a client has yet to fill in.
func isOpen(token string) bool {
	return strings.Contains(token, "$") || strings.HasPrefix(token, "~") || strings.Count(token, "%") > 1
}

// isTelling is false of a form such as `node $SCRIPT`, which fits any number of programs.
func (f form) isTelling() bool {
	return slices.ContainsFunc(f, func(token string) bool {
		return !isOpen(path.Base(token)) && !isInterpreter(token) && token != "exec" && !strings.HasPrefix(token, "-")
	})
}

// A likeness says how well a process fits a form.
type likeness uint8

const (
	unlike  likeness = iota
	similar          // where neither is open or masked
	identical
)

// compare looks for the form at the end of a process's tokens, behind nothing but what runs it.
func (f form) compare(seen form) likeness {
	start := len(seen) - len(f)
	if start < 0 || !onlyRuns(seen[:start], seen[start]) || !isOpen(f[0]) && programName(seen[start]) != f[0] {
		return unlike
	}
	result := identical
	for i, wanted := range f[1:] {
		switch got := seen[start+1+i]; {
		case got == wanted:
		case strings.Contains(got, "***"), // npm masks passwords and tokens in its title
			isOpen(wanted) && (isOpen(path.Base(wanted)) || path.Base(wanted) == path.Base(got)):
			result = similar
		default:
			return unlike
		}
	}
	return result
}

// onlyRuns reports whether the tokens before a command are an interpreter or wrapper with its flags, and the command's folder.
func onlyRuns(before form, command string) bool {
	if len(before) == 0 {
		return true
	}
	if launch.Is(before[0], launch.Runner) {
		// Any other word is a command of its own, as in "cmd /c where npx", unless it is part of a path with spaces.
		last := before[len(before)-1]
		return len(before) == 1 || last == "call" || last == "&" || last[0] == '-' || strings.ContainsAny(last+command, "/=")
	}
	return isInterpreter(before[0]) && !slices.ContainsFunc(before[1:], func(token string) bool {
		return token != "exec" && !strings.HasPrefix(token, "-") && !strings.ContainsAny(token, "/=")
	})
}

// seenAs gives a process's tokens. A title, such as npm's, is all in the first argument.
func seenAs(args []string) form {
	if len(args) == 0 {
		return nil
	}
	if first, _, _ := strings.Cut(args[0], " "); !strings.ContainsAny(first, `/\`) {
		args = append(strings.Fields(args[0]), args[1:]...)
	}
	if len(args) == 0 {
		return nil
	}
	return formOf(args)
}

// isWrapper reports a process that only waits for the real server, below it.
func isWrapper(seen form) bool {
	return len(seen) > 0 && launch.Is(seen[0], launch.Shell|launch.Runner|launch.Launcher) && !launch.Is(seen[0], launch.Interpreter)
}
