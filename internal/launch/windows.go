package launch

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
)

// No library reads cmd or PowerShell. These patterns tell their words from their separators, which is enough to find commands.
// The groups are: what to pass over, a separator, and a word.
var (
	cmdToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)(^\s*@?(?:rem\s|::).*|\^\r?\n|\d?[<>]+&? *[^\s&|)]*)|([&|(\n])|((?:"[^"\n]*"|[^\s"&|()<>])+)`)
	})
	otherToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(<#(?s:.*?)#>|#.*|[\\\x60]\r?\n|\d?[<>]+&? *[^\s;&|)]*)|([;&|(){}\n])|` +
			`((?:"[^"]*"|'[^']*'|\$\{[^}]*\}|[^\s;&|(){}<>])+)`)
	})
	quotedPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'`) })
)

// splitScript divides a script into commands. For Shell it is the second choice, where the real parser fails.
func splitScript(script word, language Kind) []phrase {
	token := otherToken()
	if language == Cmd {
		token = cmdToken()
	}
	commands, commandStart := []phrase{nil}, 0
	for _, match := range token.FindAllStringSubmatchIndex(script.text, -1) {
		start, end, last := match[6], match[7], &commands[len(commands)-1]
		if match[4] >= 0 {
			commands = append(commands, nil)
		}
		if start < 0 {
			continue
		}
		text := strings.ReplaceAll(script.text[start:end], `"`, "")
		if language != Cmd {
			text = quotedPart().ReplaceAllStringFunc(script.text[start:end], func(part string) string { return part[1 : len(part)-1] })
		}
		if len(*last) == 0 || listed(keywords, (*last)[len(*last)-1].text) {
			commandStart = start
		}
		*last = append(*last, word{text: text, open: script.open, place: script.within(start, end, commandStart)})
	}
	return commands
}

// splitAtOperators divides words that are already apart into commands.
func splitAtOperators(words phrase) []phrase {
	commands := []phrase{nil}
	for _, w := range words {
		if listed("&&,&,||,|,;", w.text) {
			commands = append(commands, nil)
			continue
		}
		if len(commands) > 1 { // an engine could not be asked again without running the commands before it
			w.place = place{}
		}
		commands[len(commands)-1] = append(commands[len(commands)-1], w)
	}
	return commands
}

// splitArguments reads the first words as scripts, and takes the others as they are.
func splitArguments(words phrase, scripts int, language Kind) []phrase {
	commands := []phrase{nil}
	join := func(more []phrase) {
		commands[len(commands)-1] = append(commands[len(commands)-1], more[0]...)
		commands = append(commands, more[1:]...)
	}
	for _, w := range words[:scripts] {
		if strings.ContainsAny(w.text, " \t\n;&|\"'") {
			join(splitScript(w, language))
		} else {
			join([]phrase{{w}})
		}
	}
	join(splitAtOperators(words[scripts:]))
	return commands
}

var windowsPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^[a-z]:[\\/][^"&|:]*\.(exe|cmd|bat)$`) })

func (p *parser) cmd(args phrase, s scope) {
	at := slices.IndexFunc(args, func(w word) bool { return listed("/c,/k", strings.ToLower(w.text)) })
	if at < 0 || at+1 == len(args) {
		return
	}
	p.HasInlineScript = true
	scripts := 1
	if windowsPath().MatchString(args[at+1].text) { // its spaces are those of a path
		scripts = 0
	}
	p.plainCommands(splitArguments(args[at+1:], scripts, Cmd), s, Cmd)
}

func (p *parser) powerShell(args phrase, s scope) {
	p.HasInlineScript = true
	for i := 0; i < len(args); i++ {
		flag, rest := strings.ToLower(args[i].text), args[i+1:]
		is := func(name string) bool { return len(flag) > 1 && len(rest) > 0 && strings.HasPrefix(name, flag) } // any may be cut short
		switch {
		case is("-file"):
			p.file(rest[0], rest[1:], s, PowerShell)
		case is("-command"):
			p.plainCommands(splitArguments(rest, len(rest), PowerShell), s, PowerShell)
		case is("-encodedcommand"), is("-ec"):
			encoded, _ := base64.StdEncoding.DecodeString(rest[0].text) // PowerShell runs nothing of what it cannot decode
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(encoded)
			p.plainCommands(splitScript(word{text: string(text)}, PowerShell), s, PowerShell)
		case is("-executionpolicy"), is("-ep"), is("-windowstyle"), is("-workingdirectory"), is("-inputformat"), is("-outputformat"):
			i++
			continue
		case strings.HasPrefix(flag, "-"):
			continue
		default:
			p.plainCommands(splitArguments(args[i:], len(args)-i, PowerShell), s, PowerShell)
		}
		return
	}
}

// keywords stand before a command in one of these languages.
const keywords = "if,then,else,elif,while,until,do,!,and,or,not,begin,call,start,/b,/i,/wait,.,source,start-process"

// withoutKeywords also drops the condition of cmd's "if".
func withoutKeywords(words phrase, language Kind) phrase {
	for len(words) > 0 {
		switch first := strings.ToLower(strings.TrimPrefix(words[0].text, "@")); {
		case language == Cmd && listed("exist,defined,errorlevel", first):
			words = words.from(2)
		case language == Cmd && len(words) > 1 && listed("==,equ,neq,lss,leq,gtr,geq", strings.ToLower(words[1].text)):
			words = words.from(3)
		case first == "", listed(keywords, first), language == Cmd && strings.Contains(first, "=="):
			words = words[1:]
		default:
			words = slices.Clone(words)
			words[0].text = strings.TrimPrefix(words[0].text, "@")
			return words
		}
	}
	return nil
}

var (
	// A percent sign before two letters or digits is as likely to be part of a URL.
	cmdVariable   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%([A-Za-z_]{3}\w*|dp0)%|%~[a-z]*\d|^%\d$`) })
	otherVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?(?i:env:)?(\w*)\}?`) })
	plainSetting  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:set |export |\$env:|\$)(\w+) ?= ?(.*)`) })
)

// plainCommands adds the commands of a script that was only split.
func (p *parser) plainCommands(commands []phrase, s scope, language Kind) {
	s = s.withArguments(s.variables["@"])
	s.behind |= language
	var last []*Command
	for _, words := range commands {
		words, first := withoutKeywords(words, language), len(p.Commands)
		if len(words) == 0 {
			continue
		}
		if setting := plainSetting().FindStringSubmatch(strings.Join(words.texts(), " ")); setting != nil {
			p.assign(setting[1], p.filled(phrase{{text: setting[2]}}, s, language), s)
			if language == PowerShell && words.index("=") == 1 && len(words) > 3 { // the value is a command's output
				p.run(p.filled(words[2:], s, language), s)
				s.variables[setting[1]] = phrase{{text: "$?", open: true}}
			}
		} else if words = p.filled(words, s, language); len(words) > 0 && listed("cd,pushd,set-location", strings.ToLower(words[0].text)) {
			p.changeFolder(words[1:], &s)
		} else {
			p.run(words, s)
		}
		if len(p.Commands) > first {
			markAuxiliary(last)
			last = p.Commands[first:]
		}
	}
}

// filled gives the words with their variables filled in.
func (p *parser) filled(words phrase, s scope, language Kind) (filled phrase) {
	notation := otherVariable()
	if language == Cmd {
		notation = cmdVariable()
	}
	for _, w := range words {
		if listed("%*,$args,@args,$argv,$@", w.text) && len(filled) < mostWords {
			filled = append(filled, s.variables["@"]...)
			continue
		}
		w.text = notation.ReplaceAllStringFunc(strings.ReplaceAll(w.text, "%~dp0", `%~dp0\`), func(written string) string {
			name := notation.FindStringSubmatch(written)[1]
			value, set := p.variable(name, s)
			if !set || name == "" || len(value) != 1 || value[0].open || len(value[0].text)*len(w.text) > longestWord*100 {
				w.open = true
				return written
			}
			return value[0].text
		})
		filled = append(filled, w)
	}
	return filled
}

// cmdBuiltins are what cmd.exe runs without looking for a file.
var cmdBuiltins = strings.Fields(`assoc break call cd chdir cls color copy date del dir dpath echo else endlocal erase exit for ftype goto
	if md mkdir mklink move path pause popd prompt pushd rd rem ren rename rmdir set setlocal shift start time title type ver verify vol`)

// BatchPrograms gives the programs that a text for cmd.exe names at the start of a command. Where that is a variable, as in
// npm's shims, it gives each value that the text sets it to. Names that only cmd.exe could work out are left out.
func BatchPrograms(text string) (programs []string) {
	values := map[string][]string{}
	for _, words := range splitScript(word{text: text}, Cmd) {
		if words = withoutKeywords(words, Cmd); len(words) == 0 {
			continue
		}
		if setting := plainSetting().FindStringSubmatch(strings.Join(words.texts(), " ")); setting != nil {
			variable := "%" + strings.ToLower(setting[1]) + "%"
			values[variable] = append(values[variable], setting[2])
		}
		name := strings.ToLower(words[0].text)
		programs = append(append(programs, words[0].text), values[name]...)
		delete(values, name) // once is enough
	}
	return slices.DeleteFunc(programs, func(name string) bool {
		builtin := slices.Contains(cmdBuiltins, strings.ToLower(strings.TrimRight(name, `.\`)))
		return name == "" || name[0] == ':' || builtin || strings.ContainsAny(name, "%!^")
	})
}
