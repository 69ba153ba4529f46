package health

import (
	"context"
	"slices"
	"time"
)

// A ChangeKind is a sort of news. It is stored while it waits for delivery, so its values are a format.
type ChangeKind string

// The kinds of news.
const (
	StateChanged ChangeKind = ""
	Flapping     ChangeKind = "flapping"
	AutoPaused   ChangeKind = "paused"
	SignedOut    ChangeKind = "signed-out"
	ToolsChanged ChangeKind = "tools"
	// ConfigUnreadable is about a client's file, whose path is its ID and Label.
	ConfigUnreadable ChangeKind = "config"
)

// A Change is one piece of news about one row.
type Change struct {
	Kind    ChangeKind `json:"kind,omitempty"`
	ID      string     `json:"id"`
	Name    string     `json:"name,omitempty"`
	Label   string     `json:"label"`
	From    State      `json:"from,omitempty"` // what the user was last told
	State   State      `json:"state,omitempty"`
	Reason  Reason     `json:"reason,omitzero"`
	Mistake Reason     `json:"slip,omitzero"`
	Remedy  Remedy     `json:"remedy,omitzero"`
	Then    Remedy     `json:"then,omitzero"`
	// Ending is set when the failures that were told are over.
	Ending Ending `json:"ending,omitempty"`
	// Windows are where it has happened. One with no PID stands for a client that is not running.
	Windows []WindowNews `json:"windows,omitempty"`
	// At is when it was announced. It is set only for a destination that may get it late.
	At time.Time `json:"at,omitzero"`

	Line        int `json:"line,omitempty"` // of an unreadable config
	ToolsBefore int `json:"toolsBefore,omitempty"`
	Tools       int `json:"tools,omitempty"`
	// ToolNames is what ChangedTools gives, for those who have no page to look it up on.
	ToolNames string `json:"toolNames,omitempty"`
}

// Verdict gives what is wrong, and what to do.
func (c Change) Verdict() Verdict {
	return Verdict{State: c.State, Reason: c.Reason, Mistake: c.Mistake, Remedy: c.Remedy, Then: c.Then}
}

// An Ending says how a failure has come to its end. Its values are public.
type Ending string

// The endings.
const (
	Recovered   Ending = "recovered"
	Reconnected Ending = "reconnected"
	ClientQuit  Ending = "client-quit"
	Unwatched   Ending = "unwatched" // its project is no longer in use, or ticked
)

// WindowNews is one window's part in a change.
type WindowNews struct {
	Window
	Symptom   Symptom `json:"symptom,omitempty"`
	Reconnect Remedy  `json:"reconnect,omitzero"` // zero if there is no need to
}

// An Alert is the changes that make one notification.
type Alert []Change

// For applies Reason.For to every change.
func (a Alert) For(audience Audience) Alert {
	a = slices.Clone(a)
	for i := range a {
		v := a[i].Verdict().For(audience)
		a[i].Reason, a[i].Mistake, a[i].Remedy = v.Reason, v.Mistake, v.Remedy
	}
	return a
}

// A Failure is one thing that a destination is told once: that a server's check fails, or that a window lacks the server.
// It is stored, so its JSON names are a format.
type Failure struct {
	State State      `json:"state"`
	Lack  Connection `json:"lack,omitzero"`
	// Dormant is set while no client is left to show whether it is over, and WasDormant from then on.
	Dormant    bool `json:"dormant,omitempty"`
	WasDormant bool `json:"wasDormant,omitempty"`
}

// ByCheck reports a failure of the server itself.
func (f Failure) ByCheck() bool { return f.Lack.State == "" }

// Same reports that to tell of one is to tell of the other.
func (f Failure) Same(other Failure) bool { return f.State == other.State && f.SameLack(other) }

// SameLack is Same whatever the check finds. Each loss is its own, but all windows that cannot connect are one failure.
func (f Failure) SameLack(other Failure) bool {
	a, b := f.Lack, other.Lack
	switch {
	case a.Entry != b.Entry || a.State != b.State:
		return false
	case a.State == Missing:
		return (a.Symptom == WantsSignIn) == (b.Symptom == WantsSignIn)
	}
	return a.Window.Same(b.Window) && (a.State != Lost || a.Since.Equal(b.Since))
}

// A Destination is a way to reach the user.
type Destination interface {
	// Deliver returns nil only if the alert has been handed over. After an error it is tried again.
	Deliver(context.Context, Alert) error
}
