//go:build darwin && !cgo

package tray

import "context"

// Supported reports whether this build has a tray.
const Supported = false

// Run fails: on macOS the tray needs cgo.
func (*Tray) Run(context.Context) error { return ErrUnsupported }
