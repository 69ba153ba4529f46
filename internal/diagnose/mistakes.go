package diagnose

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/sys/pattern"
)

// A failedEntry holds an entry against its failure. Many working entries look odd, so a mistake is named only if it fits what was seen.
type failedEntry struct {
	entry   spec.Entry
	check   Check
	failure health.Reason
	// plain is the remedy that the failure calls for by itself.
	plain health.Remedy
	line  launch.Parsed
}

// mistakeRules are tried in order. Each gives no advice unless the entry has its mistake.
var mistakeRules = []func(failedEntry) health.Remedy{
	byContainerFlags, byContainerVariable, byContainerHost, byWithheldVariable, byBridgeRoute,
	byJoinedArgument, byShellSyntax, byQuotes, byPlaceholder, byWrongCommand,
}

// withMistake puts a mistake in the entry before the remedy for its symptom.
func withMistake(verdict health.Verdict, e spec.Entry, c Check) health.Verdict {
	if c.Failure.IsZero() || c.Failure.Stage == health.StageCall || !verdict.Mistake.IsZero() {
		return verdict
	}
	line := launch.Line{Command: e.Command, Args: e.Args}.Parse()
	q := failedEntry{entry: e, check: c, failure: verdict.Reason, plain: verdict.Remedy, line: line}
	if at := slices.IndexFunc(e.Ignored, q.isExplainedBy); at >= 0 {
		verdict.Mistake, verdict.Remedy = e.Ignored[at], health.Remedy{}
		return verdict
	}
	for _, rule := range mistakeRules {
		if remedy := rule(q); remedy.Advice != "" {
			verdict.Remedy = remedy
			break
		}
	}
	return verdict
}

// fits reports whether the failure has no remedy of its own, or one of these.
func (q failedEntry) fits(symptoms ...[]health.Advice) bool {
	if q.plain.Advice != "" {
		return slices.Contains(slices.Concat(symptoms...), q.plain.Advice)
	}
	if q.check.Target.Transport == health.Stdio {
		return true
	}
	return q.failure.Cause == health.CauseUnauthorized || q.failure.Number("status") == http.StatusForbidden
}

// The symptoms, by the advice that they get by themselves.
var (
	lacksSetting = []health.Advice{health.AdviceSetVariable, health.AdviceVariableUnseen, health.AdviceSetSetting, health.AdviceGiveKey}
	badKey       = []health.Advice{health.AdviceRenewKey, health.AdviceRenewToken, health.AdviceAddBearer, health.AdviceCheckRights}
	badArguments = []health.Advice{health.AdviceCheckArguments, health.AdviceNotAServer, health.AdviceImageReference}
	lacksFile    = []health.Advice{health.AdviceCheckScript, health.AdviceCheckFolders, health.AdviceCheckDirectory, health.AdviceCheckMount}
	wrongFolder  = []health.Advice{health.AdviceUVDirectory, health.AdviceInstallModule, health.AdviceWritableFolder}
)

func (q failedEntry) isExplainedBy(ignored health.Reason) bool {
	started := q.failure.Cause != health.CauseNotFound && q.failure.Cause != health.CauseCannotStart
	switch {
	case ignored.Cause == health.CauseSwitchIgnored:
		return false
	case ignored.Cause == health.CauseCwdIgnored, ignored.Arg("wanted") == "cwd":
		return q.check.MissingPath != "" && q.fits(lacksFile, wrongFolder) || q.plain.Advice != "" && q.fits(wrongFolder)
	case ignored.Arg("wanted") == "args", ignored.Arg("wanted") == "command", ignored.Cause == health.CauseWantList:
		return started && q.fits(badArguments)
	}
	return started && q.fits(lacksSetting, badKey)
}

// ignoredNotes are the ignored keys that the verdict does not name already.
func ignoredNotes(e spec.Entry, verdict health.Verdict) []health.Reason {
	return slices.DeleteFunc(slices.Clone(e.Ignored), func(ignored health.Reason) bool { return ignored == verdict.Mistake })
}

// withFolderAdvice does not tell the user to set cwd in a client that ignores it.
func withFolderAdvice(verdict health.Verdict, e spec.Entry) health.Verdict {
	if verdict.Reason.Cause == health.CauseRelativePath && e.Traits.IgnoresCwd {
		verdict.Remedy = health.AdviceFullPath.With(e.Client.Title(), verdict.Reason.Arg("path"))
	}
	return verdict
}

var joinedArgument = pattern.New(`^(--?[A-Za-z][\w-]*) +\S`)

func byJoinedArgument(q failedEntry) health.Remedy {
	if q.runsShell() || !q.fits(badArguments) {
		return health.Remedy{}
	}
	for _, arg := range q.entry.Args {
		match := joinedArgument().FindStringSubmatch(arg)
		if match != nil && (q.plain.Advice != "" || strings.Contains(q.check.Stderr, strings.TrimSpace(arg[len(match[1]):]))) {
			return health.AdviceSplitArgument.With(match[1])
		}
	}
	return health.Remedy{}
}

// runsShell errs toward yes: wsl hands its words to a shell.
func (q failedEntry) runsShell() bool {
	return q.entry.Transport != health.Stdio || q.line.HasInlineScript || q.line.Runs(launch.WSL) != ""
}

var (
	shellCommand  = pattern.New(`^(cd|source|export)$|^([A-Z][A-Z0-9_]*=)`)
	shellOperator = pattern.New(`^(&&|\|\|?|;|2?>>?|2>&1)$|^(2>)/|(\$\()\w|` +
		`(?:^|[=:])(\$(?:HOME|PWD|USER)\b|%[A-Z]{4,}%)|^(\$)[A-Z][A-Z_]{3,}$`)
)

func byShellSyntax(q failedEntry) health.Remedy {
	if q.runsShell() || !q.fits(badArguments, lacksFile, badKey) {
		return health.Remedy{}
	}
	match := shellCommand().FindStringSubmatch(q.entry.Command)
	for _, text := range slices.Concat(q.entry.Args, []string{q.entry.Command}) {
		if match == nil {
			match = shellOperator().FindStringSubmatch(text)
		}
	}
	if match == nil {
		return health.Remedy{}
	}
	return health.AdviceNoShell.With(strings.Join(match[1:], ""))
}

var (
	webAddress    = pattern.New(`(?i)^https?://`)
	transportName = pattern.New(`(?i)^(https?|sse|streamable-?http|remote|url|-t|--transport|--url)$`)
	npmPackage    = pattern.New(`^@[\w.-]+/[\w.-]+(@\S+)?$|^[\w.-]+@(latest|[\d.]+)$`)
	usualProgram  = pattern.New(`(^|[\\/])(npx|node|bunx?|deno|pnpm|uvx?|pipx|python[\d.]*|docker|podman|java|dotnet)(\.exe|\.cmd)?$`)
)

// byWrongCommand is for a command that was never meant to be a program, mostly after words in the wrong order to a client's mcp add.
func byWrongCommand(q failedEntry) health.Remedy {
	command, args := q.entry.Command, q.entry.Args
	if q.failure.Cause != health.CauseNotFound && q.failure.Cause != health.CauseCannotStart || q.plain.Advice != "" {
		return health.Remedy{}
	}
	at := slices.IndexFunc(args, usualProgram.In)
	switch {
	case webAddress.In(command), at < 0 && transportName.In(command) && slices.ContainsFunc(args, webAddress.In):
		return health.Remedy{Advice: health.AdviceURLAsCommand}
	case at >= 0 && strings.HasPrefix(command, "-"), at == 1 && args[0] == "--", at == 0 && !strings.ContainsAny(command, `/\`):
		return health.AdviceCommandInArgs.With(args[at])
	case npmPackage.In(command):
		return health.Remedy{Advice: health.AdvicePackageAsCommand}
	}
	return health.Remedy{}
}

var quoted = pattern.New(`^("[^"]+"|'[^']+')$`)

func byQuotes(q failedEntry) health.Remedy {
	key := q.keyWith(quoted)
	if key == "" || q.runsShell() && key == "args" || !q.fits(lacksFile, badKey) {
		return health.Remedy{}
	}
	return health.AdviceDropQuotes.With(key)
}

var placeholder = pattern.New(`(?i)(^|[ =:/])(<[a-z][\w -]*>|your[_-][\w-]*(key|token|secret|password|here|id|pat)\b|` +
	`[\w-]*[_-]goes[_-]here|(key|token)[_-]here|replace[_-]?(me|with)|changeme$)|` +
	`[/\\](absolute[/\\])?path[/\\]to[/\\]|^/Users/(username|yourname)/`)

func byPlaceholder(q failedEntry) health.Remedy {
	key := q.keyWith(placeholder)
	if key == "" || !q.fits(lacksFile, badKey) || q.failure.Cause == health.CauseNotFound && key != "command" {
		return health.Remedy{}
	}
	return health.AdviceFillPlaceholder.With(key)
}

// keyWith names the first part of the entry that matches, and never quotes its value.
func (q failedEntry) keyWith(p pattern.Lazy) string {
	e := q.entry
	switch {
	case p.In(e.Command):
		return "command"
	case p.In(e.URL):
		return "url"
	case slices.ContainsFunc(e.Args, p.In):
		return "args"
	}
	for _, values := range []map[string]string{e.Env, e.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if p.In(values[name]) {
				return name
			}
		}
	}
	return ""
}
