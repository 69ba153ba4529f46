package secret

import (
	"slices"
	"strings"
	"unicode"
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

func carriesValue(flag string) bool {
	return slices.Contains(envFlags, flag) || slices.Contains(headerFlags, flag)
}

var (
	flagShape  = pattern(`^(?:-[a-zA-Z]|--[a-z][a-zA-Z]+(?:[-_.][a-zA-Z\d]+)*(?:=.*)?|--?)$`)
	switchFlag = pattern(`^--?(?:no|ask|prompt|use|with|require|skip|allow|enable|disable|show|hide)-`)
	// namingFlag takes the name of a variable, as --token-env does.
	namingFlag = pattern(`[-_](?:env|var)$`)
	// packageName is a name in several parts, perhaps with a version.
	packageName = pattern(`^@?[a-z][a-z\d]*(?:[-/.][a-z]+\d?[a-z]?)+(?:(?:[@:]|==)[\w.^~-]+)?$`)
	// ownsP are the programs and their verbs after which -p takes a package, a project, a Python or a folder.
	ownsP = pattern(`(?:^|[/\\])(?:npx|pnpx|bunx|uvx|exec|dlx|run|(?:docker-)?compose|mkdir)(?:\.cmd|\.exe)?$`)
	port  = pattern(`^(?:\S*:|\d+-)?\d{1,5}(?:-\d+)?(?:/tcp|/udp)?$`)
	// longFlagWithP is a flag with one dash, as Go's programs have them.
	longFlagWithP = pattern(`^-p(?:[a-z]*[-=].*|ort|ath|roxy|roject|rofile|rovider|rotocol|refix|retty|lugins?|ackage|rivate|ublic)$`)
)

// isFlag tells the next flag from a value that begins with a dash.
func isFlag(previous, arg string) bool {
	if !strings.HasPrefix(arg, "-") {
		return false
	}
	if switchFlag().MatchString(previous) {
		return true
	}
	return flagShape().MatchString(arg) && !isPasswordName(previous)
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
	shown := m.addEmbedded(arg)
	user, password, _ := strings.Cut(arg, ":")
	if slices.Contains(userFlags, previous) && !strings.Contains(arg, "://") && !isOrdinary(password) {
		m.addCredential(password)
		return user + ":" + Hidden
	}
	if namingFlag().MatchString(previous) && variableName().MatchString(arg) && !IsToken(arg) {
		m.names = append(m.names, arg)
		return arg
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
		if carriesValue(previous) || IsSecretName(name) && !strings.ContainsAny(name, " {;") && !strings.Contains(arg, "://") {
			m.addVariable(name, arg[cut+1:])
			m.keepFromLaunch(arg[cut+1:])
			return arg[:cut+1] + Hidden
		}
		if value := arg[cut+1:]; arg[cut] == '=' && !strings.ContainsAny(value, " ;") && variableName().MatchString(name) {
			m.addVariable(name, value)
			m.keepFromLaunch(value)
		}
	}
	if start := passwordStart(before, arg); start >= 0 {
		m.addCredential(arg[start:])
		return arg[:start] + Hidden
	}
	for word := range strings.FieldsFuncSeq(shown, func(r rune) bool { return strings.ContainsRune(` =,"'`, r) }) {
		if !isPath(word) && !strings.Contains(word, "://") && looksLikeToken(strings.ReplaceAll(word, "/", "+")) {
			m.addCredential(word)
		}
	}
	return shown
}

// passwordStart gives the place in an argument where a password with no name begins, or -1.
func passwordStart(before []string, arg string) int {
	flag, start := "", 0
	switch name, _, assigned := strings.Cut(arg, "="); {
	case assigned && (strings.HasPrefix(arg, "--") || plainName().MatchString(name)):
		flag, start = name, len(name)+1
	case strings.HasPrefix(arg, "--"), longFlagWithP().MatchString(arg), strings.HasPrefix(arg, "-") && IsSecretName(arg) && isWords(arg):
		return -1
	case len(arg) > 2 && arg[0] == '-':
		flag, start = arg[:2], 2
	case len(before) > 0 && strings.HasPrefix(before[len(before)-1], "-"):
		flag = before[len(before)-1]
	}
	value, hasLogin := arg[start:], false
	eachLogin(value, func(int, int) { hasLogin = true })
	if hasLogin || strings.Contains(value, ";") && strings.Contains(value, "=") { // only a part of it is secret
		return -1
	}
	if looksLikePassword(value) && !isOrdinaryName(flag) || flag == "-p" && isPasswordAfterP(before, value) {
		return start
	}
	return -1
}

// isPasswordAfterP takes even a plain word for one, as mysql does, but no port, path or package.
func isPasswordAfterP(before []string, value string) bool {
	const shortest = 4
	if len(value) < shortest || value[0] == '-' || isReference(value) || isFilePath(value) || port().MatchString(value) {
		return false
	}
	hasUser := slices.ContainsFunc(before, func(word string) bool { return strings.HasPrefix(word, "-u") || word == "--user" })
	if !hasUser && !allOf(value, unicode.IsDigit) && (isSetting(value) || packageName().MatchString(value)) {
		return false
	}
	for _, word := range slices.Backward(before) {
		if !strings.HasPrefix(word, "-") {
			return !ownsP().MatchString(word)
		}
	}
	return true
}
