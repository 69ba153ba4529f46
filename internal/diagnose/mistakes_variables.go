package diagnose

import (
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/environ"
	"mcptray/internal/sys/pattern"
)

var variableName = pattern.New(`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`)

// wanted lists the variables that the server asks for, or failing that, the ones that its last words name.
func (q failedEntry) wanted() []string {
	switch {
	case q.plain.Advice == health.AdviceSetVariable, q.plain.Advice == health.AdviceVariableUnseen:
		return []string{q.plain.Arg("variable")}
	case q.fits(lacksSetting):
		return variableName().FindAllString(q.failure.Quote, -1)
	}
	return nil
}

func byWithheldVariable(q failedEntry) health.Remedy {
	for _, name := range q.wanted() {
		if q.isWithheld(name) {
			return q.passOn(name)
		}
	}
	return health.Remedy{}
}

func (q failedEntry) isWithheld(name string) bool {
	_, written := q.entry.Env[name]
	return !written && environ.Get(q.entry.ClientEnv, name) != "" && environ.Get(q.entry.Inherited, name) == ""
}

func (q failedEntry) passOn(name string) health.Remedy {
	client := q.entry.Declared()
	switch {
	case client.ForwardsVariables:
		return health.AdviceForwardVariable.With(name)
	case client.VariableSyntax != "":
		return health.AdviceReferToVariable.With(name, strings.Replace(client.VariableSyntax, "NAME", name, 1))
	}
	return health.AdviceWriteVariable.With(name, q.entry.Client.Title())
}

// byBridgeRoute is for a bridge that lacks the proxy or the authority that its user has.
func byBridgeRoute(q failedEntry) health.Remedy {
	const authorities = "NODE_EXTRA_CA_CERTS"
	route := q.check.Target.Route
	if q.entry.Transport != health.Stdio || route == nil || q.plain.Advice != "" {
		return health.Remedy{}
	}
	hasProxy := slices.ContainsFunc([]string{"HTTPS_PROXY", "https_proxy"}, func(name string) bool {
		return q.entry.Env[name] != "" || environ.Get(q.entry.ClientEnv, name) != ""
	})
	switch {
	case q.failure.Cause == health.CauseTLS && q.isWithheld(authorities):
		return q.passOn(authorities)
	case hasProxy && route.Proxy.HTTPS == "" && (q.failure.Cause == health.CauseDNS || q.failure.Cause == health.CauseNetwork):
		return health.Remedy{Advice: health.AdviceBridgeEnableProxy}
	}
	return health.Remedy{}
}
