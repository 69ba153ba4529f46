package secret

import (
	"slices"
	"strings"
	"unicode"
)

// A named is a value that follows a secret's name in a text: name=value, "name": "value", or just name value.
type named struct {
	name, value string
	start       int  // of the value
	sign        byte // '=', ':' or ' '
	quoted      bool
	scheme      string // before the value, as in Authorization: Bearer value
	inSentence  bool   // more words follow
	crowded     bool   // the text is too full of names to judge each value
}

var (
	afterName = pattern(`^\\?["']?(?:\s*(=>?|:)\s*|(?: is| was| provided| given)?:? +)`)
	// bareEnd is where a value without quotes ends. An & or a comma is a part of it, unless another pair follows.
	bareEnd = pattern(`[.,;)\]}\\]*(?:\s|$|["'](?:\W|$))|[&;,][\w.-]+[=:]`)
	// pairEnd is the same for a connection string, whose passwords may hold spaces.
	pairEnd = pattern(`;(?:\s*[\w .]+=|\s|$|\\?["'])|\\?["'](?:\W|$)|: | \(|\s*(?:\n|$)`)
	// A connection string is known by the pair before the password, or the one after it.
	pairBefore = pattern(`(?:=[^;\n]*;\s*|;)$`)
	pairAfter  = pattern(`^\s*=[^\n=]*;\s*[\w ]+=`)
	// wholePair is a password that the next pair ends, whatever it holds.
	wholePair = pattern(`^(?i:;(?:password|pwd)=([^\s=][^\n=]*);\s*[\w ]+=|[?&](?:password|pwd)=([^\s=][^\n=]*)&\w+=)`)
	// tokenName leaves out a bare "key", which is mostly that of a map.
	tokenName = pattern(`(?i)(?:token|(?:api|access|secret|private|account|license)[_-]?key)$`)
)

// eachNamed offers take every value after a secret's name, but for those inside one that it has taken.
func eachNamed(text, lower string, take func(named) bool) {
	var stems []int
	for _, stem := range secretStems {
		each(lower, stem, func(at int) { stems = append(stems, at) })
	}
	slices.Sort(stems)
	done, budget := 0, 2*len(text) // names within the values of others would take quadratic time
	for _, start := range stems {
		if start < done {
			continue
		}
		for start > done && isWordByte(text[start-1]) {
			start--
		}
		done = wordEnd(text, start)
		n, found := readNamed(text, start, done)
		budget -= len(n.value)
		if n.crowded = budget < 0; found && take(n) {
			firstWord, _, _ := strings.Cut(n.value, " ") // the rest may be another name
			done = n.start + len(firstWord)
		}
	}
}

func readNamed(text string, start, end int) (n named, found bool) {
	const longestValue, nearby = 4096, 80
	n.name, n.sign = text[start:end], ' '
	if end == len(text) || !strings.ContainsAny(text[end:end+1], "=:> \t\"'\\") || isProse(n.name, text[end:]) || !IsSecretName(n.name) {
		return n, false
	}
	if value, _, closed := strings.Cut(text[end+1:min(len(text), end+nearby)], "</"+n.name); closed && text[end] == '>' {
		return named{name: n.name, value: value, start: end + 1, sign: '=', quoted: true}, value != ""
	}
	gap := afterName().FindStringSubmatch(text[end:min(len(text), end+nearby)])
	if gap == nil {
		return n, false
	} else if gap[1] != "" {
		n.sign = gap[1][0]
	}
	n.start = end + len(gap[0])
	rest := text[n.start:min(len(text), n.start+longestValue)]
	inConnection := n.sign == '=' && (strings.EqualFold(n.name, "password") || strings.EqualFold(n.name, "pwd")) &&
		(pairBefore().MatchString(text[max(0, start-nearby):start]) || pairAfter().MatchString(text[end:min(len(text), end+nearby)]))
	opening, length := quotedValue(rest, inConnection)
	if n.quoted = length >= 0; n.quoted {
		rest = rest[:opening+length]
	}
	n.scheme = authScheme().FindString(rest[opening:])
	n.start += opening + len(n.scheme)
	n.value = rest[opening+len(n.scheme):]
	around := text[max(0, start-1):min(len(text), end+nearby)]
	if whole := wholePair().FindStringSubmatch(around); whole != nil && opening+len(n.scheme) == 0 {
		n.value = whole[1] + whole[2]
	} else if !n.quoted {
		ending := bareEnd
		if inConnection {
			ending = pairEnd
		}
		at := ending().FindStringIndex(n.value)
		n.inSentence = n.value[at[0]:at[1]] == " " && at[1] < len(n.value) && unicode.IsLetter(rune(n.value[at[1]]))
		if strings.HasPrefix(n.value[at[0]:], "}") && strings.Contains(n.value[:at[0]], "{") {
			at[0]++
		}
		n.value = n.value[:at[0]]
	}
	return n, n.value != ""
}

// isProse is the quick test that spares most descriptions the patterns: a name that is no password's, and then plain words.
func isProse(name, rest string) bool {
	const longestWord = 12
	rest, spaced := strings.CutPrefix(strings.TrimPrefix(rest, ":"), " ")
	length := wordEnd(rest[:min(len(rest), longestWord)], 0)
	word := strings.TrimSuffix(rest[:length], ".")
	if !spaced || word == "" || length == longestWord || !allOf(word, unicode.IsLower) || !strings.HasPrefix(rest[length:], " ") {
		return false
	}
	leadsOn := slices.Contains([]string{"is", "was", "provided", "given", "bearer", "basic", "token"}, word)
	return !leadsOn && !isPasswordName(name) && name != strings.ToUpper(name)
}

// quotedValue gives the width of the quote that opens a text, and the length of what it holds: -1 if it is not closed.
func quotedValue(text string, inConnection bool) (opening, length int) {
	for _, quote := range []string{`"`, `'`, `\"`, "`", "{"} {
		if !strings.HasPrefix(text, quote) || quote == "{" && !inConnection {
			continue
		}
		closing := strings.Replace(quote, "{", "}", 1)
		for at := len(quote); at < len(text); at++ {
			if strings.HasPrefix(text[at:], closing+closing) || strings.HasPrefix(text[at:], `\`+closing) {
				at++ // an escaped quote
			} else if strings.HasPrefix(text[at:], closing) {
				return len(quote), at - len(quote)
			}
		}
		return len(quote), -1
	}
	return 0, -1
}

// looksSecret judges a value in free text. It spares what is said about a secret, as in "token: expired".
func (n named) looksSecret() bool {
	if n.crowded {
		return true
	}
	value := n.value
	isName := strings.Contains(value, "_") && IsSecretName(value) && wordsOnly().MatchString(value)
	isPlaceholder := value[0] == '<' && strings.HasSuffix(value, ">") || strings.Trim(value, "*.…[]{}") == "" || isReference(value)
	isSaid := isRemark(value) || n.sign != '=' && slices.ContainsFunc(strings.Fields(value), isRemark)
	if isName || isPlaceholder || isSaid || isSwitch(value) || isFilePath(value) {
		return false
	}
	if n.sign == ' ' && (!n.quoted || !strings.EqualFold(n.name, "password")) {
		return looksLikeToken(value) || looksLikePassword(value)
	}
	switch isWord := allOf(value, unicode.IsLetter); {
	case looksGenerated(value) || looksLikePassword(value):
		return true
	case n.scheme != "":
		return !isWord || !n.inSentence && !IsSecretName(value)
	case isPasswordName(n.name):
		return n.sign == '=' || !isWord || !n.inSentence || variableName().MatchString(n.name)
	}
	isAssigned := n.sign == '=' || variableName().MatchString(n.name) || numberedWord().MatchString(value)
	return isAssigned && !isOrdinary(value) && tokenName().MatchString(n.name) && !isSetting(value)
}
