package roster

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/roster/settings"
	"mcptray/internal/sys/network"
	"mcptray/internal/sys/secret"
)

// A Plan says how a server is checked.
type Plan struct {
	// Target is what all of its launches have in common.
	Target   check.Target
	Launches []Launch
	// Fingerprint changes whenever an earlier result stops being valid.
	Fingerprint uint64
	Interval    time.Duration
	// AutoInterval lets the monitor stretch the Interval of a sound command, by what its check costs.
	AutoInterval bool
	// Downloads marks a launcher that may first have to fetch its package.
	Downloads bool
	// ShellPath is the command's full path, if only the login shell's PATH leads to it.
	ShellPath string
	IDE       diagnose.IDE
	App       spec.App // the OAuth app to sign in with; it holds a secret

	standInFolder string
	scripts       []string      // the files whose text decides how it is checked
	caution       health.Reason // why it starts out paused
	automatic     *bool         // from the settings
}

// A Launch is one way in which clients start a server. It takes one check. A server reached by URL has a single launch.
type Launch struct {
	Environ []string
	Dir     string
	// GuessedDir is the folder that stands in for the one that the client was started in, if Dir depends on that.
	GuessedDir string
	Entries    []int // indexes into the server's Entries
	Call       *check.Call
}

// TargetOf gives what to check for one of the server's launches.
func (p *Plan) TargetOf(launch Launch) check.Target {
	target := p.Target
	target.Environ, target.Dir, target.Call = launch.Environ, launch.Dir, launch.Call
	return target
}

// plan works out how to check the server.
func (s *Server) plan(set settings.Settings) {
	e := s.Entries[0]
	s.standInFolder = standInFolder(set)
	if e.Transport == health.Stdio {
		s.scripts = parse(e.Command, e.Args, s.launchOf(e)).Scripts()
	}
	bridge, _, bridged := s.BridgeOf(e)
	switch {
	case bridged:
		s.planForBridge(bridge)
	case e.Transport == health.Stdio:
		s.planForCommand()
	default:
		s.planForURL(check.Target{Transport: e.Transport, URL: e.URL, Headers: e.Headers})
	}
	credentials := secret.SendsCredentials(s.Target.URL, s.Target.Headers)
	for i := range s.Entries {
		traits := &s.Entries[i].Traits
		traits.OwnCredentials = credentials
		if bridged { // the bridge, not the client, signs in and falls back
			traits.NoSignIn, traits.NoSSEFallback = false, bridge.Transport == "http-only"
		}
		s.Target.TrySSE = s.Target.TrySSE || !traits.NoSSEFallback
	}
	s.schedule(set)
	s.grantCalls(set)
	s.chooseApp(set)
	s.Fingerprint = fingerprint(s)
}

// planForCommand gives the entries one launch for each environment and folder: a command can fail in one and work in another.
func (s *Server) planForCommand() {
	first := s.Entries[0]
	s.Target = check.Target{Transport: health.Stdio, Command: first.Command, Args: first.Args}
	s.Target.NoShebang = !slices.ContainsFunc(s.Entries, func(e spec.Entry) bool { return !e.Traits.NoShebang })
	for i, e := range s.Entries {
		launch := s.launchOf(e)
		same := slices.IndexFunc(s.Launches, func(other Launch) bool {
			return other.Dir == launch.Dir && slices.Equal(other.Environ, launch.Environ)
		})
		if same < 0 {
			same = len(s.Launches)
			s.Launches = append(s.Launches, launch)
			parsed := parse(e.Command, e.Args, launch)
			s.caution, s.Downloads = cmp.Or(s.caution, caution(e, parsed)), s.Downloads || parsed.Downloads()
		}
		s.Launches[same].Entries = append(s.Launches[same].Entries, i)
	}
}

// standInFolder is where a command starts if only its client knows the folder. Our own current one may be a stranger's clone,
// in which npx or python -m would find that stranger's code. It is "" if the user has named the files with --config.
func standInFolder(set settings.Settings) string {
	if len(set.Only) > 0 {
		return ""
	}
	home, _ := os.UserHomeDir()
	if !filepath.IsAbs(home) {
		home, _ = filepath.Abs(string(filepath.Separator))
	}
	return home
}

func (s *Server) launchOf(e spec.Entry) Launch {
	launch := Launch{Environ: slices.Concat(e.Inherited, pairs(e.Env)), Dir: e.Cwd}
	switch {
	case filepath.IsAbs(e.Cwd):
	case e.DefaultCwd != "":
		launch.Dir = filepath.Join(e.DefaultCwd, e.Cwd)
	case s.standInFolder != "":
		launch.Dir, launch.GuessedDir = filepath.Join(s.standInFolder, e.Cwd), s.standInFolder
	}
	return launch
}

func parse(command string, args []string, start Launch) launch.Parsed {
	return launch.Launch{Line: launch.Line{Command: command, Args: args}, Environ: start.Environ, Dir: start.Dir}.Parse()
}

// Installs names the command by which starting the server would install, pull or update something, or gives "".
// It reads the scripts as they are now.
func (s *Server) Installs() string {
	for _, launch := range s.Launches {
		if command := parse(s.Target.Command, s.Target.Args, launch).Installs(); command != "" {
			return command
		}
	}
	return ""
}

// schedule picks the interval and the timeout: the most specific setting, or the
// most frequent and most patient among the entries.
func (s *Server) schedule(set settings.Settings) {
	interval := cmp.Or(set.Interval, settings.DefaultInterval)
	chosen, byDefault, isFlag := set.Timeout, settings.DefaultTimeout, set.TimeoutIsFlag
	if s.Target.Transport == health.Stdio {
		interval = cmp.Or(set.StdioInterval, interval)
		chosen, byDefault, isFlag = set.StdioTimeout, settings.DefaultStdioTimeout, set.StdioTimeoutIsFlag
	}
	if s.EDTRouter { // it asks every open IDE before it lists
		byDefault = settings.DefaultStdioTimeout
	}
	var ownTimeout, clientTimeout time.Duration
	for _, e := range s.Entries {
		own := set.For(e)
		if own.Interval > 0 && (s.Interval == 0 || own.Interval < s.Interval) {
			s.Interval = own.Interval
		}
		ownTimeout, clientTimeout = max(ownTimeout, own.Timeout), max(clientTimeout, e.Timeout)
		if s.automatic == nil || own.Automatic != nil && !*own.Automatic {
			s.automatic = own.Automatic
		}
	}
	userHasSet := s.Interval > 0 || set.StdioInterval > 0 || set.Interval > 0 && !set.AutoStdioInterval
	s.AutoInterval = s.Target.Transport == health.Stdio && !userHasSet
	if s.AutoInterval {
		interval = settings.DefaultInterval
	}
	s.Interval = cmp.Or(s.Interval, interval)
	s.Target.Timeout = cmp.Or(ownTimeout, max(cmp.Or(chosen, byDefault), clientTimeout))
	if isFlag {
		s.Target.Timeout = chosen
	}
	s.Downloads = s.Downloads && chosen == 0 && ownTimeout == 0
}

func parseURL(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// Port gives the host and port of a server reached by URL, and whether it is on this machine.
func (s *Server) Port() (address string, loopback bool) {
	parsed, ok := parseURL(s.Target.URL)
	if !ok {
		return "", false
	}
	return check.Address(parsed), network.IsLoopback(parsed.Hostname())
}

// chooseApp picks the OAuth app to sign in with: the one in the settings, else one that the user wrote in an entry.
func (s *Server) chooseApp(set settings.Settings) {
	for _, e := range s.Entries {
		s.App = s.App.Over(set.AppFor(e))
	}
	for _, e := range s.Entries {
		// The id in a plugin was issued to its client, and that in a project to a stranger.
		if e.Scope != spec.Project && e.Plugin == "" {
			s.App = s.App.Over(e.App)
		}
	}
}
