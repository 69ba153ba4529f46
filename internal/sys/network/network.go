// Package network knows this machine's way out, and contacts nobody to learn it: whether there is a network,
// and which proxy and certificate authorities a client uses.
package network

import (
	"net"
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
		found := link{name: candidate.Name}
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
	return judge(links)
}

var (
	// hostOnly interfaces lead to containers and virtual machines, and are up on an aeroplane too.
	hostOnly = []string{"docker", "veth", "virbr", "vmnet", "vboxnet", "podman", "lxc", "lxd", "cni", "bridge1",
		"vEthernet (WSL", "vEthernet (Default", "VMware", "VirtualBox"}
	// Docker names a bridge by its network's id; br-lan and the like are real networks.
	dockerBridge = regexp.MustCompile(`^br-[0-9a-f]{12}$`)
	// A tunnel coming up is a change of network, but it is no network by itself.
	tunnels = []string{"tun", "utun", "wg", "tailscale", "Tailscale", "zt"}
)

func judge(links []link) State {
	state := State{Offline: true}
	var seen []string
	for _, l := range links {
		if hasPrefix(l.name, hostOnly) || dockerBridge.MatchString(l.name) {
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
