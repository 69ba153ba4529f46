package diagnose

import (
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

// byContainerFlags knows that a server in a container needs its input, no terminal, and docker in the foreground.
func byContainerFlags(q failedEntry) health.Remedy {
	container, found := q.line.Container()
	if !found || !q.fits(badArguments) || q.failure.Cause == health.CauseNotFound {
		return health.Remedy{}
	}
	late := slices.IndexFunc(container.Args, func(arg string) bool {
		return slices.Contains([]string{"-e", "--env", "--env-file", "--rm", "-i", "-it", "-v", "--volume", "--mount", "--network"}, arg)
	})
	switch {
	case container.Detached:
		return health.Remedy{Advice: health.AdviceDropDetach}
	case container.Terminal:
		return health.AdviceDropTerminal.With(container.TerminalFlag)
	case late >= 0 && (late == 0 && q.plain.Advice != "" || namesFlag(q.check.Stderr, container.Args[late])):
		return health.AdviceOptionsFirst.With(container.Args[late])
	case !container.Interactive && !container.Expands && q.plain.Advice != health.AdviceImageReference:
		return health.Remedy{Advice: health.AdviceKeepInput}
	}
	return health.Remedy{}
}

func namesFlag(output, flag string) bool {
	return slices.Contains(strings.FieldsFunc(output, func(r rune) bool { return strings.ContainsRune(" \n\r\"':", r) }), flag)
}

func byContainerVariable(q failedEntry) health.Remedy {
	container, found := q.line.Container()
	if !found {
		return health.Remedy{}
	}
	names := q.wanted()
	if q.plain.Advice != health.AdviceSetVariable && q.plain.Advice != health.AdviceVariableUnseen {
		// With no clear request, only what the user has meant to give is worth naming.
		names = slices.DeleteFunc(names, func(name string) bool { return q.entry.Env[name] == "" })
	}
	if q.plain.Advice == health.AdviceGiveKey {
		names = append(names, slices.DeleteFunc(slices.Sorted(maps.Keys(q.entry.Env)), engineVariable.In)...)
	}
	for _, name := range names {
		isLate := func(arg string) bool { return arg == name || strings.HasPrefix(arg, name+"=") }
		switch {
		case container.Passes(name):
		case slices.Contains(container.Args, "-e") && slices.ContainsFunc(container.Args, isLate):
			return health.AdviceOptionsFirst.With("-e")
		default:
			return health.AdvicePassToContainer.With(name)
		}
	}
	return health.Remedy{}
}

var (
	engineVariable = pattern.New(`^(DOCKER_|CONTAINER_|XDG_|PATH$|HOME$)`)
	ownMachine     = pattern.New(`^"?(localhost|127\.0\.0\.1|\[?::1)`)
)

func byContainerHost(q failedEntry) health.Remedy {
	container, found := q.line.Container()
	if found && !container.HostNetwork && q.plain.Advice == health.AdviceStartBackend && ownMachine.In(q.plain.Arg("address")) {
		return health.AdviceContainerHost.With(q.plain.Arg("address"))
	}
	return health.Remedy{}
}
