package cmdline

import "strings"

// A Word is one of those that Split gives, and the bytes of the line that spell it.
type Word struct {
	Text       string
	Start, End int
}

// Words is Split with places.
func Words(line string) []Word {
	texts := Split(line)
	words := make([]Word, len(texts))
	for i, place := range shellWord.FindAllStringIndex(line, -1) {
		words[i] = Word{texts[i], place[0], place[1]}
	}
	return words
}

// Interpreter gives the program that a script's #! line names, looking through env, and its arguments.
func Interpreter(script string) (program string, args []string) {
	line, _, _ := strings.Cut(script, "\n")
	line, found := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !found || len(words) == 0 {
		return "", nil
	}
	if Program(words[0]) == "env" && len(words) > 1 {
		words = words[1:]
	}
	if words[0] == "-S" && len(words) > 1 {
		words = words[1:]
	}
	return words[0], words[1:]
}
