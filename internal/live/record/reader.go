package record

import (
	"time"

	"mcptray/internal/clients/spec"
)

// A Process is a running client: the process that holds the servers.
type Process struct {
	PID     int
	Started time.Time
	Folder  string
	Environ func() []string // may be nil, or give nothing, where the system does not tell
}

// A Reader follows the records of one process. It holds nothing open between reads, and is not safe for concurrent use.
type Reader struct {
	log     spec.Log
	process Process
}

// NewReader reads nothing yet.
func NewReader(log spec.Log, process Process) *Reader {
	return &Reader{log: log, process: process}
}

// Read gives the records of those servers that have any, by the names that the client uses.
// unreadable says that the client's records exist, or should, and cannot be read or understood.
func (r *Reader) Read(servers []string) (records map[string]Record, unreadable bool) {
	return nil, false
}
