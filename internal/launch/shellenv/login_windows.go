package shellenv

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// A Login follows the variables that Windows keeps for the user. Explorer takes up a change, and so does each client that is
// started after it, but a program that already runs has to ask.
type Login struct {
	known  variables // as Windows last gave them
	chosen string    // our PATH before the first Follow
	system []string  // the folders of it that came from Windows
}

// Follow gives this process what has changed since the last call. A value that whoever started us has set differently stays.
func (l *Login) Follow() error {
	fresh, err := loginVariables()
	if err != nil {
		return err
	}
	before := l.known
	l.known = maps.Clone(fresh)
	if before == nil {
		l.chosen = os.Getenv("PATH")
		for _, folder := range filepath.SplitList(fresh["PATH"]) {
			l.system = append(l.system, filepath.Clean(folder))
		}
		return nil
	}
	overridden := func(name, _ string) bool {
		ours, set := os.LookupEnv(name)
		return set && ours != before[name]
	}
	maps.DeleteFunc(fresh, overridden)
	maps.DeleteFunc(before, overridden)
	fresh["PATH"] = mergePaths(l.chosen, l.known["PATH"], l.system)
	return replace(before, fresh)
}

// loginVariables spells PATH as the other systems do. The other names keep their case, which a server's runtime may heed.
func loginVariables() (variables, error) {
	var token windows.Token
	const access = windows.TOKEN_QUERY | windows.TOKEN_DUPLICATE | windows.TOKEN_IMPERSONATE
	if err := windows.OpenProcessToken(windows.CurrentProcess(), access, &token); err != nil {
		return nil, err
	}
	defer func() { _ = token.Close() }()
	pairs, err := token.Environ(false)
	found := variables{}
	for name, value := range parse(pairs) {
		if strings.EqualFold(name, "PATH") {
			name = "PATH"
		}
		found[name] = value
	}
	return found, err
}
