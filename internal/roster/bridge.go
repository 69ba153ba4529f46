package roster

import (
	"cmp"
	"path/filepath"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/network"
)

// planForBridge checks what an mcp-remote command connects to, since starting it could open a browser.
func (s *Server) planForBridge(bridge launch.Bridge) {
	for i, e := range s.Entries {
		// The bridge has only what its client passes on, and uses a proxy only when told to.
		own, _, isBridge := s.BridgeOf(e)
		if !isBridge { // its client's PATH leads to another script
			own = bridge
		}
		s.Entries[i].Route = network.NodeRouteFrom(own.Getenv)
		if own.EnableProxy {
			s.Entries[i].Route = network.RouteFrom(own.Getenv)
		}
	}
	target := check.Target{Transport: health.HTTP, URL: bridge.URL, Headers: bridge.Headers}
	if bridge.Transport == "sse-only" {
		target.Transport = health.SSE
	}
	s.planForURL(target)
	var obstacle health.Reason
	switch {
	case bridge.URL == "":
		obstacle = health.Reason{Cause: health.CauseBridge}
	case bridge.Incomplete:
		obstacle = health.CauseClientValue.With("mcp-remote")
	}
	s.Fixed = fixedOutcome(s.Entries[0], diagnose.Facts{Obstacle: obstacle})
}

// BridgeOf reads one of the server's entries that runs mcp-remote. The launcher has no Command if that depends on a folder
// which only the client knows.
func (s *Server) BridgeOf(e spec.Entry) (bridge launch.Bridge, launcher proc.Spec, isBridge bool) {
	if e.Transport != health.Stdio || s.Target.Transport == health.Stdio {
		return bridge, launcher, false
	}
	start := s.launchOf(e)
	bridge, isBridge = parse(e.Command, e.Args, start).Bridge()
	command := bridge.Launcher.Command
	if filepath.IsAbs(command) || filepath.Base(command) == command || filepath.IsAbs(start.Dir) && start.GuessedDir == "" {
		launcher = proc.Spec{Command: command, Args: bridge.Launcher.Args, Environ: start.Environ, Dir: start.Dir}
	}
	return bridge, launcher, isBridge
}

// destination is the URL that a server connects to, itself or through a bridge. It reads no script of one that is not checked.
func (s *Server) destination() string {
	e := s.Entries[0]
	bridge, _ := launch.Launch{Line: launch.Line{Command: e.Command, Args: e.Args}, Environ: s.launchOf(e).Environ}.ParseWith(nil).Bridge()
	return cmp.Or(s.Target.URL, bridge.URL, e.URL)
}
