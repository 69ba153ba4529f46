package proc

import (
	"errors"
	"regexp"
	"strings"
)

// percentVariable holds "%". cmd.exe has no escape for that sign on a command line,
// but it does not expand what an expansion gave.
const percentVariable = "MCPTRAY_PERCENT"

var (
	plainArgument     = regexp.MustCompile(`^[\w@./:\\+-]+$`)
	slashesNearQuote  = regexp.MustCompile(`(\\+)("|$)`)
	errLineBreakInArg = errors.New("an argument with a line break cannot be passed to a .cmd file")
)

// batchCommandLine runs a .cmd shim such as npx so that no argument becomes a command.
// Inside quotes cmd.exe acts only on % and on the quote itself; a doubled quote keeps
// it "inside", also when the shim passes %* on.
func batchCommandLine(path string, args []string) (string, error) {
	words := make([]string, 0, len(args)+1)
	for i, arg := range append([]string{path}, args...) {
		if strings.ContainsAny(arg, "\r\n") {
			return "", errLineBreakInArg
		}
		if i == 0 || !plainArgument.MatchString(arg) {
			arg = slashesNearQuote.ReplaceAllString(arg, "$1$1$2")
			arg = `"` + strings.NewReplacer(`"`, `""`, "%", "%"+percentVariable+"%").Replace(arg) + `"`
		}
		words = append(words, arg)
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
