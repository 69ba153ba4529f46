package diagnose

import (
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
)

func TestAMacOSPrivacyDenialIsNotTheServersFault(t *testing.T) {
	const dead, documents = "dead ", "skipped privacy-folder /Users/me/Documents"
	exited := health.CauseExited.With(1).At(health.StageHandshake)
	dial := func(address string) health.Reason {
		return health.Reason{Cause: health.CauseNetwork, Quote: "dial tcp " + address + ": connect: no route to host"}
	}
	for _, c := range []struct {
		failure           health.Reason
		stderr, dir, want string
	}{
		{exited, "Error: EPERM: operation not permitted, open '/Users/me/Documents/a.js'\n    at open (fs:1:1)", "", documents},
		{exited, "python3: can't open file '/Users/me/Documents/a.py': [Errno 1] Operation not permitted", "", documents},
		{exited, "Error: EPERM: operation not permitted, uv_cwd", "/Users/me/Documents/a", documents},
		{exited, "sh: /Volumes/My Disk/run: Operation not permitted", "", "skipped privacy-folder /Volumes/My Disk"},
		{health.CauseCannotStart.With("/Users/me/Documents/a").Quoting("operation not permitted"), "", "", documents},
		{exited, "Error: EACCES: permission denied, open '/Users/me/Documents/a.js'", "", dead},
		{exited, "Error: EPERM: operation not permitted, open '/Users/me/Documents2/a.js'", "", dead},
		{exited, "Error: EPERM: operation not permitted, open '/usr/bin/a'", "/Users/me/Documents", dead},
		{exited, "skipping /Users/me/Desktop: Operation not permitted\nTypeError: x is undefined", "", dead},
		{dial("192.168.1.5:80"), "", "", "skipped privacy-network 192.168.1.5"},
		{dial("[fe80::1%en0]:80"), "", "", "skipped privacy-network fe80::1"},
		{exited, "Error: connect EHOSTUNREACH 10.0.0.7:5432 - Local (10.0.0.2:5000)", "", "skipped privacy-network 10.0.0.7"},
		{dial("203.0.113.5:80"), "", "", dead},
	} {
		seen := failed(c.failure)
		seen.Stderr, seen.Target.Dir = c.stderr, c.dir
		judge := func() string {
			verdict := Entry(command(), Facts{Check: seen})
			if verdict.State == health.Dead {
				return dead
			}
			return brief(verdict) + " " + healthtest.FirstArg(verdict.Reason)
		}
		if got := judge(); got != dead {
			t.Errorf("%+v on another system: %s", c, got)
		}
		seen.MacHome = "/Users/me"
		if got := judge(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAHostThatWasReachedBeforeIsDown(t *testing.T) {
	seen := failed(health.Reason{Cause: health.CauseNetwork, Quote: "dial tcp 192.168.1.5:80: connect: no route to host"})
	seen.MacHome, seen.Worked = "/Users/me", true
	if got := Entry(command(), Facts{Check: seen}); got.State != health.Dead {
		t.Errorf("got %s", brief(got))
	}
}
