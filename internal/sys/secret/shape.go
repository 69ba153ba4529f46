package secret

import (
	"slices"
	"strings"
	"unicode"
)

// tokenPrefixes begin the tokens of well-known services.
var tokenPrefixes = []string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_",
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxd-", "xoxe-", "xapp-", "AKIA", "AIza", "ya29.", "eyJ",
	"ntn_", "sntrys_", "sntryu_", "lin_api_", "figd_", "tvly-", "ATATT", "sbp_", "hf_",
}

var (
	wellKnown = pattern(`\b(?:` + strings.ReplaceAll(strings.Join(tokenPrefixes, "|"), ".", `\.`) + `)[\w.-]{12,}`)
	bearer    = pattern(`(?i)\b(bearer\s+)([\w.~+/=-]{12,})`)
	userInfo  = pattern(`(://[^\s/:@]*:)[^\s/]+@`)
	// Documentation has "bearer" before these.
	proseAfterBearer = pattern(`(?i)auth|token|credential`)
)

// hideShapes hides what is a secret by its looks alone, such as one that a server loaded by itself. Each pattern runs only
// on text that may match, as thousands of tool descriptions pass through here.
func hideShapes(text string) string {
	if slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.Contains(text, prefix) }) {
		text = wellKnown().ReplaceAllString(text, Hidden)
	}
	if strings.Contains(text, "earer") || strings.Contains(text, "BEARER") {
		text = bearer().ReplaceAllStringFunc(text, func(found string) string {
			parts := bearer().FindStringSubmatch(found)
			if proseAfterBearer().MatchString(parts[2]) && !strings.ContainsAny(parts[2], "0123456789") {
				return found
			}
			return parts[1] + Hidden
		})
	}
	if strings.Contains(text, "://") && strings.Contains(text, "@") {
		text = userInfo().ReplaceAllString(text, "${1}"+Hidden+"@")
	}
	return text
}

// hideNamed hides a generated value after a secret's name, and spares words, as in "token: expired".
func hideNamed(text string) string {
	found := cover{text: text}
	for _, match := range namedValue().FindAllStringSubmatch(text, -1) {
		if value := strings.Join(match[1:], ""); looksGenerated(value) && !IsSecretName(value) {
			found.exactly(value)
		}
	}
	return found.String()
}

// looksLikeToken tells a generated string from a word, a version or a package name.
func looksLikeToken(word string) bool {
	if len(word) < 16 {
		return false
	}
	var digits, upper, letters, run, longestRun int
	for _, r := range word {
		switch {
		case r > unicode.MaxASCII:
			return false
		case unicode.IsDigit(r):
			digits, run = digits+1, run+1
		case unicode.IsLetter(r):
			letters, run = letters+1, run+1
			if unicode.IsUpper(r) {
				upper++
			}
		case strings.ContainsRune("_-+=.", r):
			run = 0
		default:
			return false
		}
		longestRun = max(longestRun, run)
	}
	jumbled := digits >= 2 || upper >= 6 && letters-upper >= 6
	return longestRun >= 14 && jumbled || digits >= 6 && letters > 0 && !strings.Contains(word, ".") || wellKnown().MatchString(word)
}

// plainName matches hosts, versions, regions, models and the like: words, each perhaps with a number, and numbers.
var plainName = pattern(`^(?:(?:\p{Lu}?\p{Ll}+|\p{Lu}+)?\d{0,5}\p{Ll}?(?:[-_.:/@,]+|$))+$`)

// looksGenerated is true of what may be a token or a password, whatever it is called.
func looksGenerated(value string) bool {
	const shortest = 8
	if len(value) < shortest || isFilePath(value) || strings.Contains(value, "://") || strings.ContainsAny(value, " \n") {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!#$%^&*")
	return looksLikeToken(strings.ReplaceAll(value, "/", "+")) || mixed && !plainName().MatchString(value)
}

// isOrdinary spares short values such as 1, true or debug, which would blot out
// unrelated words.
func isOrdinary(value string) bool {
	allOf := func(class func(rune) bool) bool {
		return !strings.ContainsFunc(value, func(r rune) bool { return !class(r) })
	}
	return len(value) < 6 || len(value) < 8 && (allOf(unicode.IsLetter) || allOf(unicode.IsDigit))
}

func isPath(text string) bool {
	return strings.IndexAny(text, `/~.\`) == 0 || len(text) > 2 && text[1] == ':'
}

// filePath is stricter than isPath, since a key in base64 may begin with a slash.
var filePath = pattern(`^(?:[A-Za-z]:[\\/]|\\\\|(?:~|\.\.?)[\\/]|/(?:[a-z]+|[A-Z][a-z]+)(?:/|$))`)

func isFilePath(text string) bool { return isPath(text) && filePath().MatchString(text) }

func isRelativePath(text string) bool {
	rest := strings.TrimLeft(text, ".~")
	return rest != text && strings.IndexAny(rest, `/\`) == 0
}

// isSwitch is true of the words that turn a feature on or off, whatever its name.
func isSwitch(value string) bool {
	return slices.Contains([]string{"true", "false", "none", "null"}, strings.ToLower(value))
}

var (
	// ordinaryName is that of a value which often explains an error, and is seldom a secret.
	ordinaryName = pattern(`(?i)(?:host|user|name|database|db|schema|region|zone|home|path|dir|file|model|version|level|env|python|project)$`)
	// numberedWord is the shape of a password that a person has thought up.
	numberedWord = pattern(`^\pL{4,}\d+$`)
)

// isSecretValue judges by name or shape. Hiding any other value would hide the cause of an error with it.
func (m *Mask) isSecretValue(name, value string) bool {
	switch {
	case IsSecretName(name):
		return !isSwitch(value) && !isFilePath(value)
	case isOrdinary(value):
		return false
	case m.explains(name, value):
		return !isFilePath(value) && looksLikeToken(value) && !plainName().MatchString(value)
	}
	return looksGenerated(value) || numberedWord().MatchString(value)
}

// isSecretWord is stricter, for the places where even a plain word is often a password: a header, a query, or a variable that
// is kept out of the config.
func (m *Mask) isSecretWord(name, value string) bool {
	return m.isSecretValue(name, value) || !isOrdinary(value) && !m.explains(name, value) && !strings.ContainsAny(value, `./\:`)
}

func (m *Mask) explains(name, value string) bool {
	inServerName := !strings.Contains(m.serverName, "://") && strings.Contains(strings.ToLower(m.serverName), strings.ToLower(value))
	return inServerName || ordinaryName().MatchString(name)
}

// InVariable reports whether a variable that is filled into a launch could hold a secret. Folders, hosts and base URLs are
// spared, or no endpoint built from a variable could be shown; the secret parts of a URL are masked wherever it comes from.
func InVariable(name, value string) bool {
	const shortest = 8
	if IsSecretName(name) {
		return strings.TrimSpace(value) != ""
	}
	isPlace := strings.HasPrefix(value, "/") || isFilePath(value) || strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://")
	return len(value) >= shortest && !isPlace && !placeName().MatchString(name)
}

var placeName = pattern(`(?i)(?:^|_)(?:host|hostname|user|username|region|dir|path)$`)

// IsToken tells a credential from the variable's name in whose place it was pasted.
func IsToken(text string) bool {
	const shortest = 20
	return len(text) >= shortest && (hideShapes(text) != text || slices.ContainsFunc(strings.Split(text, "_"), func(run string) bool {
		return len(run) >= shortest && len(strings.FieldsFunc(run, unicode.IsDigit)) > 2
	}))
}
