package clients

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// A substitution is one pass of a client over an entry's strings.
type substitution struct {
	brackets brackets
	forms    form
	in       field
	unset    unsetRule
	// emptyIsUnset gives NAME:-default its default for an empty variable too, as a shell does.
	emptyIsUnset bool
}

// brackets say how a reference is marked.
type brackets uint8

const (
	dollarBraces brackets = iota // ${…}
	shellStyle                   // ${…} or $NAME
	bareBraces                   // {env:…} or {file:…}
	percents                     // %NAME%, on Windows only
)

var bracketPatterns = sync.OnceValue(func() [4]*regexp.Regexp {
	return [...]*regexp.Regexp{
		dollarBraces: regexp.MustCompile(`\$\{[^}]+\}`),
		shellStyle:   regexp.MustCompile(`\$\{[^}]+\}|\$[A-Za-z_]\w*`),
		bareBraces:   regexp.MustCompile(`\{(?:env|file):[^}]+\}`),
		percents:     regexp.MustCompile(`%[A-Za-z_]\w*%`),
	}
})

// A form is a kind of reference. Forms combine as bits; the rest stays as written.
type form uint8

const (
	plainName   form = 1 << iota // NAME
	withDefault                  // NAME:-default
	envPrefix                    // env:NAME
	filePrefix                   // file:path
	workspace                    // workspaceFolder
	editorNames                  // userHome, workspaceFolderBasename, pathSeparator, /
	editorState                  // input:id, config:key and what else only the editor knows
	anyText                      // whatever else is in the brackets, which gives nothing
)

// A field is a part of an entry. Fields combine as bits.
type field uint8

const (
	inCommand field = 1 << iota // and args
	inCwd                       // and envFile
	inEnv
	inURL
	inHeaders

	everywhere = inCommand | inCwd | inEnv | inURL | inHeaders
)

// An unsetRule says what becomes of a variable that is not set.
type unsetRule uint8

const (
	unsetUnknown unsetRule = iota // so the entry cannot be judged
	unsetKept
	unsetEmpty
)

func (d *draft) substitute(text string, in field) string {
	passes := d.from.variables
	if passes == nil {
		passes = d.reading.client.variables
	}
	for _, pass := range passes {
		if pass.in&in == 0 || !strings.ContainsAny(text, "${%") || pass.brackets == percents && !d.reading.IsWindows() {
			continue
		}
		text = pass.brackets.replace(text, func(reference string) (string, bool) { return d.resolve(reference, pass) })
	}
	return text
}

// replace fills in the references that resolve knows.
func (b brackets) replace(text string, resolve func(reference string) (string, bool)) string {
	return bracketPatterns()[b].ReplaceAllStringFunc(text, func(written string) string {
		reference := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(written, "$"), "{"), "}")
		if b == percents {
			reference = strings.Trim(written, "%")
		}
		if value, known := resolve(reference); known {
			return value
		}
		return written
	})
}

func (d *draft) resolve(reference string, pass substitution) (string, bool) {
	has := func(f form) bool { return pass.forms&f != 0 }
	prefix, argument, _ := strings.Cut(reference, ":")
	name, fallback, hasDefault := strings.Cut(reference, ":-")
	switch {
	case has(envPrefix) && prefix == "env" && argument != "":
		return d.variable(argument, pass)
	case has(filePrefix) && prefix == "file" && argument != "":
		return d.fileContent(argument, pass)
	case has(workspace) && reference == "workspaceFolder":
		return d.openFolder(d.folder)
	case has(editorNames) && reference == "workspaceFolderBasename":
		return d.openFolder(filepath.Base(d.folder))
	case has(editorNames) && reference == "userHome":
		return d.reading.Home, true
	case has(editorNames) && (reference == "/" || reference == "pathSeparator"):
		if d.reading.IsWindows() {
			return `\`, true
		}
		return "/", true
	case has(editorState) && isEditorState(prefix):
		return d.editorValue(prefix, argument)
	case has(withDefault) && hasDefault && isName(name):
		if value, set := d.reading.ownEnv.Lookup(name); !set || value == "" && pass.emptyIsUnset {
			return fallback, true
		}
		return d.variable(name, pass)
	case has(plainName) && isName(reference):
		return d.variable(reference, pass)
	case has(anyText):
		d.Slip = cmp.Or(d.Slip, health.Reason{Cause: health.CauseLiteralVar, Subject: showableName(argument)})
		return "", true
	}
	return "", false
}

func isName(text string) bool {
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

// lookUp reads one of the client's variables, and notes a value that could be secret.
func (d *draft) lookUp(name string) (string, bool) {
	value, set := d.reading.ownEnv.Lookup(name)
	if secret.InVariable(name, value) {
		d.Secrets = append(d.Secrets, value)
	}
	return value, set
}

func (d *draft) variable(name string, pass substitution) (string, bool) {
	if value, set := d.lookUp(name); set {
		return value, true
	}
	if d.Slip.IsZero() || pass.unset == unsetUnknown {
		d.noteUnset(name, pass)
	}
	return "", pass.unset == unsetEmpty
}

func (d *draft) noteUnset(name string, pass substitution) {
	reason := health.Reason{Cause: health.CauseUnsetVar, Subject: name}
	if pass.brackets == shellStyle || pass.brackets == percents {
		reason.Subject = showableName(name)
	}
	if secret.IsToken(name) {
		d.Secrets, reason = append(d.Secrets, name), health.Reason{Cause: health.CauseTokenInBraces}
	} else if path := d.setByProject(name); path != "" {
		reason.Cause, reason.Text = health.CauseProjectVar, path
	}
	if pass.unset == unsetUnknown {
		d.Settle(spec.Unknowable, reason)
	} else {
		d.Slip = reason
	}
}

// showableName hides the name of an unset variable unless it looks like one. It may be
// the tail of a password with a $ in it, or a token pasted where a name belongs.
func showableName(name string) string {
	if strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" || secret.IsToken(name) {
		return "…"
	}
	return name
}

func (d *draft) openFolder(value string) (string, bool) {
	if d.folder == "" {
		d.skip(health.CauseNeedsFolder, "")
	}
	return value, d.folder != ""
}

func (d *draft) editorValue(prefix, key string) (string, bool) {
	if prefix == "config" {
		settings := []string{filepath.Join(filepath.Dir(d.Source), "settings.json")}
		if len(d.reading.layers) > 0 {
			settings = append(settings, filepath.Join(filepath.Dir(d.reading.layers[0].path), "settings.json"))
		}
		for _, path := range settings {
			if value := d.reading.Open(path, &wholeJSON).Root.Get(key); value.IsScalar() {
				if secret.InVariable(key, value.Text) {
					d.Secrets = append(d.Secrets, value.Text)
				}
				return value.Text, true
			}
		}
	}
	d.skip(health.CauseClientValue, "${"+strings.TrimSuffix(prefix+":"+key, ":")+"}")
	return "", false
}

// longestFileValue is far above any token, and keeps a file that is named many times
// from filling the memory.
const longestFileValue = 64 << 10

func (d *draft) fileContent(path string, pass substitution) (string, bool) {
	file := d.reading.Open(configscan.Resolve(filepath.Dir(d.Source), d.reading.ExpandTilde(path)), &plainText)
	switch content := strings.TrimSpace(file.Root.Scalar()); {
	case len(content) > longestFileValue:
		d.skip(health.CauseClientValue, "{file:…}")
	case file.Root != nil:
		if content != "" {
			d.Secrets = append(d.Secrets, content)
		}
		return content, true
	case pass.brackets == bareBraces: // OpenCode gives up on the whole config
		missing := health.Reason{Cause: health.CauseNamedFile, Subject: "{file:…}"}
		d.Settle(spec.Refused, missing)
		d.spoilFile(missing)
	default:
		d.skip(health.CauseNamedFile, "${file:…}")
	}
	return "", false
}
