package network

import "golang.org/x/sys/windows/registry"

// readSystemProxy passes over "detect automatically", which is on by default and rarely finds anything.
func readSystemProxy() Proxy {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.QUERY_VALUE)
	if err != nil {
		return Proxy{}
	}
	defer func() { _ = key.Close() }()
	text := func(name string) string {
		value, _, _ := key.GetStringValue(name) // a value that was never set is absent
		return value
	}
	var proxy Proxy
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled != 0 {
		proxy = parseWindows(text("ProxyServer"), text("ProxyOverride"))
	}
	proxy.Scripted = text("AutoConfigURL") != ""
	return proxy
}
