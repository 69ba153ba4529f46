package network

import (
	"net/netip"
	"strings"
)

// IsLoopback reports whether a URL's host names this machine.
func IsLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return IsLocalhost(host)
}

// IsLocalhost reports whether a name always means this machine.
func IsLocalhost(host string) bool {
	host = strings.ToLower(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
