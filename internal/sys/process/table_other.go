//go:build !linux

package process

// Every update lists all processes, so the table's rows are current.

func (*Table) addNewest(string) ([]PID, bool) { return nil, false }

func (PID) exists() bool { return true }

// ReleaseOwnCode does nothing: see Linux's.
func ReleaseOwnCode() {}
