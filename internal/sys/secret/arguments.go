package secret

import (
	"slices"
	"strings"
)

func (m *Mask) hideArguments(args []string) []string {
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = m.hideArgument(args[:i], arg)
		m.addCommandLine(arg)
	}
	return shown
}

// keepFromLaunch hides a variable's or header's value where it stands inside a longer argument.
func (m *Mask) keepFromLaunch(value string) {
	if value = strings.TrimSpace(value); !isOrdinary(value) {
		m.launchOnly = append(m.launchOnly, value)
	}
}

// These only look for words, so that text which no shell would accept gives up its secrets too.
var (
	shellWord = pattern(`(?:"[^"]*"|'[^']*'|\S)+`)
	quoted    = pattern(`"([^"]*)"|'([^']*)'`)
)

// addCommandLine remembers the secrets in a whole command line, as after sh -c.
func (m *Mask) addCommandLine(text string) {
	if strings.Contains(text, " ") {
		if words := shellWord().FindAllString(text, -1); len(words) > 1 {
			for i, word := range words {
				words[i] = quoted().ReplaceAllString(word, "$1$2")
			}
			m.hideArguments(words)
		}
	}
}

// The flags whose argument is a variable or a header, with its value.
var (
	envFlags    = []string{"-e", "--env"}
	headerFlags = []string{"-H", "--header", "--headers"}
)

// userFlags may take user:password, as curl's do.
var userFlags = []string{"-u", "--user"}

// variableName is how a shell or env is handed a variable, before the "=".
var variableName = pattern(`^[A-Z][A-Z0-9_]*$`)

func carriesValue(flag string) bool {
	return slices.Contains(envFlags, flag) || slices.Contains(headerFlags, flag)
}

var (
	flagShape = pattern(`^(?:-[a-zA-Z]|--[a-z][a-zA-Z]+(?:[-_.][a-zA-Z\d]+)*(?:=.*)?|--?)$`)
	// A password may look like anything, a flag included.
	takesPassword = pattern(`(?i)(?:pass|passw(?:or)?d|pwd?|secret)$`)
	switchFlag    = pattern(`^--?(?:no|ask|prompt|use|with|require|skip|allow|enable|disable|show|hide)-`)
)

// isFlag tells the next flag from a value that begins with a dash.
func isFlag(previous, arg string) bool {
	if !strings.HasPrefix(arg, "-") {
		return false
	}
	if switchFlag().MatchString(previous) {
		return true
	}
	return flagShape().MatchString(arg) && !takesPassword().MatchString(previous)
}

// hideArgument remembers the secrets in an argument and returns it without those that
// its position gives away; Mask.hide removes the rest.
func (m *Mask) hideArgument(before []string, arg string) string {
	back := func(steps int) string {
		if len(before) < steps {
			return ""
		}
		return before[len(before)-steps]
	}
	previous := back(1)
	if flag, pair, joined := strings.Cut(arg, "="); joined && carriesValue(flag) {
		return flag + "=" + m.hideArgument([]string{flag}, pair)
	}
	m.addEmbedded(arg)
	user, password, _ := strings.Cut(arg, ":")
	if slices.Contains(userFlags, previous) && !strings.Contains(arg, "://") && !isOrdinary(password) {
		m.addCredential(password)
		return user + ":" + Hidden
	}
	isValue := !isFlag(previous, arg) && !strings.Contains(arg, "://") && !strings.ContainsAny(previous, "=:")
	afterSecretFlag := strings.HasPrefix(previous, "-") && !strings.HasPrefix(previous, "--no-") && IsSecretName(previous)
	afterHeaderName := slices.Contains(headerFlags, back(2)) && !strings.HasPrefix(previous, "-") && !strings.Contains(previous, ".")
	if isValue && (afterSecretFlag || afterHeaderName) {
		m.addValue(previous, arg)
		return Hidden
	}
	if cut := strings.IndexAny(arg, "=:"); cut > 0 {
		name := arg[:cut]
		if carriesValue(previous) || IsSecretName(name) && !strings.ContainsAny(name, " {") && !strings.Contains(arg, "://") {
			m.addValue(name, arg[cut+1:])
			m.keepFromLaunch(arg[cut+1:])
			return arg[:cut+1] + Hidden
		}
		if value := arg[cut+1:]; arg[cut] == '=' && !strings.Contains(value, " ") && variableName().MatchString(name) {
			m.addValue(name, value)
			m.keepFromLaunch(value)
		}
	}
	for word := range strings.FieldsFuncSeq(arg, func(r rune) bool { return strings.ContainsRune(` =,"'`, r) }) {
		if !isPath(word) && !strings.Contains(word, "://") && looksLikeToken(strings.ReplaceAll(word, "/", "+")) {
			m.addCredential(word)
		}
	}
	if !strings.Contains(arg, "://") {
		return arg
	}
	return embeddedURL().ReplaceAllStringFunc(arg, m.hideURL)
}
