package proc

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/launch"
)

// ByShebang turns the start of a #! script into that of its interpreter, as Node's cross-spawn does for the clients on
// Windows. Only the interpreter's name counts, since /usr/bin means nothing there. It is false of any other command.
func ByShebang(spec Spec) (Spec, bool) {
	script, err := LookPath(spec.Command, spec.Environ, spec.Dir)
	if err != nil { // it may have no extension at all
		files := slices.DeleteFunc(candidates(spec.Command, spec.Environ, spec.Dir), func(file string) bool { return !isFile(file) })
		if len(files) == 0 {
			return spec, false
		}
		script = files[0]
	}
	if isWindowsProgram(script) {
		return spec, false
	}
	interpreter := launch.Shebang(readHead(script))
	if interpreter == "" {
		return spec, false
	}
	spec.Command, spec.Args = path.Base(interpreter), append([]string{script}, spec.Args...)
	return spec, true
}

// IsBatch reports whether Windows gives the file to cmd.exe.
func IsBatch(file string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return extension == ".cmd" || extension == ".bat"
}

func isWindowsProgram(file string) bool {
	return IsBatch(file) || strings.EqualFold(filepath.Ext(file), ".exe")
}

// MissedByCmd gives the program that cmd.exe could not find, after a command has failed with this output; else "". The
// complaint is in the user's language and a code page of its own, so the command says what cmd looked for, and the disk
// whether it is there.
func MissedByCmd(spec Spec, stderr string) string {
	if spec.Dir == "" {
		spec.Dir = "." // cmd looks there first
	}
	isMissing := func(program string) bool {
		_, err := LookPath(program, spec.Environ, spec.Dir)
		return err != nil && !slices.ContainsFunc(candidates(program, spec.Environ, spec.Dir), isFile)
	}
	programs := []string{spec.Command}
	if line := lineForCmd(spec); len(line) > 0 {
		text := strings.Join(line, " ")
		programs = launch.BatchPrograms(text)
		if !isMissing(line[0]) { // its spaces are those of a path
			programs = []string{line[0]}
		}
		// Nothing can have changed the folder or the PATH before the first word is looked up.
		if len(programs) > 0 && strings.HasPrefix(strings.TrimLeft(text, `" `), programs[0]) && isMissing(programs[0]) {
			return wholePath(line[0], programs[0])
		}
	}
	for _, program := range slices.Clone(programs) {
		if file, err := LookPath(program, spec.Environ, spec.Dir); err == nil && IsBatch(file) {
			programs = append(programs, launch.BatchPrograms(readHead(file))...)
		}
	}
	// In every language it takes two lines, and the first quotes the name.
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	complaint := strings.ReplaceAll(strings.Join(lines[max(0, len(lines)-2):], "\n"), `"`, "'")
	for _, program := range programs {
		if strings.Contains(complaint, "'"+program+"'") && isMissing(program) {
			return program
		}
	}
	return ""
}

// wholePath keeps a path with spaces from being named by its first word.
func wholePath(argument, firstWord string) string {
	if isWindowsProgram(argument) && strings.ContainsAny(firstWord, `/\`) {
		return argument
	}
	return firstWord
}

// lineForCmd gives what follows cmd /c.
func lineForCmd(spec Spec) []string {
	at := slices.IndexFunc(spec.Args, func(arg string) bool { return strings.EqualFold(arg, "/c") || strings.EqualFold(arg, "/k") })
	if launch.Program(spec.Command) != "cmd" || at < 0 {
		return nil
	}
	return spec.Args[at+1:]
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// readHead gives as much as a wrapper script has, and "" for what cannot be read: that is for the start to report.
func readHead(name string) string {
	if !isFile(name) {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer closeAll(file)
	head, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	return string(head)
}
