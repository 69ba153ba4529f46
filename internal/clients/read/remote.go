package read

import (
	"cmp"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// SetBearer sends a token, and keeps it out of every output.
func (d *Draft) SetBearer(token string) {
	d.Secrets = append(d.Secrets, token)
	d.SetHeader("Authorization", "Bearer "+token)
}

// ReadBearerVariable sends the token in the variable that a key names. Without one the client gives up on the entry.
func (d *Draft) ReadBearerVariable(key, headersKey string) {
	name := d.Node.Get(key).Scalar()
	if token := d.Reader.OwnEnv.Get(name); token != "" {
		d.SetBearer(token)
		return
	}
	unset := health.CauseUnsetVar.With(ShowableName(name))
	d.Settle(spec.Refused, cmp.Or(d.NotAName(name, key, headersKey), unset))
}

// IsLoopback takes only localhost and loopback addresses, as the clients do.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

var editorProxySettings = Format{Keep: document.Shape{"http.proxy": nil, "http.noProxy": nil}}

// connection is how the client would reach the entry's URL.
func (d *Draft) connection() *network.Route {
	c := d.Reader.Client
	if c.ID == health.UnknownClient {
		return nil
	}
	route := network.RouteFrom(d.Reader.OwnEnv.Get)
	route.SystemProxy = d.Graphical
	if folder := cmp.Or(d.From.Editor, c.Editor); folder != "" {
		d.followEditor(route, folder)
	}
	if c.Proxy != nil {
		c.Proxy(d, route)
	}
	return route
}

// OneProxy is for a client in which one proxy serves both schemes.
func OneProxy(_ *Draft, route *network.Route) {
	either := cmp.Or(route.Proxy.HTTPS, route.Proxy.HTTP)
	route.Proxy.HTTP, route.Proxy.HTTPS = either, either
}

// RustProxy is for a client written in Rust, which reads ALL_PROXY and not Node's switch for certificates.
func RustProxy(d *Draft, route *network.Route) {
	everything := cmp.Or(d.Reader.OwnEnv.Get("all_proxy"), d.Reader.OwnEnv.Get("ALL_PROXY"))
	route.Proxy.HTTP, route.Proxy.HTTPS = cmp.Or(route.Proxy.HTTP, everything), cmp.Or(route.Proxy.HTTPS, everything)
	route.Unverified = false
}

// followEditor lets the editor's own setting outrank the variables.
func (d *Draft) followEditor(route *network.Route, folder string) {
	settings := d.Reader.Open(filepath.Join(d.Reader.AppData(), folder, "User", "settings.json"), &editorProxySettings).Root
	if proxy := strings.TrimSpace(settings.Get("http.proxy").Scalar()); proxy != "" {
		route.Proxy.HTTP, route.Proxy.HTTPS = proxy, proxy
	}
	route.Proxy.Bypass = cmp.Or(strings.Join(settings.Get("http.noProxy").Scalars(), ","), route.Proxy.Bypass)
}

// OAuthKeys say where a client's entry names an OAuth app. Each is a path with dots.
type OAuthKeys struct {
	ID, Secret, Scopes, Port, URL string
	// FilePort and FileURL are at the top of the file, for all of its entries.
	FilePort, FileURL string
	// Usual is where the client has the browser return to, and so what the user has registered.
	Usual spec.Callback
}

// readApp reads the OAuth app that an entry names. A secret that the client keeps in a store of its own is left there.
func (d *Draft) readApp() {
	keys := d.Reader.Client.OAuth
	if d.URL == "" {
		return
	}
	id, _ := d.appValue(d.at(keys.ID).Scalar())
	if id == "" {
		return
	}
	d.App = spec.App{ClientID: id, Callback: d.appCallback(keys)}
	d.App.ClientSecret, d.App.UnsetSecret = d.appValue(d.at(keys.Secret).Scalar())
	scopes := d.at(keys.Scopes)
	for _, written := range append(scopes.Scalars(), scopes.Scalar()) {
		filled, _ := d.appValue(written)
		d.App.Scopes = append(d.App.Scopes, strings.Fields(filled)...)
	}
}

func (d *Draft) appCallback(keys OAuthKeys) spec.Callback {
	portText, _ := d.appValue(cmp.Or(d.at(keys.Port).Scalar(), d.atTop(keys.FilePort)))
	port, _ := spec.ParsePort(portText)
	address, _ := d.appValue(cmp.Or(d.at(keys.URL).Scalar(), d.atTop(keys.FileURL)))
	callback, err := spec.ParseCallback(address)
	if err != nil {
		callback = keys.Usual
		callback.Port = cmp.Or(port, callback.Port)
	}
	callback.Port = cmp.Or(callback.Port, port)
	return callback
}

// atTop gives the value of a key in the strongest of the user's files that has it.
func (d *Draft) atTop(key string) string {
	for _, file := range slices.Backward(d.Reader.Layers) {
		if key != "" && file.Root.Has(key) {
			return file.Root.Get(key).Scalar()
		}
	}
	return ""
}

// appValue fills in a value's variables, or else names the one that it lacks. It works on a copy of the
// draft: the server can be checked whatever becomes of its app.
func (d *Draft) appValue(written string) (value, unset string) {
	trial := *d
	trial.Standing, trial.Reason, trial.Mistake, trial.Secrets = spec.Loaded, health.Reason{}, health.Reason{}, nil
	value = trial.Substitute(written, InHeaders)
	if trouble := cmp.Or(trial.Reason, trial.Mistake); !trouble.IsZero() {
		return "", cmp.Or(trouble.Arg("variable"), trouble.Arg("key"), "…")
	}
	return value, ""
}
