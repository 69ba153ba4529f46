package diagnose

import (
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
	"mcptray/internal/launch/installed"
)

// A Bridge is what can be known of an mcp-remote command without starting it.
type Bridge struct {
	// Release is the version of mcp-remote that the command asks for; Latest is set if a launcher fetches the newest.
	Release installed.Version
	Latest  bool
	// RefusesURL is set for plain http beyond localhost without --allow-http.
	RefusesURL bool

	// Unstartable says why its launcher cannot be started, if it cannot; Setup then describes the launcher.
	Unstartable health.Reason
	Setup       remedy.Setup
	Node        installed.Node
}

// From 0.1.26 mcp-remote loads undici 7, which asks for this Node.js and crashes under 18. Before, 18 would do.
// Source: mcp-remote 0.15.1, run under Node.js 14 and 18; browseros-ai/BrowserOS#1029.
const (
	bridgeNode    = "20.18.1"
	oldBridgeNode = "18"
)

// byBridge gives the verdict on a bridge that would not get as far as its URL. Otherwise it has no state, and perhaps a note.
func byBridge(c Check) health.Verdict {
	b := c.Bridge
	if b == nil {
		return health.Verdict{}
	}
	dead := func(reason health.Reason, advice health.Remedy) health.Verdict {
		reason.Stage = health.StageStart
		return health.Verdict{State: health.Dead, Reason: reason, Remedy: advice}
	}
	node, needs := installed.ParseVersion(b.Node.Version), bridgeNode
	if b.Release.Before(0, 1, 26) {
		needs = oldBridgeNode
	}
	tooOld := health.CauseBridgeNode.With(b.Node.Version, needs)
	releaseKnown := b.Latest || len(b.Release) > 0
	switch {
	case !b.Unstartable.IsZero():
		return dead(b.Unstartable, remedy.ForStart(b.Unstartable, remedy.Facts{Setup: b.Setup}))
	case b.Node.Missing:
		return dead(health.CauseNotFound.With("node"), health.AdviceAddToPath.With("node"))
	case node.Before(18), node.Before(20) && needs == bridgeNode && releaseKnown:
		return dead(tooOld, health.Remedy{})
	case b.RefusesURL:
		return dead(health.Reason{Cause: health.CauseBridgeHTTP}, health.Remedy{})
	case node.Before(installed.ParseVersion(needs)...):
		return health.Verdict{Notes: []health.Reason{tooOld}}
	}
	return health.Verdict{}
}
