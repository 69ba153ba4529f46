package read

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// A Substitution is one pass of a client over an entry's strings.
type Substitution struct {
	Brackets Brackets
	Forms    Form
	In       Part
	Unset    UnsetRule
	// EmptyIsUnset gives NAME:-default its default for an empty variable too, as a shell does.
	EmptyIsUnset bool
}

// Brackets say how a reference is marked.
type Brackets uint8

// The brackets.
const (
	DollarBraces Brackets = iota // ${…}
	ShellStyle                   // ${…} or $NAME
	BareBraces                   // {env:…} or {file:…}
	Percents                     // %NAME%, on Windows only
)

var bracketPatterns = sync.OnceValue(func() [4]*regexp.Regexp {
	return [...]*regexp.Regexp{
		DollarBraces: regexp.MustCompile(`\$\{[^}]+\}`),
		ShellStyle:   regexp.MustCompile(`\$\{[^}]+\}|\$[A-Za-z_]\w*`),
		BareBraces:   regexp.MustCompile(`\{(?:env|file):[^}]+\}`),
		Percents:     regexp.MustCompile(`%[A-Za-z_]\w*%`),
	}
})

// A Form is a kind of reference. Forms combine as bits; the rest stays as written.
type Form uint8

// The forms.
const (
	PlainName       Form = 1 << iota // NAME
	WithDefault                      // NAME:-default
	EnvPrefix                        // env:NAME
	FilePrefix                       // file:path
	WorkspaceFolder                  // workspaceFolder
	EditorNames                      // userHome, workspaceFolderBasename, pathSeparator, /
	EditorState                      // input:id, config:key and what else only the editor knows
	AnyText                          // whatever else is in the brackets, which gives nothing
)

// A Part is a part of an entry. Fields combine as bits.
type Part uint8

// The parts.
const (
	InCommand Part = 1 << iota // and args
	InCwd                      // and envFile
	InEnv
	InURL
	InHeaders

	Everywhere = InCommand | InCwd | InEnv | InURL | InHeaders
)

// An UnsetRule says what becomes of a variable that is not set.
type UnsetRule uint8

// The rules.
const (
	UnsetUnknown UnsetRule = iota // so the entry cannot be judged
	UnsetKept
	UnsetEmpty
)

// Substitute fills in the references in one part of the entry.
func (d *Draft) Substitute(text string, in Part) string {
	passes := d.From.Variables
	if passes == nil {
		passes = d.Reader.Client.Variables
	}
	for _, pass := range passes {
		if pass.In&in == 0 || !strings.ContainsAny(text, "${%") || pass.Brackets == Percents && !d.Reader.IsWindows() {
			continue
		}
		text = pass.Brackets.Replace(text, func(reference string) (string, bool) { return d.resolve(reference, pass) })
	}
	return text
}

// Replace fills in the references that resolve knows.
func (b Brackets) Replace(text string, resolve func(reference string) (string, bool)) string {
	return bracketPatterns()[b].ReplaceAllStringFunc(text, func(written string) string {
		reference := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(written, "$"), "{"), "}")
		if b == Percents {
			reference = strings.Trim(written, "%")
		}
		if value, known := resolve(reference); known {
			return value
		}
		return written
	})
}

func (d *Draft) resolve(reference string, pass Substitution) (string, bool) {
	has := func(f Form) bool { return pass.Forms&f != 0 }
	prefix, argument, _ := strings.Cut(reference, ":")
	name, fallback, hasDefault := strings.Cut(reference, ":-")
	switch {
	case has(EnvPrefix) && prefix == "env" && argument != "":
		return d.Variable(argument, pass)
	case has(FilePrefix) && prefix == "file" && argument != "":
		return d.fileContent(argument, pass)
	case has(WorkspaceFolder) && reference == "workspaceFolder":
		return d.OpenFolder(d.Folder)
	case has(EditorNames) && reference == "workspaceFolderBasename":
		return d.OpenFolder(filepath.Base(d.Folder))
	case has(EditorNames) && reference == "userHome":
		return d.Reader.Home, true
	case has(EditorNames) && (reference == "/" || reference == "pathSeparator"):
		return d.Reader.PathSeparator(), true
	case has(EditorState) && isEditorState(prefix):
		return d.editorValue(prefix, argument)
	case has(WithDefault) && hasDefault && IsName(name):
		if value, set := d.Reader.OwnEnv.Lookup(name); !set || value == "" && pass.EmptyIsUnset {
			return fallback, true
		}
		return d.Variable(name, pass)
	case has(PlainName) && IsName(reference):
		return d.Variable(reference, pass)
	case has(AnyText):
		d.Mistake = cmp.Or(d.Mistake, health.CauseLiteralVar.With(ShowableName(argument)))
		return "", true
	}
	return "", false
}

// IsName reports whether text could be a variable's name.
func IsName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func isEditorState(prefix string) bool {
	return slices.Contains([]string{
		"input", "config", "command", "workspaceFolder", "workspaceRoot", "cwd", "execPath",
		"extensionInstallFolder", "file", "fileDirname", "relativeFile",
	}, prefix)
}

// LookUp reads one of the client's variables, and notes a value that could be secret.
func (d *Draft) LookUp(name string) (string, bool) {
	value, set := d.Reader.OwnEnv.Lookup(name)
	d.NoteSecret(name, value)
	return value, set
}

// Variable gives a variable's value, or follows the rule for an unset one.
func (d *Draft) Variable(name string, pass Substitution) (string, bool) {
	if value, set := d.LookUp(name); set {
		return value, true
	}
	if d.Mistake.IsZero() || pass.Unset == UnsetUnknown {
		d.noteUnset(name, pass)
	}
	return "", pass.Unset == UnsetEmpty
}

func (d *Draft) noteUnset(name string, pass Substitution) {
	reason := health.CauseUnsetVar.With(name)
	if pass.Brackets == ShellStyle || pass.Brackets == Percents {
		reason = health.CauseUnsetVar.With(ShowableName(name))
	}
	if secret.IsToken(name) {
		d.Secrets, reason = append(d.Secrets, name), health.Reason{Cause: health.CauseTokenInBraces}
	} else if path := d.setByProject(name); path != "" {
		reason = health.CauseProjectVar.With(reason.Arg("variable"), path)
	}
	if pass.Unset == UnsetUnknown {
		d.Settle(spec.Unknowable, reason)
	} else {
		d.Mistake = reason
	}
}

// ShowableName hides the name of an unset variable unless it looks like one. It may be
// the tail of a password with a $ in it, or a token pasted where a name belongs.
func ShowableName(name string) string {
	if strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" || secret.IsToken(name) {
		return "…"
	}
	return name
}

// OpenFolder gives a value that needs the open folder, and skips the entry if that is unknown.
func (d *Draft) OpenFolder(value string) (string, bool) {
	if d.Folder == "" {
		d.Skip(health.CauseNeedsFolder, "")
	}
	return value, d.Folder != ""
}

func (d *Draft) editorValue(prefix, key string) (string, bool) {
	if prefix == "config" {
		settings := []string{filepath.Join(filepath.Dir(d.Source), "settings.json")}
		if len(d.Reader.Layers) > 0 {
			settings = append(settings, filepath.Join(filepath.Dir(d.Reader.Layers[0].Path), "settings.json"))
		}
		for _, path := range settings {
			if value := d.Reader.Open(path, WholeJSON).Root.Get(key); value.IsScalar() {
				d.NoteSecret(key, value.Text)
				return value.Text, true
			}
		}
	}
	d.Skip(health.CauseClientValue, "${"+strings.TrimSuffix(prefix+":"+key, ":")+"}")
	return "", false
}

// longestFileValue is far above any token, and keeps a file that is named many times
// from filling the memory.
const longestFileValue = 64 << 10

func (d *Draft) fileContent(path string, pass Substitution) (string, bool) {
	file := d.Reader.Open(Resolve(filepath.Dir(d.Source), d.Reader.ExpandTilde(path)), PlainText)
	switch content := strings.TrimSpace(file.Root.Scalar()); {
	case len(content) > longestFileValue:
		d.Skip(health.CauseClientValue, "{file:…}")
	case file.Root != nil:
		if content != "" {
			d.Secrets = append(d.Secrets, content)
		}
		return content, true
	case pass.Brackets == BareBraces: // OpenCode gives up on the whole config
		missing := health.CauseNamedFile.With("{file:…}")
		d.Settle(spec.Refused, missing)
		d.dropFile(missing)
	default:
		d.Skip(health.CauseNamedFile, "${file:…}")
	}
	return "", false
}

// UnknownVariables is for a client whose notation is not published: an entry that seems to
// need a variable that is not set cannot be judged.
var UnknownVariables = []Substitution{{Forms: PlainName | EnvPrefix | WorkspaceFolder, In: Everywhere}}
