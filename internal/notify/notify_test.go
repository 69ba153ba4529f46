package notify

import (
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed later.
	for name, value := range map[string]string{"rapid.seed": "20302", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var hostileText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"$(calc)", "$env:USERNAME", "`", "`n", "]]>", "]]", ">", "\n\"@\n", "\r\"@", "\u0085", "\u2028",
		`" & (do shell script "id") & "`, `\`, `\074b\076`, "<b>", "<a href='x'>", "&", "&lt;", "-", "--help", " ",
		"\x00", "\x1b[2J", "\xff", "\xed\xa0\x80", "\ufffe", "\u200b", "\u202e", "\U000e0001", "\t", strings.Repeat("я", 700),
	}))
	return strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "pieces"), "")
})

func forHostileText(t *testing.T, goos string, verify func(t *rapid.T, title, body string)) {
	rapid.Check(t, func(t *rapid.T) {
		title, body := harmless(goos, hostileText.Draw(t, "title"), hostileText.Draw(t, "body"))
		if both := title + body; !utf8.ValidString(both) || strings.Contains(both, "\x00") || strings.Contains(title, "\n") {
			t.Fatalf("got %q and %q", title, body)
		}
		verify(t, title, body)
	})
}

// parse gives the text of an XML element, which must hold nothing else.
func parse(t *rapid.T, content string) string {
	var element struct {
		Text     string     `xml:",chardata"`
		Children []xml.Name `xml:",any"`
	}
	if err := xml.Unmarshal([]byte("<text>"+content+"</text>"), &element); err != nil || len(element.Children) > 0 {
		t.Fatalf("%q has markup: %v %v", content, element.Children, err)
	}
	return element.Text
}

func TestAToastHasNoEmojiToBreakItsXML(t *testing.T) {
	if title, body := harmless("windows", "🚀база", "a🚀b ✓"); title != " база" || body != "a b ✓" {
		t.Errorf("got %q and %q", title, body)
	}
}

// go-toast puts the text in CDATA, and that in an expanding here-string: there "$" and the
// backtick are active, and only a new line can end it.
func TestTextNeverBecomesPowerShell(t *testing.T) {
	forHostileText(t, "windows", func(t *rapid.T, title, body string) {
		for _, text := range []string{title, body} {
			if strings.ContainsAny(text, "$`\r\n\u0085\u2028\u2029") || parse(t, "<![CDATA["+text+"]]>") != text {
				t.Fatalf("got %q", text)
			}
		}
	})
}

// beeep writes an AppleScript string with %q.
func TestTextNeverBecomesAppleScript(t *testing.T) {
	knownEscapes := strings.NewReplacer(`\\`, "", `\"`, "", `\n`, "")
	forHostileText(t, "darwin", func(t *rapid.T, title, body string) {
		quoted := fmt.Sprintf("%q", title+body)
		if strings.ContainsAny(knownEscapes.Replace(quoted[1:len(quoted)-1]), `\"`) {
			t.Fatalf("got %s", quoted)
		}
	})
}

// The body is markup, and notify-send gets both as its first arguments, and expands
// backslash escapes in the body.
func TestTextNeverBecomesMarkupOrAnOption(t *testing.T) {
	forHostileText(t, "linux", func(t *rapid.T, title, body string) {
		parse(t, body)
		if strings.ContainsAny(title, "<>&") || strings.ContainsAny(body, `<\`) || strings.HasPrefix(title, "-") || strings.HasPrefix(body, "-") {
			t.Fatalf("got %q and %q", title, body)
		}
	})
}

func TestOrdinaryTextStaysReadable(t *testing.T) {
	const title = `my-db_2 (Cursor) не работает`
	for goos, want := range map[string]string{"linux": "R&amp;D: 3 → 0\nnext", "darwin": "R&D: 3 → 0\nnext", "windows": "R&D: 3 → 0 · next"} {
		if gotTitle, got := harmless(goos, title, "R&D: 3 → 0\nnext"); gotTitle != title || got != want {
			t.Errorf("%s: got %q and %q", goos, gotTitle, got)
		}
	}
}

func TestAlertIsWordedCleanedAndSentOnce(t *testing.T) {
	sent := make(chan message, 2)
	n := newNotifier(func(m message) error {
		sent <- m
		return errors.New("reported although it was shown")
	})
	defer close(n.queue)
	down, back := health.Change{Label: "a\x00", State: health.Dead}, health.Change{Label: "b", State: health.OK}
	flapping := health.Change{Kind: health.Flapping, Label: "c", State: health.OK}
	for _, test := range []struct {
		alert health.Alert
		title string
		icon  health.State
	}{
		{health.Alert{down}, "“a” is down", health.Dead},
		{health.Alert{back}, "“b” works again", health.OK},
		{health.Alert{down, back}, "1 server is down: “a”", health.Dead},
		{health.Alert{flapping}, "“c” keeps failing and recovering", health.Warn},
	} {
		go func() { _ = n.Alert(t.Context(), i18n.English, test.alert) }()
		if got := <-sent; got.title != test.title || got.state != test.icon {
			t.Errorf("got %q with the icon %s, want %q with %s", got.title, got.state, test.title, test.icon)
		}
	}
}

func TestHungDaemonBlocksNothingAndGetsTheNewest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		hung := make(chan struct{})
		n := newNotifier(func(m message) error {
			<-hung
			shown = append(shown, m.title)
			return nil
		})
		defer close(n.queue)
		began := time.Now()
		n.TellAndWait("first", "", health.OK)
		for i := range 1000 {
			n.Tell(strconv.Itoa(i), "", health.OK)
		}
		close(hung)
		synctest.Wait()
		n.TellAndWait("last", "", health.OK)
		if want := []string{"first", "996", "997", "998", "999", "last"}; !slices.Equal(shown, want) || time.Since(began) != 3*time.Second {
			t.Errorf("shown %q after %v", shown, time.Since(began))
		}
	})
}
