package livetest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Server gives the copy with the pid of the server itself, below any wrappers.
func (c Copy) Server() Copy {
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(c.PID) + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		first, _, _ := strings.Cut(string(children), " ")
		if child, err := strconv.Atoi(first); err == nil {
			c.PID = child
			return c.Server()
		}
	}
	return c
}
