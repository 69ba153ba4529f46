package read

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// The names that one thing has among all clients, and in people's guesses, in lower case.
var (
	commandKeys = []string{"command", "cmd"}
	argsKeys    = []string{"args", "arguments"}
	envKeys     = []string{"env", "environment", "envs", "environmentvariables"}
	cwdKeys     = []string{"cwd", "workingdirectory", "working_directory", "workingdir", "workdir"}
	urlKeys     = []string{"url", "serverurl", "httpurl", "uri", "baseurl", "server_url", "endpoint"}
	headerKeys  = []string{"headers", "http_headers", "header", "httpheaders"}
	tokenKeys   = []string{
		"authorization", "token", "apikey", "api_key", "bearertoken", "bearer_token", "accesstoken", "access_token", "authtoken", "auth_token",
	}
)

// noteIgnoredKeys finds the keys that were meant to do something, and that this client passes over in silence.
func (d *Draft) noteIgnoredKeys() {
	if d.Client == health.UnknownClient {
		return
	}
	s := d.Dialect
	switch {
	case d.Reason.Cause == health.CauseNoCommand:
		d.Mistake = d.misspelledLaunch()
	case d.Transport != health.Stdio:
		d.NoteIgnored(d.otherName(headerKeys, d.key(s.Headers, "headers")))
		d.IgnoredCredentials = d.ignoredCredentials(d.key(s.Headers, "headers"))
	default:
		d.NoteIgnored(d.otherName(envKeys, d.key(s.Env, "env")))
		d.NoteIgnored(d.ignoredArguments())
		d.NoteIgnored(d.ignoredFolder())
	}
	if s.IgnoresSwitches && d.Node.Get("disabled").IsTrue() && s.OffSwitch&DisabledTrue == 0 {
		d.NoteIgnored(health.CauseSwitchIgnored.With("disabled", d.Client.Title()))
	}
	if s.IgnoresSwitches && d.Node.Get("enabled").IsFalse() && s.OffSwitch&EnabledFalse == 0 {
		d.NoteIgnored(health.CauseSwitchIgnored.With("enabled", d.Client.Title()))
	}
}

// NoteIgnored records a key that does nothing, unless the reason is zero.
func (d *Draft) NoteIgnored(reason health.Reason) {
	if !reason.IsZero() {
		d.Ignored = append(d.Ignored, reason)
	}
}

// ignoredCredentials finds a token, or headers with one, in an entry for which the client sends none.
func (d *Draft) ignoredCredentials(own string) health.Reason {
	for _, field := range d.Node.Fields() {
		key := strings.ToLower(field.Key)
		holds := slices.Contains(tokenKeys, key) && field.Value.Scalar() != ""
		if slices.Contains(headerKeys, key) && field.Key != own {
			holds = slices.ContainsFunc(field.Value.Fields(), func(header document.Field) bool {
				return secret.SendsCredentials("", map[string]string{header.Key: header.Value.Scalar()})
			})
		}
		if holds && !secret.SendsCredentials(d.URL, d.Headers) {
			return health.CauseKeyIgnored.With(field.Key, own)
		}
	}
	return health.Reason{}
}

// otherName finds one of the names with something in it, where the client's own has nothing.
func (d *Draft) otherName(names []string, own string) health.Reason {
	if holdsSomething(d.Node.Get(own)) {
		return health.Reason{}
	}
	for _, field := range d.Node.Fields() {
		if slices.Contains(names, strings.ToLower(field.Key)) && holdsSomething(field.Value) {
			return health.CauseKeyIgnored.With(field.Key, own)
		}
	}
	return health.Reason{}
}

func holdsSomething(n *document.Node) bool {
	return n.Scalar() != "" || len(n.Fields()) > 0 || len(n.Items()) > 0
}

func (d *Draft) misspelledLaunch() health.Reason {
	if HoldsServers(d.Node) && slices.Contains(topKeys, d.Name) {
		return health.CauseNestedServers.With(d.Name)
	}
	if reason := d.otherName(commandKeys, d.key(d.Dialect.Command, "command")); !reason.IsZero() {
		return reason
	}
	if d.Dialect.BareURL == NotLoaded {
		return health.Reason{}
	}
	return d.otherName(urlKeys, d.urlKey())
}

func (d *Draft) ignoredArguments() health.Reason {
	if d.Dialect.CommandList != ListRequired {
		return d.otherName(argsKeys, "args")
	}
	if holdsSomething(d.Node.Get("args")) {
		return health.CauseKeyIgnored.With("args", "command")
	}
	return health.Reason{}
}

func (d *Draft) ignoredFolder() health.Reason {
	if !d.Dialect.IgnoresCwd {
		return d.otherName(cwdKeys, "cwd")
	}
	d.Traits.IgnoresCwd = true
	folder := d.Node.Get("cwd").Scalar()
	if folder == "" || folder == "." || folder == d.Folder {
		return health.Reason{}
	}
	return health.CauseCwdIgnored.With(d.Client.Title(), folder)
}

// shellSyntaxMistake finds what a shell would have made sense of, and a client does not.
func shellSyntaxMistake(l spec.Launch) health.Reason {
	tilde := func(key string) health.Reason { return health.CauseLiteralTilde.With(key) }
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
	env, headers := slices.Sorted(maps.Values(l.Env)), slices.Sorted(maps.Values(l.Headers))
	for _, text := range slices.Concat([]string{l.Command, l.Cwd, l.URL}, l.Args, env, headers) {
		if strings.Contains(text, "${") && placeholder().MatchString(text) {
			return health.CauseLiteralVar.With(placeholder().FindStringSubmatch(text)[1])
		}
	}
	return health.Reason{}
}

// NotAName is the fault of a key that takes a variable's name and holds something else, which is never shown.
// It is zero for a name. The other key is the one that takes values.
func (d *Draft) NotAName(written, key, other string) health.Reason {
	if written == "" || IsName(written) && !secret.IsToken(written) {
		return health.Reason{}
	}
	bare := strings.Trim(strings.TrimPrefix(written, "${env:"), "${}%")
	if IsName(bare) && ShowableName(bare) == bare {
		return health.CauseMarkedName.With(key, bare)
	}
	d.Secrets = append(d.Secrets, written)
	return health.CauseValueForName.With(key, other)
}
