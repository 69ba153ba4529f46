package cmdline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// cmdBuiltins are what cmd.exe runs without looking for a file.
var cmdBuiltins = strings.Fields(`assoc break call cd chdir cls color copy date del dir dpath echo else endlocal erase exit for ftype goto
	if md mkdir mklink move path pause popd prompt pushd rd rem ren rename rmdir set setlocal shift start time title type ver verify vol`)

var (
	batchWord       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:"[^"\n]*"|[^\s"&|()<>])+|[&|(\n]`) })
	batchAssignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)\bset +"?(\w+)=([^"&\r\n]*)`) })
)

// BatchPrograms gives the programs that a text for cmd.exe names at the start of a command. Where that is a variable, as in
// npm's shims, it gives each value that the text sets it to. Names that only cmd.exe could work out are left out.
func BatchPrograms(text string) (programs []string) {
	values := map[string][]string{}
	for _, set := range batchAssignment().FindAllStringSubmatch(text, -1) {
		variable := "%" + strings.ToLower(set[1]) + "%"
		values[variable] = append(values[variable], strings.TrimSpace(set[2]))
	}
	atStart := true
	for _, word := range batchWord().FindAllString(text, -1) {
		name := strings.ReplaceAll(strings.TrimPrefix(word, "@"), `"`, "")
		lower := strings.ToLower(name)
		switch {
		case word == "&", word == "|", word == "(", word == "\n":
			atStart = true
		case atStart && lower != "call" && lower != "":
			atStart = false
			programs = append(append(programs, name), values[lower]...)
			delete(values, lower) // once is enough
		}
	}
	return slices.DeleteFunc(programs, func(name string) bool {
		builtin := slices.Contains(cmdBuiltins, strings.ToLower(strings.TrimRight(name, `.\`)))
		return name == "" || name[0] == ':' || builtin || strings.ContainsAny(name, "%!^")
	})
}
