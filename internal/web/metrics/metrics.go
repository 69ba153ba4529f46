// Package metrics serves a snapshot in Prometheus's text format. It holds no endpoint and no words of a server's.
package metrics

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/build"
)

// A sample is one value of a metric, with the labels that it has beyond its server's.
type sample struct {
	labels string
	value  float64
}

// A gauge has samples for each server that it knows something about.
type gauge struct {
	name, help string
	of         func(health.Server) []sample
}

var gauges = []gauge{
	{"mcptray_server_up", "Whether the server gives its tools. Absent while mcptray cannot tell.", func(s health.Server) []sample {
		return when(judged(s), boolean(s.State == health.OK))
	}},
	{"mcptray_server_state", "Whether the server is in this state.", states},
	{"mcptray_server_cause_info", "The code of why the server is not ok.", func(s health.Server) []sample {
		if s.Waiting() || s.Reason.IsZero() {
			return nil
		}
		return []sample{{label("cause", string(s.Reason.Cause)), 1}}
	}},
	{"mcptray_server_tools", "The number of tools that the server listed.", func(s health.Server) []sample {
		if s.Waiting() || s.ToolCount == nil {
			return nil
		}
		return []sample{{value: float64(*s.ToolCount)}}
	}},
	{"mcptray_server_check_duration_seconds", "How long the last check took.", func(s health.Server) []sample {
		return when(s.Checked() && !s.Waiting(), s.Elapsed().Seconds())
	}},
	{"mcptray_server_last_check_timestamp_seconds", "When the server was last checked.", func(s health.Server) []sample {
		return timestamp(s.At)
	}},
	{"mcptray_server_certificate_expiry_timestamp_seconds", "When the server's TLS certificate runs out.", func(s health.Server) []sample {
		return timestamp(s.CertificateExpiry)
	}},
	{"mcptray_server_next_check_timestamp_seconds", "When the server's next check is due.", func(s health.Server) []sample {
		return timestamp(s.NextCheck)
	}},
}

func judged(s health.Server) bool { return s.State.Judged() && !s.Waiting() }

func states(s health.Server) (samples []sample) {
	current := s.State
	if s.Waiting() {
		current = health.Skipped
	}
	for _, state := range []health.State{health.OK, health.Warn, health.Dead, health.Off, health.Skipped} {
		samples = append(samples, sample{label("state", string(state)), boolean(state == current)})
	}
	return samples
}

func when(known bool, value float64) []sample {
	if !known {
		return nil
	}
	return []sample{{value: value}}
}

func timestamp(at time.Time) []sample { return when(!at.IsZero(), float64(at.Unix())) }

func boolean(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// Write gives every metric of a snapshot.
func Write(w io.Writer, snapshot *health.Snapshot) error {
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	heading := func(name, help string) { _, _ = fmt.Fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", name, help, name) }
	line := func(name, labels string, value float64) {
		if labels != "" {
			name += "{" + labels[len(","):] + "}"
		}
		_, _ = fmt.Fprintln(out, name, strconv.FormatFloat(value, 'f', -1, 64))
	}
	heading("mcptray_build_info", "The version of mcptray.")
	line("mcptray_build_info", label("version", build.Version()), 1)
	heading("mcptray_problems", "The number of problems with config files, settings and alert destinations.")
	line("mcptray_problems", "", float64(len(snapshot.Problems)))

	identities := make([]string, len(snapshot.Servers))
	for i, server := range snapshot.Servers {
		identities[i] = label("id", server.ID) + label("name", server.Name) + label("transport", string(server.Transport))
	}
	for _, g := range gauges {
		heading(g.name, g.help)
		for i, server := range snapshot.Servers {
			for _, s := range g.of(server) {
				line(g.name, identities[i]+s.labels, s.value)
			}
		}
	}
	return out.Flush()
}

// label begins with its comma. What cannot be printed is spelled out, not dropped, so that two ids stay apart.
func label(name, value string) string {
	var escaped strings.Builder
	for _, r := range value {
		switch {
		case r == '\\' || r == '"':
			escaped.WriteString(`\` + string(r))
		case r == '\n':
			escaped.WriteString(`\n`)
		case !strconv.IsGraphic(r):
			fmt.Fprintf(&escaped, "%U", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return "," + name + `="` + escaped.String() + `"`
}
