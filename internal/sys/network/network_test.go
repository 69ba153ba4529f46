package network

import (
	"net"
	"strings"
	"testing"
)

// machine reads links written as "name=address,address", or "name@hardware=address".
func machine(descriptions ...string) State {
	var links []link
	for _, description := range descriptions {
		name, addresses, _ := strings.Cut(description, "=")
		name, hardware, _ := strings.Cut(name, "@")
		found := link{name: name, hardware: hardware}
		for address := range strings.SplitSeq(addresses, ",") {
			found.addresses = append(found.addresses, net.ParseIP(address))
		}
		links = append(links, found)
	}
	return stateOf(links)
}

func TestOffline(t *testing.T) {
	for _, c := range []struct {
		name    string
		links   []string
		offline bool
	}{
		{"no interface", nil, true},
		{"no lease", []string{"eth0=169.254.3.4,fe80::1"}, true},
		{"containers and machines", []string{"docker0=172.17.0.1", "br-0123456789ab=172.18.0.1", "vEthernet (WSL)=172.20.0.1"}, true},
		{"VirtualBox on Windows", []string{"Ethernet 2@0a:00:27:00:00:0c=192.168.56.1"}, true},
		{"inside VirtualBox", []string{"Ethernet@08:00:27:3a:11:0c=10.0.2.15"}, false},
		{"a tunnel with nothing under it", []string{"tailscale0=100.64.0.1"}, true},
		{"a LAN with no internet", []string{"eth0=192.168.1.5"}, false},
		{"a LAN on IPv6", []string{"en0=fd00::5"}, false},
		{"a LAN through a bridge", []string{"br-lan=10.0.0.2"}, false},
		{"a LAN through Hyper-V", []string{"vEthernet (External)=10.0.0.2"}, false},
		{"a LAN and a tunnel", []string{"wlan0=10.0.0.2", "tun0=10.8.0.2"}, false},
	} {
		if got := machine(c.links...); got.Offline != c.offline {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestWhatCountsAsAChangeOfNetwork(t *testing.T) {
	home := machine("wlan0=192.168.1.5,2001:db8:1::a")
	for _, c := range []struct {
		name    string
		now     State
		changed bool
	}{
		{"another LAN", machine("wlan0=10.0.0.7,2001:db8:1::a"), true},
		{"a VPN", machine("wlan0=192.168.1.5,2001:db8:1::a", "tun0=10.8.0.2"), true},
		{"a new privacy address", machine("wlan0=2001:db8:1::b,2001:db8:1::c,192.168.1.5"), false},
		{"a container", machine("docker0=172.17.0.1", "wlan0=192.168.1.5,2001:db8:1::a"), false},
	} {
		if (c.now != home) != c.changed {
			t.Errorf("%s: %+v after %+v", c.name, c.now, home)
		}
	}
}
