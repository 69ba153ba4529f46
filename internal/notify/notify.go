// Package notify shows desktop notifications through beeep, without letting
// their text become markup or code.
package notify

import (
	"context"
	"errors"
	"log"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/gen2brain/beeep"

	"mcptray/assets"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// queueLength is how many notifications wait for a daemon that has hung.
const queueLength = 4

// A Notifier sends notifications one at a time.
type Notifier struct {
	queue chan message
}

type message struct {
	title, body string
	state       health.State
	sent        chan error
}

// New gives a Notifier for this desktop.
func New() *Notifier {
	beeep.AppName = "mcptray"
	return newNotifier(func(m message) error {
		icon := assets.PNG(m.state)
		if runtime.GOOS == "windows" {
			icon = assets.App() // Windows keeps the first icon as the app's own for good
		}
		if strings.Contains(os.Getenv("XDG_CURRENT_DESKTOP"), "GNOME") { // it joins the lines with mere spaces
			m.body = strings.ReplaceAll(m.body, "\n", " · ")
		}
		err := beeep.Notify(m.title, m.body, icon)
		if err != nil && runtime.GOOS == "windows" { // it reports one even when its fallback has worked
			log.Printf("notification: %v", err)
			return nil
		}
		return err
	})
}

func newNotifier(send func(message) error) *Notifier {
	n := &Notifier{queue: make(chan message, queueLength)}
	go func() {
		runtime.LockOSThread() // beeep sets up COM on one thread only
		for m := range n.queue {
			m.sent <- send(m)
		}
	}()
	return n
}

// errDropped is for a notification that has given way to later ones.
var errDropped = errors.New("the notification daemon does not answer")

// Alert announces changes, and returns once the desktop has taken or refused them.
func (n *Notifier) Alert(ctx context.Context, language i18n.Language, alert health.Alert) error {
	var worst health.State
	for _, change := range alert {
		state := change.State
		if change.Kind != health.StateChanged { // a flapping server may be ok at this instant
			state = health.Warn
		}
		if state.WorseThan(worst) {
			worst = state
		}
	}
	title, body := language.Alert(alert)
	select {
	case err := <-n.enqueue(title, body, worst):
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Tell queues a notification. If the queue is full, the oldest one gives way.
func (n *Notifier) Tell(title, body string, state health.State) { n.enqueue(title, body, state) }

// TellAndWait is for a process that is about to end.
func (n *Notifier) TellAndWait(title, body string, state health.State) {
	select {
	case err := <-n.enqueue(title, body, state):
		if err != nil {
			log.Printf("notification: %v", err)
		}
	case <-time.After(3 * time.Second):
	}
}

func (n *Notifier) enqueue(title, body string, state health.State) <-chan error {
	m := message{state: state, sent: make(chan error, 1)}
	m.title, m.body = harmless(runtime.GOOS, title, body)
	for {
		select {
		case n.queue <- m:
			return m.sent
		default:
		}
		select {
		case oldest := <-n.queue:
			oldest.sent <- errDropped
		default:
		}
	}
}

var (
	// On Windows beeep puts the text in XML, unescaped, and may then put that in a
	// PowerShell string in which $(...) runs.
	forPowerShell = strings.NewReplacer("$", "＄", "`", "'", ">", "›", "<", "‹", "\n", " · ")
	// notify-send, beeep's fallback on Linux, would turn \074 into "<".
	forMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, "＼")
	// Some daemons read a title as markup and some do not, so it has no such signs at all.
	forTitle = strings.NewReplacer("&", "＆", "<", "‹", ">", "›")
)

// harmless makes text safe for the way that beeep hands it to a system.
func harmless(goos, title, body string) (safeTitle, safeBody string) {
	const titleLimit, bodyLimit = 120, 600
	clean := func(text string) string {
		// On macOS beeep quotes with %q, whose escapes for other runes are not AppleScript.
		text = strings.Map(func(r rune) rune {
			// On Windows go-ole counts an emoji as one UTF-16 unit, which breaks the XML and so starts PowerShell.
			if r == '\n' || strconv.IsPrint(r) && (goos != "windows" || utf16.RuneLen(r) == 1) {
				return r
			}
			return ' '
		}, text)
		if rest, ok := strings.CutPrefix(text, "-"); ok { // notify-send would take it for an option
			return "‑" + rest
		}
		return text
	}
	title, body = clean(safetext.Line(title, titleLimit)), clean(safetext.Cut(safetext.Text(body), bodyLimit))
	switch goos {
	case "windows":
		return forPowerShell.Replace(title), forPowerShell.Replace(body)
	case "darwin":
		return title, body
	}
	return forTitle.Replace(title), forMarkup.Replace(body)
}
