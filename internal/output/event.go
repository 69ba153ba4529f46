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
	Text    string        `json:"text"`
	Host    string        `json:"host"`
	At      string        `json:"at"`
	Changes []eventChange `json:"changes"`
}

type eventChange struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Kind    health.ChangeKind `json:"kind"`
	From    health.State      `json:"from"`
	To      health.State      `json:"to"`
	Cause   health.Cause      `json:"cause"`
	Detail  string            `json:"detail"`
	Hint    string            `json:"hint"`
	Ending  health.Ending     `json:"ending"`
	Windows []eventWindow     `json:"windows"`
}

type eventWindow struct {
	Client health.Client `json:"client"`
	Folder string        `json:"folder"`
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
