// Package settings reads mcptray's optional config.yaml. It never rewrites it.
package settings

import (
	"cmp"
	"math"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// Defaults and limits.
const (
	DefaultInterval     = 5 * time.Minute
	MinInterval         = 15 * time.Second
	DefaultTimeout      = 10 * time.Second
	DefaultStdioTimeout = 30 * time.Second
)

// Settings are the file's values with the flags laid over them. A zero value means
// "not set".
type Settings struct {
	Interval, StdioInterval time.Duration
	// AutoStdioInterval asks for the automatic interval of commands even though Interval is set.
	AutoStdioInterval     bool
	Timeout, StdioTimeout time.Duration
	// TimeoutIsFlag and StdioTimeoutIsFlag let a flag win over per-server values too.
	TimeoutIsFlag, StdioTimeoutIsFlag bool

	Only     []string // --config; it has no key
	Configs  []string
	Profile  string
	Clients  []health.Client
	Projects []string
	EDT      edt.Settings

	Listen            string
	MetricsListen     string
	Alerts            []Alert
	Language          string
	NoPortWatch       bool
	NoClientWatch     bool
	NoLoginShell      bool
	NotifyToolChanges bool

	Servers map[string]Server // by name or id
}

// Server are the settings for one server.
type Server struct {
	Interval, Timeout time.Duration
	Ignore            bool
	Automatic         *bool    // the menu's "Check automatically", for those with no menu
	App               spec.App // as written; AppFor gives the one in force
	Call              *Call    // read through Granted, never through For
}

// For gives an entry's own settings; those under its id win over those under its name,
// except that either can ignore it.
func (s Settings) For(e spec.Entry) Server {
	server := s.Servers[e.Name]
	if len(s.Servers) == 0 {
		return server
	}
	exact := s.Servers[e.ID()]
	return Server{
		Interval: cmp.Or(exact.Interval, server.Interval), Timeout: cmp.Or(exact.Timeout, server.Timeout),
		Ignore: exact.Ignore || server.Ignore, Automatic: cmp.Or(exact.Automatic, server.Automatic),
	}
}

// DefaultPath is where the file lies unless --settings says otherwise; "" if the user has no home.
func DefaultPath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "mcptray", "config.yaml")
}

// ParseDuration reads 90s, 5m or bare seconds, and wants at least minimum.
func ParseDuration(text string, minimum time.Duration) (time.Duration, error) {
	return parseIn("s", text, minimum)
}

// parseIn gives the unit only to a bare number: 1h30 does not mean 1h30s.
func parseIn(unit, text string, minimum time.Duration) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += unit
	}
	duration, err := time.ParseDuration(text)
	switch {
	case err != nil || duration <= 0 || duration > math.MaxInt64/16: // room for the back-off to multiply it
		return 0, i18n.NewError(i18n.UsageWantDuration)
	case duration < minimum:
		return 0, i18n.NewError(i18n.UsageWantAtLeast, "least", minimum.String())
	}
	return duration, nil
}

// ErrNotLoopback refuses an address that other machines could reach.
var ErrNotLoopback = i18n.NewError(i18n.UsageWantLoopback)

// ParseListen reads host:port or a bare port, and gives a loopback address to listen on.
func ParseListen(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "localhost", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", i18n.NewError(i18n.UsageWantAddress)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if address, err := netip.ParseAddr(host); err != nil || !address.IsLoopback() {
		return "", ErrNotLoopback
	}
	return net.JoinHostPort(host, port), nil
}
