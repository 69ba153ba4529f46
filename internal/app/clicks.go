package app

import (
	"context"
	"errors"
	"log"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/notify"
)

// clicks are the actions as the menu has them. A menu has nowhere to show what came of a click, so a notification does.
type clicks struct {
	*actions
	notifier *notify.Notifier
	redraw   chan<- struct{}
}

func (c clicks) told(err error) error {
	if err != nil {
		log.Print(err)
		c.notifier.Tell(c.language().Say(i18n.DesktopActionFailed), err.Error(), health.Warn)
	}
	return err
}

func (c clicks) OpenConfig(path string) error { return c.told(c.actions.OpenConfig(path)) }
func (c clicks) OpenDetails(id string) error  { return c.told(c.actions.OpenDetails(id)) }
func (c clicks) EditSettings() error          { return c.told(c.actions.EditSettings()) }

func (c clicks) EndLeftover(pid int, started time.Time) error {
	return c.told(c.actions.EndLeftover(pid, started))
}

func (c clicks) SetStartAtLogin(on bool) error {
	err := c.told(c.actions.SetStartAtLogin(on))
	select {
	case c.redraw <- struct{}{}:
	default:
	}
	return err
}

func (c clicks) SignIn(id string, show func(address string)) error {
	snapshot, _ := c.Snapshot()
	server, _ := snapshot.Find(id)
	err := c.actions.SignIn(id, show)
	switch {
	case err == nil:
		c.notifier.Tell(c.language().Say(i18n.SignedIn, "name", server.Label), "", health.OK)
	case !errors.Is(err, context.Canceled):
		c.notifier.Tell(c.language().Say(i18n.NotSignedIn, "name", server.Label), err.Error(), health.Warn)
	}
	return err
}
