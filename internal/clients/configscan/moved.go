// Package configscan has moved to package read. These names serve the callers that have yet to follow.
package configscan

import "mcptray/internal/clients/read"

// The moved types.
type (
	Cache   = read.Cache
	Format  = read.Format
	Machine = read.Machine
	Scan    = read.Scan
)

// Resolve is read.Resolve.
var Resolve = read.Resolve
