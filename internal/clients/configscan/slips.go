package configscan

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// launchSlip finds what a shell would have made sense of, and a client does not.
func launchSlip(l spec.Launch) health.Reason {
	tilde := func(key string) health.Reason { return health.Reason{Cause: health.CauseLiteralTilde, Subject: key} }
	switch {
	case holdsArguments(l.Command):
		return health.Reason{Cause: health.CauseArgsInCommand}
	case startsWithTilde(l.Command):
		return tilde("command")
	case startsWithTilde(l.Cwd):
		return tilde("cwd")
	case slices.ContainsFunc(l.Args, startsWithTilde):
		return tilde("args")
	}
	return health.Reason{}
}

// holdsArguments tells "npx -y server" from a path with a space in it.
func holdsArguments(command string) bool {
	program, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
	if rest == "" {
		return false
	}
	if !strings.ContainsAny(program, `/\`) || strings.Contains(command, " -") || strings.Contains(command, " /") {
		return true
	}
	return slices.Contains([]string{".js", ".mjs", ".py"}, filepath.Ext(rest))
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:env:)?([A-Za-z_]\w*)(?::-[^}]*)?\}`)
})

// literalVariable finds a ${NAME} that the client passes on as written.
func literalVariable(l spec.Launch) health.Reason {
	find := func(texts ...string) string {
		for _, text := range texts {
			if !strings.Contains(text, "${") {
				continue
			}
			if match := placeholder().FindStringSubmatch(text); match != nil {
				return match[1]
			}
		}
		return ""
	}
	name := find(l.Command, l.Cwd, l.URL)
	if name == "" {
		name = find(l.Args...)
	}
	for _, values := range []map[string]string{l.Env, l.Headers} {
		if name == "" && len(values) > 0 {
			name = find(slices.Sorted(maps.Values(values))...)
		}
	}
	if name == "" {
		return health.Reason{}
	}
	return health.Reason{Cause: health.CauseLiteralVar, Subject: name}
}
