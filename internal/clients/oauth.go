package clients

import (
	"cmp"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// appKeys say where a client's entry names an OAuth app. Each is a path with dots.
type appKeys struct {
	id, secret, scopes, port, url string
	// filePort and fileURL are at the top of the file, for all of its entries.
	filePort, fileURL string
	// usual is where the client has the browser return to, and so what the user has registered.
	usual spec.Callback
}

var appKeysOf = map[health.Client]appKeys{
	"claude-code": {
		id: "oauth.clientId", scopes: "oauth.scopes", port: "oauth.callbackPort",
		usual: spec.Callback{Host: "localhost", Path: "/callback"},
	},
	"cursor": {
		id: "auth.CLIENT_ID", secret: "auth.CLIENT_SECRET", scopes: "auth.scopes",
		usual: spec.Callback{Host: "localhost", Port: 8787, Path: "/callback"},
	},
	"vscode": {id: "oauth.clientId", usual: spec.Callback{Host: "127.0.0.1", Port: 33418, Path: "/"}},
	"gemini": {
		id: "oauth.clientId", secret: "oauth.clientSecret", scopes: "oauth.scopes", url: "oauth.redirectUri",
		usual: spec.Callback{Host: "localhost", Path: "/oauth/callback"},
	},
	"codex": {
		id: "oauth.client_id", scopes: "scopes", port: "oauth.callback_port",
		filePort: "mcp_oauth_callback_port", fileURL: "mcp_oauth_callback_url",
	},
	"opencode": {
		id: "oauth.clientId", secret: "oauth.clientSecret", scopes: "oauth.scope", port: "oauth.callbackPort", url: "oauth.redirectUri",
		usual: spec.Callback{Host: "127.0.0.1", Port: 19876, Path: "/mcp/oauth/callback"},
	},
}

// readApp reads the OAuth app that an entry names. A secret that the client keeps in a store of its own is left there.
func (d *draft) readApp() {
	keys, known := appKeysOf[d.Client]
	if !known || d.URL == "" {
		return
	}
	id, _ := d.appValue(d.at(keys.id).Scalar())
	if id == "" {
		return
	}
	d.App = spec.App{ClientID: id, Callback: d.appCallback(keys)}
	d.App.ClientSecret, d.App.UnsetSecret = d.appValue(d.at(keys.secret).Scalar())
	scopes := d.at(keys.scopes)
	for _, written := range append(scopes.Scalars(), scopes.Scalar()) {
		filled, _ := d.appValue(written)
		d.App.Scopes = append(d.App.Scopes, strings.Fields(filled)...)
	}
}

func (d *draft) appCallback(keys appKeys) spec.Callback {
	portText, _ := d.appValue(cmp.Or(d.at(keys.port).Scalar(), d.atTop(keys.filePort)))
	port, _ := spec.ParsePort(portText)
	address, _ := d.appValue(cmp.Or(d.at(keys.url).Scalar(), d.atTop(keys.fileURL)))
	callback, err := spec.ParseCallback(address)
	if err != nil {
		callback = keys.usual
		callback.Port = cmp.Or(port, callback.Port)
	}
	callback.Port = cmp.Or(callback.Port, port)
	return callback
}

func (d *draft) at(path string) *document.Node {
	if path == "" {
		return nil
	}
	return d.node.Get(strings.Split(path, ".")...)
}

// atTop gives the value of a key in the strongest of the user's files that has it.
func (d *draft) atTop(key string) string {
	for _, file := range slices.Backward(d.reading.layers) {
		if key != "" && file.root.Has(key) {
			return file.root.Get(key).Scalar()
		}
	}
	return ""
}

// appValue fills in a value's variables, or else names the one that it lacks. It works on a copy of the
// draft: the server can be checked whatever becomes of its app.
func (d *draft) appValue(written string) (value, unset string) {
	trial := *d
	trial.Standing, trial.Reason, trial.Slip, trial.Secrets = spec.Loaded, health.Reason{}, health.Reason{}, nil
	value = trial.substitute(written, inHeaders)
	if trouble := cmp.Or(trial.Reason, trial.Slip); !trouble.IsZero() {
		return "", cmp.Or(trouble.Subject, "…")
	}
	return value, ""
}
