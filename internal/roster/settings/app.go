package settings

import (
	"errors"
	"regexp"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// AppFor gives the OAuth app that the settings name for an entry, with the variable in its secret filled in.
// A project's entry gets one only by its id: a stranger could call a server of theirs by any name, and be sent the secret.
func (s Settings) AppFor(e spec.Entry) spec.App {
	if len(s.Servers) == 0 {
		return spec.App{}
	}
	app := s.Servers[e.ID()].App
	if e.Scope != spec.Project {
		app = app.Over(s.Servers[e.Name].App)
	}
	if app.ClientSecret == "" {
		return app
	}
	filled, _, err := Expand(app.ClientSecret)
	app.ClientSecret = strings.TrimSpace(filled)
	if unset, ok := errors.AsType[health.Reason](err); ok {
		app.ClientSecret, app.UnsetSecret = "", unset.Arg("variable")
	}
	return app
}

func asWritten(text string) (string, error) { return text, nil }

// parseSecret refuses a variable in a shell's spelling, which would be sent as if it were the secret.
func parseSecret(text string) (string, error) {
	if regexp.MustCompile(`^(\$[A-Z_][A-Z0-9_]*|%\w+%|\$\{env:\w+\})$`).MatchString(text) {
		return "", errBadValue
	}
	return text, nil
}

// callbackURL yields to callbackPort, whichever comes first in the file.
func (r *reader) callbackURL(into *spec.Callback) field {
	return func(key string, node *document.Node) {
		port := into.Port
		scalar(r, into, spec.ParseCallback, "http://localhost:3118/callback")(key, node)
		if port != 0 {
			into.Port = port
		}
	}
}

// scopes takes a list, or one string with spaces as providers print it.
func (r *reader) scopes(into *[]string) field {
	return func(key string, node *document.Node) {
		var written []string
		list(r, &written, asWritten, "[read, write]")(key, node)
		*into = strings.Fields(strings.Join(written, " "))
	}
}

// withoutSecret cuts an unknown key short: {clientSecret:abc}, with no space, is one key with the secret in it.
func withoutSecret(key string) string {
	return regexp.MustCompile(`(?i)(\.client_?secret\W).*`).ReplaceAllString(key, "${1}…")
}
