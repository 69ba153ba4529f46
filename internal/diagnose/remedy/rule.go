package remedy

import (
	"maps"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

var re = pattern.New

// A rule knows one failure by what a program says of it. The named groups in line and with become the advice's arguments.
type rule struct {
	source string       // where the wording was seen: a program that was run, or a public report
	line   pattern.Lazy // the telling line
	unless pattern.Lazy // optional: what that line must not say
	with   pattern.Lazy // optional: what the output must say as well, anywhere
	advice health.Advice
	fix    fix // optional
	// args is optional too, for arguments that the patterns do not capture.
	args map[string]string
}

// apply gives the remedy, if the rule knows the line.
func (r rule) apply(line, output string) (health.Remedy, bool) {
	args := map[string]string{}
	maps.Copy(args, r.args)
	if !capture(r.line, line, args) || r.unless != nil && r.unless.In(line) || r.with != nil && !capture(r.with, output, args) {
		return health.Remedy{}, false
	}
	return r.advice.Named(args), true
}

// capture fills in the arguments that are still empty, and reports whether the pattern matched.
func capture(p pattern.Lazy, text string, args map[string]string) bool {
	groups := p().FindStringSubmatch(text)
	for i, group := range groups {
		if name := p().SubexpNames()[i]; name != "" && args[name] == "" {
			args[name] = strings.Clone(group)
		}
	}
	return groups != nil
}

// firstRemedy tries the rules in order, so a narrow rule goes before a wide one.
func firstRemedy(rules []rule, line, output string, target check.Target) (health.Remedy, bool) {
	for _, r := range rules {
		if remedy, known := r.apply(line, output); known {
			if r.fix != nil {
				remedy.Fix = r.fix(firstArg(remedy), target)
			}
			return remedy, true
		}
	}
	return health.Remedy{}, false
}

func firstArg(remedy health.Remedy) string {
	for _, value := range remedy.Args() {
		return value
	}
	return ""
}
