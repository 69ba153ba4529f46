package record

import (
	"fmt"
	"testing"
)

func TestTheRecordOfDSHsPlugin(t *testing.T) {
	w := open(t, "dsh")
	log := func(home string, pid int, events ...string) {
		for _, event := range events {
			w.add(fmt.Sprintf("%s/mcptray/%d.log", home, pid), w.stamp()+" "+event+` "edt"`+"\n")
		}
	}
	log(".dsh", pid+1, "gave-up")
	w.want("unknown", "edt") // without the plugin there is no file, and nothing is amiss
	for _, step := range []struct {
		events []string
		want   string
	}{
		{[]string{"retrying"}, "trying"},
		{[]string{"gave-up"}, "gave-up"},
		{[]string{"connected", "call-failed"}, "connected"},
		{[]string{"call-unreachable", "call-refused"}, "connected 2-refused"},
		{[]string{"call-timed-out"}, "connected 1-timed-out"},
		{[]string{"call-passed", "session-lost"}, "gave-up was-connected"},
		{[]string{"reconnecting"}, "trying was-connected dropped"},
		{[]string{"connected", "stopped"}, "unknown was-connected stopped dropped"},
	} {
		log(".dsh", pid, step.events...)
		w.want(step.want, "edt")
	}

	w.env = append(w.env, "DSH_HOME=~/other")
	w.restart()
	log("other", pid, "connected")
	w.want("connected", "edt")
}
