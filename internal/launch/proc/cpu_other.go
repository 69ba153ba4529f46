//go:build unix && !linux && !darwin

package proc

import "time"

// cpu is not known here, which leaves what the command itself has waited for.
func (group) cpu() time.Duration { return 0 }
