// Package remote sends alerts beyond the desktop: to a service by its URL, to a webhook or to a command.
// A destination's address is a secret, and is in no error.
package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/notify/rules"
	"mcptray/internal/output"
)

// attemptTimeout is how long one attempt may take.
const attemptTimeout = time.Minute

// The kinds of destination, by their keys in the settings.
const (
	kindService = "url"
	kindWebhook = "webhook"
	kindCommand = "command"
)

// A Spec is one item of the alerts setting, as it is written.
type Spec struct {
	Kind  string
	Words []string // the URL alone, or the command and its arguments
	After time.Duration
	Line  int
}

// An Expander fills in the variables of a word, and gives their values. Its error is a health.Reason.
type Expander func(word string) (expanded string, values []string, err error)

// A Destination is one item of the alerts setting, with its variables filled in.
type Destination struct {
	// Key stands for it in stored files. It lasts as long as its address is written the same.
	Key string
	// Label tells people what kind it is, such as ntfy or webhook.
	Label string
	After time.Duration
	Line  int
	// Fault says why nothing can be sent to it; the zero value if something can.
	Fault health.Reason

	kind     string
	words    []string
	values   []string // of its variables
	language i18n.Language
	timeout  time.Duration
}

// All gives the destinations of the settings. It contacts nothing.
func All(specs []Spec, language i18n.Language, expand Expander) []*Destination {
	all := make([]*Destination, len(specs))
	repeats := map[string]int{}
	for i, written := range specs {
		d := &Destination{Label: written.Kind, After: written.After, Line: written.Line, kind: written.Kind, timeout: attemptTimeout}
		identity := fmt.Sprintf("%s %q", written.Kind, written.Words)
		repeats[identity]++
		digest := sha256.Sum256(fmt.Append(nil, identity, repeats[identity]))
		d.Key, d.language = fmt.Sprintf("%x", digest[:6]), language
		d.Fault = d.resolve(written.Words, expand)
		all[i] = d
	}
	return all
}

func (d *Destination) resolve(written []string, expand Expander) health.Reason {
	for _, word := range written {
		expanded, values, err := expand(word)
		if unset, failed := errors.AsType[health.Reason](err); failed {
			return unset
		}
		d.words, d.values = append(d.words, expanded), append(d.values, values...)
	}
	if d.kind == kindCommand {
		return health.Reason{}
	}
	d.words[0] = strings.TrimSpace(d.words[0])
	address, err := url.Parse(d.words[0])
	switch {
	case err != nil:
	case d.kind == kindWebhook && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https"):
		return health.Reason{}
	case d.kind == kindService && isService(address):
		d.Label = serviceName(address)
		return health.Reason{}
	}
	return d.badAddress()
}

func (d *Destination) badAddress() health.Reason {
	return health.CauseBadDestination.With(d.Label)
}

// SameAs reports whether another reading of the settings has changed nothing but its line.
func (d *Destination) SameAs(other *Destination) bool {
	return d.Key == other.Key && d.After == other.After && d.Fault == other.Fault && d.language == other.language &&
		slices.Equal(d.words, other.words)
}

// Deliver makes one attempt. An alert with no changes is a test. Its error is or wraps a health.Reason.
func (d *Destination) Deliver(ctx context.Context, alert health.Alert) error {
	alert = alert.For(health.Remote)
	if !d.Fault.IsZero() {
		return d.Fault
	}
	var err error
	switch d.kind {
	case kindService:
		err = d.sendToService(ctx, alert)
	case kindWebhook:
		err = d.post(ctx, alert)
	case kindCommand:
		err = d.runCommand(ctx, alert)
	}
	if err == nil {
		return nil
	}
	failed := failureFrom(err)
	if failed.BadAddress {
		return d.badAddress()
	}
	reason := health.CauseUndelivered.With(d.Label).Quoting(d.describe(failed))
	return rules.DeliveryError{Err: reason, RetryAfter: failed.RetryAfter, Unanswered: failed.Unanswered}
}

func eventLine(alert health.Alert) (*bytes.Buffer, error) {
	var line bytes.Buffer
	return &line, output.WriteJSONLine(&line, output.NewEvent(alert, time.Now()))
}
