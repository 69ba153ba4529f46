package roster

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	release "mcptray/internal/sys/build"
)

// sessionVariable matches the variables that differ from one login or terminal to the next, and say nothing of a server.
var sessionVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(_|(OLD)?PWD|SHLVL|COLUMNS|LINES|XAUTHORITY|JOURNAL_STREAM|LOGONSERVER|XDG_(SEAT|VTNR|ACTIVATION)\w*|` +
		`(SSH|GPG|DBUS|TMUX|KONSOLE|KITTY|GNOME_TERMINAL|VSCODE|XPC|GIO|DESKTOP|MEMORY_PRESSURE)(_\w*)?|` +
		`\w*(SESSION|SESSION_?ID|SESSION_MANAGER|SESSION_KEY|SESSIONNAME|INVOCATION_ID|DISPLAY|WINDOWID|PID|MULTISHELL_PATH))=`)
})

// sessionFolder matches the link that fnm makes for each new shell, and puts on its PATH.
var sessionFolder = regexp.MustCompile(`fnm_multishells[/\\][\d_]+`)

// digest is stored, so it must be one from which a secret among the parts cannot be worked out.
func digest(parts ...string) uint64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return binary.BigEndian.Uint64(sum[:])
}

// Definition changes when the user changes what the entries start or reach.
func (s *Server) Definition() uint64 { return digest(serverKey(s.Entries[0])) }

func fingerprint(s *Server) uint64 {
	parts := []string{release.Version(), serverKey(s.Entries[0]), s.Target.Timeout.String()}
	for _, launch := range s.Launches {
		lasting := slices.DeleteFunc(slices.Clone(launch.Environ), sessionVariable().MatchString)
		slices.Sort(lasting)
		parts = append(parts, launch.Dir, sessionFolder.ReplaceAllString(strings.Join(lasting, "\x00"), ""))
		if route := s.RouteOf(launch); route != nil {
			parts = append(parts, fmt.Sprint(*route))
		}
		if launch.Call != nil {
			parts = append(parts, launch.Call.Tool, string(launch.Call.Arguments))
		}
	}
	if s.App.ClientID != "" { // a provider that has turned mcptray away may admit this app
		parts = append(parts, s.App.ClientID)
	}
	for _, e := range s.Entries {
		parts = append(parts, string(e.Client), fmt.Sprint(e.Traits, e.Tools, e.Tools.Only == nil, e.Ignored), e.Name)
	}
	return digest(parts...)
}
