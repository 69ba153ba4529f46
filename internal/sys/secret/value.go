package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The patterns are compiled on first use: a plain list of URLs never needs them.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Each name that secretName matches holds one of these.
var secretStems = strings.Fields("token secret pass pw cred auth bearer cookie webhook key dsn pat jwt sig")

var (
	secretName = pattern(`token|secret|passw(?:or)?d|passphrase|pwd|credential|authorization|bearer|cookie|webhook|keys?\b|key_|dsn|jwt|` +
		`pass\b|auth\b|(?:\b|_)(?:pat|pw|creds?|sig|signature)\b`)
	camelHump    = pattern(`([a-z\d])([A-Z])`)
	variableName = pattern(`^[A-Z][A-Z0-9_]*$`)
)

var (
	// A password may look like anything, a word or a flag included.
	isPasswordName = endsIn("pass password passwd passphrase pw pwd secret")
	// An ordinary name is that of a value which often explains an error, and is seldom a secret.
	isOrdinaryName = endsIn("host user name database db schema region zone home path dir file model version level env python project")
	// A choice is one of a few words.
	isChoiceName = endsIn("mode transport format lang locale tools toolsets")
)

func endsIn(words string) func(name string) bool {
	endings := strings.Fields(words)
	return func(name string) bool {
		name = strings.ToLower(name)
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
}

// ordinaryWords end as a secret's name does.
var ordinaryWords = strings.NewReplacer("bypass", "", "compass", "", "monkey", "", "hotkey", "")

// IsSecretName reports whether a variable, flag or key is named like a credential.
func IsSecretName(name string) bool {
	// The pattern is too slow for every inherited variable of 2,000 servers.
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return false
	}
	return secretName().MatchString(ordinaryWords.Replace(lower)) ||
		lower != name && secretName().MatchString(ordinaryWords.Replace(strings.ToLower(camelHump().ReplaceAllString(name, "${1}_${2}"))))
}

// InVariable reports whether a variable that is filled into a launch could hold a secret. Folders, hosts and base URLs are
// spared, or no endpoint built from a variable could be shown; the secret parts of a URL are masked wherever it comes from.
func InVariable(name, value string) bool {
	const shortest = 8
	if IsSecretName(name) {
		return strings.TrimSpace(value) != ""
	}
	isPlace := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://")
	return len(value) >= shortest && !isPlace && !isFilePath(value) && !placeName().MatchString(name)
}

var placeName = pattern(`(?i)(?:^|_)(?:host|hostname|user|username|region|dir|path)$`)

// IsToken tells a credential from the variable's name in whose place it was pasted.
func IsToken(text string) bool {
	const shortest = 20
	return len(text) >= shortest && (hasTokenPrefix(text) || slices.ContainsFunc(strings.Split(text, "_"), func(run string) bool {
		return len(run) >= shortest && len(strings.FieldsFunc(run, unicode.IsDigit)) > 2
	}))
}

// reference matches a variable that was not filled in. Without braces it needs an underscore, as a password may begin with $.
var reference = pattern(`\$\{[\w:.]*\w(?:-\w+)*\}|\{env:\w+\}|[$%](?:[A-Z][A-Z\d]*_[A-Z\d_]+|TOKEN|PASSWORD|SECRET)\b%?`)

func references(text string) []string {
	if !strings.ContainsAny(text, "$%{") {
		return nil
	}
	return slices.DeleteFunc(reference().FindAllString(text, -1), func(found string) bool { return IsToken(strings.Trim(found, "${}%")) })
}

// isReference is true of ${TOKEN} and of Bearer ${TOKEN}.
func isReference(value string) bool {
	found := references(value)
	return len(found) == 1 && authScheme().ReplaceAllString(value, "") == found[0]
}

var authScheme = pattern(`^(?i:bearer|basic|token) +`)

var (
	switches     = strings.Fields("true false none null yes off")
	settingWords = strings.Fields(`enabled disabled enable disable always never default automatic manual production development staging
		testing verbose silent warning critical normal strict require prefer readonly read-only public private internal external global
		remote memory stdout stderr console streamable streamable-http headless localhost english unlimited latest stable`)
	// remarks are what errors and manuals say after a secret's name.
	remarks = strings.Fields(`yes no nil null undefined expired missing invalid required optional incorrect wrong empty unset unknown
		revoked rejected denied failed redacted hidden must not string str number boolean enabled disabled`)
)

// isSwitch is true of the words that turn a feature on or off, whatever its name.
func isSwitch(value string) bool { return slices.Contains(switches, strings.ToLower(value)) }

func isRemark(word string) bool {
	return slices.Contains(remarks, strings.ToLower(strings.Trim(word, "!?:()[]<>")))
}

// isOrdinary spares short values such as 1, true or debug, which would blot out unrelated words.
func isOrdinary(value string) bool {
	return len(value) < 6 || len(value) < 8 && (allOf(value, unicode.IsLetter) || allOf(value, unicode.IsDigit))
}

func allOf(text string, class func(rune) bool) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !class(r) })
}

var (
	// numberOrHost also matches versions, durations and the ports that docker publishes.
	numberOrHost = pattern(`^(?:v?[\d.,:\[\]-]+(?:[a-zA-Z]{1,2}|/tcp|/udp)?|[a-z\d-]+(?:\.[a-z\d-]+)*(?:\.[a-z]{2,}|:\d{1,5}))$`)
	// plainName matches hosts, versions, regions, models and the like: words, each perhaps with a number, and numbers.
	plainName = pattern(`^(?:(?:\p{Lu}?\p{Ll}+|\p{Lu}+)?\d{0,5}\p{Ll}?(?:[-_.:/@,]+|$))+$`)
	// numberedWord is the shape of a password that a person has thought up.
	numberedWord = pattern(`^\pL{4,}\d+$`)
	// filePath is stricter than isPath, since a key in base64 may begin with a slash.
	filePath = pattern(`^(?:[A-Za-z]:[\\/]|\\\\|(?:~|\.\.?)[\\/]|/(?:[a-z]+|[A-Z][a-z]+)(?:/|$))`)
)

// isSetting is true of a number, a path, a host or a common word.
func isSetting(value string) bool {
	if isFilePath(value) || strings.Contains(value, "://") || isRemark(value) || slices.Contains(settingWords, strings.ToLower(value)) {
		return true
	}
	return numberOrHost().MatchString(value) || strings.Contains(value, "/") && plainName().MatchString(value)
}

func isPath(text string) bool {
	return strings.IndexAny(text, `/~.\`) == 0 || len(text) > 2 && text[1] == ':'
}

func isFilePath(text string) bool { return isPath(text) && filePath().MatchString(text) }

func isRelativePath(text string) bool {
	rest := strings.TrimLeft(text, ".~")
	return rest != text && strings.IndexAny(rest, `/\`) == 0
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
	return longestRun >= 14 && jumbled || digits >= 6 && letters > 0 && !strings.Contains(word, ".") || hasTokenPrefix(word)
}

// looksGenerated is true of what may be a token or a password, whatever it is called.
func looksGenerated(value string) bool {
	const shortest = 8
	if len(value) < shortest || isFilePath(value) || strings.Contains(value, "://") || strings.ContainsAny(value, " \n") {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!#$%^&*")
	return looksLikeToken(strings.ReplaceAll(value, "/", "+")) || mixed && !plainName().MatchString(value)
}

var (
	// jumbled is a run in which digits, letters and signs take turns more often than in neo4j or k8s.
	jumbled = pattern(`\pL\d+\pL+\d+\pL|\d\pL+\d+\pL+\d|\pL\d[!#$%^&*(]\pL|[!#$%^&*]\pL*\p{Lu}\d`)
	// syllable is a word or a number within a name in camel case.
	syllable = pattern(`\p{Lu}?\p{Ll}+|\p{Lu}|\d+`)
	// thoughtUp is Summer2024, or a word with a sign that no package or version has.
	thoughtUp = pattern(`^\p{Lu}\p{Ll}{3,}@?\d{2,}$|^[^/\\(]*[\pL\d](?:[!$%^&*]+(?:[\pL\d][^/\\(]*)?|#[^/\\(.]*)$`)
)

// looksLikePassword is stricter than looksGenerated, for a word that has no name and may as well be a package or a file.
func looksLikePassword(word string) bool {
	const shortest = 8
	if len(word) < shortest || !strings.ContainsFunc(word, unicode.IsLetter) || !strings.ContainsAny(word, "0123456789!#$") {
		return false
	}
	if isFilePath(word) || strings.ContainsAny(word, " \n") || references(word) != nil || isSetting(word) {
		return false
	}
	isRandom := word != strings.ToLower(word) && word != strings.ToUpper(word) && !strings.ContainsAny(word, `-_.:/\`) &&
		2*len(word) <= 5*len(syllable().FindAllStringIndex(word, -1))
	return isRandom || thoughtUp().MatchString(word) || jumbled().MatchString(word) && !plainPath().MatchString(word)
}

var plainPath = pattern(`^@?[a-z_.-]+[/\\]`)
