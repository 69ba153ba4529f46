//go:build e2e && linux

package e2e

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

// A witnessBox holds servers that write down how they were started or addressed, each in a file of its name.
type witnessBox struct {
	t      *testing.T
	folder string
	// places fills in the @WORDS@ of a config file or a variable.
	places *strings.Replacer
}

const probeScript = `#!/bin/sh
record="${0%/*}/${0##*/}.seen"
{ tr '\0' '\n' </proc/$$/cmdline | tail -n +3 | sed 's/^/arg /'
  tr '\0' '\n' </proc/$$/environ | sed 's/^/env /'
  echo "cwd $(pwd -P)"; } >"$record.$$"
mv "$record.$$" "$record"
`

func newWitnessBox(t *testing.T, rig *clienttest.Rig, names []string) *witnessBox {
	box := &witnessBox{t: t, folder: filepath.Join(rig.User.Home, "probes")}
	for _, name := range append(names, "shadowed") {
		rig.User.Write("probes/"+name, probeScript+mcptest.BehaviourVariable+"=healthy exec "+mcptest.Command()+"\n")
	}
	web := mcptest.NewServer(t, func(e mcptest.Exchange) bool {
		if e.Method == "tools/list" {
			box.noteRequest(e.HTTP)
			return listFlawed(e)
		}
		return false
	})
	authority := mcptest.NewAuthority(t, "localhost", mcptest.ProxiedHost)
	secure := httptest.NewUnstartedServer(web)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{authority.Leaf}}
	secure.StartTLS()
	legacy := httptest.NewServer(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return serverOfThreeTools() }, nil))
	t.Cleanup(func() {
		secure.CloseClientConnections()
		legacy.CloseClientConnections()
	})
	box.places = strings.NewReplacer(
		"@HOME@", rig.User.Home, "@PROJECT@", rig.Project, "@PROBES@", box.folder, "@HTTP@", web.URL, "@SSE@", legacy.URL+"/sse",
		"@HTTPS@", strings.Replace(secure.URL, "127.0.0.1", "localhost", 1)+"/mcp", "@CA@", authority.File,
		"@PROXIED@", "https://"+mcptest.ProxiedHost+"/mcp", "@PROXY@", mcptest.NewProxy(t, secure.Listener.Addr().String()).URL,
	)
	return box
}

func serverOfThreeTools() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "legacy", Version: "1"}, nil)
	for _, name := range []string{"tool_0", "tool_1", "tool_2"} {
		server.AddTool(&mcp.Tool{Name: name, Description: "Does one thing.", InputSchema: map[string]any{"type": "object"}}, nil)
	}
	return server
}

func (b *witnessBox) noteRequest(request *http.Request) {
	record := "query " + request.URL.RawQuery + "\nheader " + request.Header.Get("X-Probe") +
		"\nauthorization " + request.Header.Get("Authorization")
	if err := os.WriteFile(filepath.Join(b.folder, filepath.Base(request.URL.Query().Get("n"))+".seen"), []byte(record), 0o600); err != nil {
		b.t.Error(err)
	}
}

// take gives a server's record and removes it. Of the environment it keeps what the test planted:
// each client adds variables of its own.
func (b *witnessBox) take(name string, planted []string, withFolder bool) []string {
	path := filepath.Join(b.folder, name+".seen")
	content, _ := os.ReadFile(path) // a server that was never reached has none
	_ = os.Remove(path)
	var lines, variables []string
	for line := range strings.SplitSeq(strings.TrimSuffix(string(content), "\n"), "\n") {
		kind, text, _ := strings.Cut(line, " ")
		variable, _, _ := strings.Cut(text, "=")
		isPlanted := slices.ContainsFunc(planted, func(pair string) bool { return strings.HasPrefix(pair, variable+"=") })
		switch {
		case kind == "env" && (isPlanted || strings.HasPrefix(variable, "E_")):
			variables = append(variables, line)
		case kind != "env" && (kind != "cwd" || withFolder):
			lines = append(lines, line)
		}
	}
	slices.Sort(variables)
	return append(lines, variables...)
}
