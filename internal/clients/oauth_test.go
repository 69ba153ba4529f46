package clients

import (
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestTheAppThatAnEntryNames(t *testing.T) {
	at := func(host string, port int, path string) spec.Callback {
		return spec.Callback{Host: host, Port: port, Path: path}
	}
	const url, remote = `"url": "http://h", `, `"type": "remote", "url": "http://h", `
	scopes := []string{"a", "b"}
	for _, c := range []struct {
		id     health.Client
		fields string
		want   spec.App
	}{
		{"claude-code", url + `"type": "http", "oauth": {"clientId": "x", "scopes": "a b", "callbackPort": 3118}`,
			spec.App{ClientID: "x", Scopes: scopes, Callback: at("localhost", 3118, "/callback")}},
		{"cursor", url + `"auth": {"CLIENT_ID": "x", "CLIENT_SECRET": "${env:SET}", "scopes": ["a", "b"]}`,
			spec.App{ClientID: "x", ClientSecret: "s", Scopes: scopes, Callback: at("localhost", 8787, "/callback")}},
		{"cursor", url + `"auth": {"CLIENT_ID": "x", "CLIENT_SECRET": "${env:UNSET}"}`,
			spec.App{ClientID: "x", UnsetSecret: "UNSET", Callback: at("localhost", 8787, "/callback")}},
		{"cursor", url + `"auth": {"CLIENT_ID": "${env:UNSET}", "CLIENT_SECRET": "s"}`, spec.App{}},
		{"cursor", url + `"oauth": {"clientId": "x"}`, spec.App{}},
		{"vscode", url + `"oauth": {"clientId": "x"}`, spec.App{ClientID: "x", Callback: at("127.0.0.1", 33418, "/")}},
		{"gemini", url + `"oauth": {"clientId": "x", "clientSecret": "$SET", "redirectUri": "http://localhost:7777/r"}`,
			spec.App{ClientID: "x", ClientSecret: "s", Callback: at("localhost", 7777, "/r")}},
		{"gemini", url + `"oauth": {"clientId": "x", "redirectUri": "https://elsewhere.example/r"}`,
			spec.App{ClientID: "x", Callback: at("localhost", 0, "/oauth/callback")}},
		{"codex", "url = 'http://h'\nscopes = ['a', 'b']\noauth = {client_id = 'x', callback_port = 5555}",
			spec.App{ClientID: "x", Scopes: scopes, Callback: at("", 5555, "")}},
		{"opencode", remote + `"oauth": {"clientId": "x", "clientSecret": "{env:SET}", "scope": "a b", "callbackPort": 5555}`,
			spec.App{ClientID: "x", ClientSecret: "s", Scopes: scopes, Callback: at("127.0.0.1", 5555, "/mcp/oauth/callback")}},
		{"opencode", remote + `"oauth": {}`, spec.App{}},
	} {
		got := withServer(t, c.id, c.fields, "SET=s").only()
		equal(t, got.App, c.want)
		if got.Standing != spec.Loaded || !got.Mistake.IsZero() {
			t.Errorf("%s: its app has cost the entry: %v, %v", c.fields, got.Reason, got.Mistake)
		}
	}
}

func TestCodexSetsTheCallbackForItsWholeFile(t *testing.T) {
	m := newMachine(t)
	m.write(".codex/config.toml", `mcp_oauth_callback_port = 5555
mcp_oauth_callback_url = "http://localhost/back"
[mcp_servers.a]
url = "http://h"
oauth.client_id = "x"`)
	equal(t, m.only().App.Callback, spec.Callback{Host: "localhost", Port: 5555, Path: "/back"})
}
