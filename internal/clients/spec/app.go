package spec

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// An App is an OAuth client that the user has registered with a provider. The zero value leaves everything to mcptray.
type App struct {
	ClientID     string
	ClientSecret string
	// UnsetSecret is the variable that should have given ClientSecret.
	UnsetSecret string
	Callback    Callback
	Scopes      []string
}

// Over fills in what the app leaves open from a weaker one, unless that is another app: a secret belongs to one id.
func (a App) Over(weaker App) App {
	if a.ClientID != "" && weaker.ClientID != "" && a.ClientID != weaker.ClientID {
		return a
	}
	a.ClientID = cmp.Or(a.ClientID, weaker.ClientID)
	if a.ClientSecret == "" && a.UnsetSecret == "" {
		a.ClientSecret, a.UnsetSecret = weaker.ClientSecret, weaker.UnsetSecret
	}
	if a.Callback.Host == "" {
		a.Callback.Host, a.Callback.Path = weaker.Callback.Host, weaker.Callback.Path
	}
	a.Callback.Port = cmp.Or(a.Callback.Port, weaker.Callback.Port)
	if len(a.Scopes) == 0 {
		a.Scopes = weaker.Scopes
	}
	return a
}

// A Callback is the loopback address that the browser returns to. Host and Path are given together or not at all.
type Callback struct {
	Host string
	Port int    // 0 for any
	Path string // as written, since providers compare it letter by letter
}

var errBadCallback = errors.New("not a plain http address on this machine")

// ParseCallback accepts only an address that mcptray can listen on, and that no other machine can reach.
func ParseCallback(text string) (Callback, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" || u.User != nil || strings.ContainsAny(text, "?#") {
		return Callback{}, errBadCallback
	}
	callback := Callback{Host: u.Hostname(), Path: u.EscapedPath()}
	address, _ := netip.ParseAddr(callback.Host)
	if callback.Host != "localhost" && !address.IsLoopback() {
		return Callback{}, errBadCallback
	}
	if u.Port() == "" {
		return callback, nil
	}
	callback.Port, err = ParsePort(u.Port())
	return callback, err
}

// ParsePort reads a port that can be registered, so not 0.
func ParsePort(text string) (int, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, errors.New("not a port")
	}
	return int(port), nil
}
