package output

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/build"
)

// Pasteable is a server's story for a public bug report, in English. A snapshot holds no
// secrets; this also leaves out who and where the user is: the home folder, e-mail
// addresses and other machines.
func Pasteable(server health.Server, home string) string {
	var text strings.Builder
	add := func(name, value string) {
		if value != "" {
			text.WriteString(name + ": " + value + "\n")
		}
	}
	detail, hint := i18n.English.Explain(server.Outcome)
	add("server", server.Label)
	add("state", fmt.Sprintf("%s (%s)", server.State, server.Reason.Cause))
	add("detail", detail)
	add("hint", hint)
	add("fix", server.Remedy.Fix)
	add("stage", string(server.Reason.Stage))
	add(string(server.Transport), server.Endpoint)
	add("clients", i18n.Clients(server.Clients()))
	add("implementation", strings.TrimSpace(server.ServerName+" "+server.ServerVersion))
	add("protocol", server.Protocol)
	if server.ExitCode != nil {
		add("exit code", strconv.Itoa(*server.ExitCode))
	}
	if server.Stderr != "" {
		text.WriteString("stderr:\n    " + strings.ReplaceAll(server.Stderr, "\n", "\n    ") + "\n")
	}
	return anonymous(text.String(), home) + fmt.Sprintf("checked by: mcptray %s on %s/%s", build.Version(), runtime.GOOS, runtime.GOARCH)
}
