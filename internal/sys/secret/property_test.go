package secret

import (
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcptray/internal/health"
)

// The flags are parsed later, so the command line can still choose others.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	_ = flag.Set("rapid.nofailfile", "true")
}

// hidingPlaces are where people put a secret.
var hidingPlaces = []func(secret string) Launch{
	func(s string) Launch { return withEnv("MY_TOKEN", s) },
	func(s string) Launch { return withHeader("x-api-key", s) },
	func(s string) Launch { return withHeader("authorization", "bearer "+s) },
	func(s string) Launch {
		return remote("https://" + url.UserPassword("me", s).String() + "@host/mcp")
	},
	func(s string) Launch { return remote("https://host/mcp?key=" + url.QueryEscape(s)) },
	func(s string) Launch {
		return command("postgres://" + url.UserPassword("me", s).String() + "@host")
	},
	func(s string) Launch { return command("--token", s) },
	func(s string) Launch { return command("--password=" + s) },
	func(s string) Launch { return command("-e", "pw="+s) },
	func(s string) Launch {
		e := command("--value", s)
		e.Secrets = []string{s}
		return e
	},
}

// The letters of a secret occur nowhere else, so that a single one showing is a leak.
const secretLetters = "QZЖ"

func TestNoPartOfASecretShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[QZЖ][QZЖ0-9 +=@#?&%:;,./"'\\_-]{8,40}[QZЖ]`).Filter(func(s string) bool {
			return !strings.Contains(s, "://")
		}).Draw(t, "secret")
		place := rapid.IntRange(0, len(hidingPlaces)-1).Draw(t, "place")
		noise := rapid.StringMatching(`[a-f :="\n]{0,260}`)
		echo := noise.Draw(t, "before") + secret + noise.Draw(t, "after") + secret

		mask, launch := For(hidingPlaces[place](secret))
		reason := health.CauseCannotStart.With(echo).Quoting(echo).Masked(mask)
		for _, shown := range []string{fmt.Sprint(launch), mask.Text(echo), mask.Known(echo), reason.Arg("program"), reason.Quote} {
			if strings.ContainsAny(shown, secretLetters) {
				t.Fatalf("shows %q", shown)
			}
		}
	})
}
