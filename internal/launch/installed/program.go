package installed

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/environ"
)

// A Program is the file that a command names. The zero value means that there is none.
type Program struct {
	Path          string
	Folder        bool
	NotExecutable bool // it lacks the executable bit
	Text          bool // a script, not machine code
	// Interpreter is the words of its #! line, if it has one.
	Interpreter        []string
	InterpreterMissing bool
	WindowsLineEnds    bool
}

// FindProgram describes the file that a command would start, even one that cannot be started.
func FindProgram(spec proc.Spec) Program {
	if path, err := proc.LookPath(spec.Command, spec.Environ, spec.Dir); err == nil {
		return describe(path)
	}
	folders := []string{""}
	if filepath.Base(spec.Command) == spec.Command {
		folders = searchPath(spec.Environ)
	}
	for _, folder := range folders {
		path := filepath.Join(folder, spec.Command)
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(spec.Dir, path))
		}
		if program := describe(path); program.Path != "" {
			return program
		}
	}
	return Program{}
}

func searchPath(env []string) []string { return filepath.SplitList(environ.Get(env, "PATH")) }

func describe(path string) Program {
	info, err := os.Stat(path)
	if err != nil {
		return Program{}
	}
	program := Program{Path: path, Folder: info.IsDir(), NotExecutable: runtime.GOOS != "windows" && info.Mode()&0o100 == 0}
	if !info.Mode().IsRegular() { // a pipe would never end
		return program
	}
	const longestFirstLine = 512
	head := readStart(path, longestFirstLine)
	first, _, _ := bytes.Cut(head, []byte("\n"))
	program.Text = len(head) > 0 && utf8.Valid(first) && !bytes.Contains(head, []byte{0})
	if line, isScript := strings.CutPrefix(string(first), "#!"); isScript && runtime.GOOS != "windows" {
		program.Interpreter, program.WindowsLineEnds = strings.Fields(line), strings.HasSuffix(line, "\r")
		program.InterpreterMissing = len(program.Interpreter) > 0 && isMissing(program.Interpreter[0])
	}
	return program
}

// readStart gives nothing for a file that cannot be read: there is then nothing to tell of it.
func readStart(path string, limit int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return content
}

// Paths lists the files that a command needs, the likeliest first: itself, where its link or #! line leads,
// its arguments, and its name in each folder of the PATH.
func Paths(spec proc.Spec, program Program) []string {
	paths := append([]string{spec.Command}, program.Interpreter...)
	for _, path := range paths {
		if target, err := os.Readlink(path); err == nil {
			paths = append(paths, target)
		}
	}
	paths = append(paths, spec.Args...)
	if program.Path == "" && filepath.Base(spec.Command) == spec.Command {
		for _, folder := range searchPath(spec.Environ) {
			paths = append(paths, filepath.Join(folder, spec.Command))
		}
	}
	return paths
}
