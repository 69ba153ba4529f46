package output

import (
	"cmp"
	"os"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// An Event is an alert as JSON: for a webhook, a command and watch --json. Its prose is English, and inert.
type Event struct {
	Text    string        `json:"text"`    // the whole event in one line
	Host    string        `json:"host"`    // the name of this machine
	At      string        `json:"at"`      // when it was raised, not when it was delivered
	Changes []eventChange `json:"changes"` // empty in a test event
}

type eventChange struct {
	ID      string            `json:"id"`      // the server's id, or the path of an unreadable config
	Name    string            `json:"name"`    // its name in the config
	Kind    health.ChangeKind `json:"kind"`    // what has happened; "state" for a change of state
	From    health.State      `json:"from"`    // what this destination was last told, or ""
	To      health.State      `json:"to"`      // the state now, or ""
	Cause   health.Cause      `json:"cause"`   // why it is not ok, or ""
	Detail  string            `json:"detail"`  // what is wrong; for tools, the first names: +added -removed *redefined
	Hint    string            `json:"hint"`    // what to do
	Ending  health.Ending     `json:"ending"`  // how a failure has ended, or ""
	Windows []eventWindow     `json:"windows"` // the running clients that it is about
}

type eventWindow struct {
	Client health.Client `json:"client"` // which client
	Folder string        `json:"folder"` // the folder that it runs in, or ""
}

// NewEvent gives the JSON form of an alert. One with no changes is a test.
func NewEvent(alert health.Alert, now time.Time) Event {
	alert = alert.For(health.LocalProgram)
	host, _ := os.Hostname()
	title, body := chatWords(i18n.English, alert, now)
	if len(alert) == 1 {
		title += ": " + strings.ReplaceAll(body, "\n", "; ")
	}
	const longest = 600
	event := Event{Text: safetext.Line(title, longest), Host: host, At: raisedAt(alert, now).Format(time.RFC3339), Changes: []eventChange{}}
	for _, change := range alert {
		detail, hint := i18n.English.Explain(health.Outcome{Verdict: change.Verdict()})
		windows := []eventWindow{}
		for _, w := range change.Windows {
			windows = append(windows, eventWindow{Client: w.Client, Folder: safetext.Inert(i18n.Path(w.Folder))})
		}
		detail = cmp.Or(change.ToolNames, detail)
		event.Changes = append(event.Changes, eventChange{
			ID: change.ID, Name: cmp.Or(change.Name, change.Label), Kind: cmp.Or(change.Kind, "state"), From: change.From, To: change.State,
			Cause: change.Reason.Cause, Detail: safetext.Inert(detail), Hint: safetext.Inert(hint), Ending: change.Ending, Windows: windows,
		})
	}
	return event
}

// Message words an alert for a chat, a push service or an e-mail. One with no changes is a test.
func Message(l i18n.Language, alert health.Alert, now time.Time) (title, body string) {
	const longestTitle, longestBody = 200, 800 // Pushover takes 1,024 characters in all
	title, body = chatWords(l, alert, now)
	return safetext.Line(title, longestTitle), safetext.Cut(body, longestBody)
}

// chatWords are a notification's, with the machine's name, and with the time if delivery has been held up.
func chatWords(l i18n.Language, alert health.Alert, now time.Time) (title, body string) {
	if len(alert) == 0 {
		title, body = l.Say(i18n.DestinationTestTitle), l.Say(i18n.DestinationTestBody)
	} else {
		title, body = l.Alert(alert)
	}
	if len(alert) == 1 {
		body = cmp.Or(alert[0].ToolNames, body)
	}
	if at := raisedAt(alert, now); now.Sub(at) > time.Minute {
		title += " (" + l.Moment(at, now) + ")"
	}
	if host, err := os.Hostname(); err == nil {
		title = host + ": " + title
	}
	return safetext.Inert(title), safetext.Inert(body)
}

func raisedAt(alert health.Alert, now time.Time) time.Time {
	if len(alert) == 0 || alert[0].At.IsZero() {
		return now
	}
	return alert[0].At
}
