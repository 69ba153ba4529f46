//go:build unix && !linux && !darwin

package proc

import "os/exec"

// The other systems' process tables are not read, so a launch is ended whatever it is doing.

func (group) members() []int { return nil }
func allPIDs() []int         { return nil }
func environOf(int) []string { return nil }
func mark(*exec.Cmd) string  { return "" }
func findGroup(string) group { return 0 }
