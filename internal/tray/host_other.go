//go:build !linux && !windows

package tray

import (
	"context"
	"time"
)

// The menu bar is always there.

func awaitHost(context.Context, time.Duration) {}
func (*Tray) keepRegistered(context.Context)   {}
