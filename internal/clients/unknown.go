package clients

import (
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// unknownClient owns a file of unknown origin, so it takes every common spelling.
var unknownClient = read.Client{
	Client: spec.Client{ID: health.UnknownClient, Title: "MCP"},
	Dialect: read.Dialect{
		Reshape:     func(n *document.Node) *document.Node { return flattenCommand(flattenTransport(n)) },
		Command:     []string{"command", "cmd"},
		Env:         []string{"env", "environment", "envs"},
		URL:         []string{"url", "serverUrl", "uri"},
		Headers:     []string{"headers", "http_headers"},
		TypeKey:     []string{"type", "transport", "transportType"},
		HTTPURL:     "httpUrl",
		CommandList: read.ListOptional,
		EnvFile:     true,
		OffSwitch:   read.DisabledTrue | read.EnabledFalse,
		Timeouts:    []spec.TimeoutKey{{Key: "startup_timeout_sec", Unit: time.Second}},
	},
	Variables: []read.Substitution{{
		Forms: read.PlainName | read.WithDefault | read.EnvPrefix | read.FilePrefix | read.WorkspaceFolder | read.EditorNames | read.EditorState,
		In:    read.Everywhere, Unset: read.UnsetKept,
	}},
	Adjust: skipHeadersHelper,
}
