package process

import (
	"encoding/binary"
	"slices"
	"strings"
)

// environIn reads macOS's kern.procargs2: the number of arguments, the executable, padding, the arguments and the variables.
// A process that sets its title, as npm does, leaves zeros after it, which gopsutil takes for the end of the variables.
func environIn(procargs []byte) []string {
	if len(procargs) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(procargs[4:]), "\x00")
	parts := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	arguments := min(int(binary.LittleEndian.Uint32(procargs)), len(parts))
	return slices.DeleteFunc(parts[arguments:], func(part string) bool { return !strings.Contains(part, "=") })
}
