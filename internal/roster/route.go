package roster

import (
	"slices"

	"mcptray/internal/check"
	"mcptray/internal/sys/network"
)

// planForURL gives the entries one launch for each way to the address: one client may have the proxy that another lacks.
func (s *Server) planForURL(target check.Target) {
	s.Target, s.Launches = target, nil
	address, valid := parseURL(target.URL)
	for i, e := range s.Entries {
		same := slices.IndexFunc(s.Launches, func(other Launch) bool { return !valid || s.RouteOf(other).Same(e.Route, address) })
		if same < 0 {
			same = len(s.Launches)
			s.Launches = append(s.Launches, Launch{})
		}
		s.Launches[same].Entries = append(s.Launches[same].Entries, i)
	}
	if len(s.Launches) == 0 {
		s.Launches = []Launch{{}}
	}
	s.Target.Route = s.RouteOf(s.Launches[0])
}

// RouteOf is the way that a launch's clients take to a URL.
func (s *Server) RouteOf(launch Launch) *network.Route {
	if s.Target.URL == "" || len(launch.Entries) == 0 {
		return nil
	}
	return s.Entries[launch.Entries[0]].Route
}

// LeadAlike reports whether one check would do for two launches just now, as when the system has no proxy set.
func (s *Server) LeadAlike(a, b Launch) bool {
	address, isURL := parseURL(s.Target.URL)
	return isURL && sameCall(a.Call, b.Call) && s.RouteOf(a).SameNow(s.RouteOf(b), address)
}

// Watchable reports whether a bare connection to its port says anything about the
// server: not through TLS, where it would fill logs, nor through a proxy.
func (s *Server) Watchable() bool {
	address, ok := parseURL(s.Target.URL)
	return ok && address.Scheme == "http" && !slices.ContainsFunc(s.Launches, func(launch Launch) bool {
		proxy, err := s.RouteOf(launch).ProxyFor(address)
		return proxy != nil || err != nil
	})
}
