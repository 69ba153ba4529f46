package health

import (
	"context"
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
	// At is when it was announced. It is set only for a destination that may get it late.
	At time.Time `json:"at,omitzero"`
	// AtStart marks a failure that was there when mcptray began to watch: nothing has changed, as far as it knows.
	AtStart bool `json:"atStart,omitempty"`
	// AfterLoss marks news that follows word of a client's lost copy.
	AfterLoss bool `json:"afterLoss,omitempty"`

	Line        int `json:"line,omitempty"` // of an unreadable config
	ToolsBefore int `json:"toolsBefore,omitempty"`
	Tools       int `json:"tools,omitempty"`
	// ToolNames is what ChangedTools gives, for those who have no page to look it up on.
	ToolNames string `json:"toolNames,omitempty"`
}

// An Alert is the changes that make one notification.
type Alert []Change

// A Destination is a way to reach the user.
type Destination interface {
	// Deliver returns nil only if the alert has been handed over. After an error it is tried again.
	Deliver(context.Context, Alert) error
}
