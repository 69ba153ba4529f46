// Package network tells whether this machine is online, and which proxy and certificate authorities a client uses.
// It sends no traffic.
package network

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// A State differs from an earlier one if the machine has changed networks.
type State struct {
	Offline   bool
	Addresses string
}

// A link is one interface that is up, with its usable addresses.
type link struct {
	name      string
	hardware  string
	addresses []net.IP
}

// Look reads the interfaces. If they cannot be read, the machine counts as online.
func Look() State {
	interfaces, err := net.Interfaces()
	if err != nil {
		return State{}
	}
	var links []link
	for _, candidate := range interfaces {
		if candidate.Flags&(net.FlagUp|net.FlagRunning|net.FlagLoopback) != net.FlagUp|net.FlagRunning {
			continue
		}
		found := link{name: candidate.Name, hardware: candidate.HardwareAddr.String()}
		addresses, err := candidate.Addrs()
		if err != nil {
			return State{}
		}
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok {
				found.addresses = append(found.addresses, network.IP)
			}
		}
		links = append(links, found)
	}
	return stateOf(links)
}

var (
	// hostOnly interfaces lead to containers and virtual machines, and are up even when the machine is offline.
	hostOnly = []string{"docker", "veth", "virbr", "vmnet", "vboxnet", "podman", "lxc", "lxd", "cni", "bridge1",
		"vEthernet (WSL", "vEthernet (Default", "VMware", "VirtualBox"}
	// Docker names a bridge by its network's id; br-lan and the like are real networks.
	dockerBridge = regexp.MustCompile(`^br-[0-9a-f]{12}$`)
	// A tunnel coming up is a change of network, but it is no network by itself.
	tunnels = []string{"tun", "utun", "wg", "tailscale", "Tailscale", "zt"}
)

// virtualBoxHost begins the hardware address of VirtualBox's host-only adapters, which Windows may call just "Ethernet 2".
const virtualBoxHost = "0a:00:27:"

func stateOf(links []link) State {
	state := State{Offline: true}
	var seen []string
	for _, l := range links {
		if hasPrefix(l.name, hostOnly) || dockerBridge.MatchString(l.name) || strings.HasPrefix(l.hardware, virtualBoxHost) {
			continue
		}
		for _, address := range l.addresses {
			if !address.IsGlobalUnicast() { // private ranges pass: a LAN is a network
				continue
			}
			if address.To4() == nil {
				address = address.Mask(net.CIDRMask(64, 128)) // privacy addresses rotate within one network
			}
			seen = append(seen, address.String())
			state.Offline = state.Offline && hasPrefix(l.name, tunnels)
		}
	}
	slices.Sort(seen)
	state.Addresses = strings.Join(slices.Compact(seen), " ")
	return state
}

func hasPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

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
