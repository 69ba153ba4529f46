package clients

import (
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
)

const ampTopKey = "amp.mcpServers"

var amp = read.Client{
	Client: spec.Client{
		ID: "amp", Title: "Amp",
		Programs: []spec.Program{{Names: []string{"amp"}, Paths: []string{"/@sourcegraph/amp/"}}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		return read.JSONOrJSONC(s.InHome(".config", "amp", "settings"))
	},
	ProjectFiles: []string{".amp/settings.json"},
	KnownAs:      []string{"amp/settings.json", "amp/settings.jsonc"},
	Format:       &read.Format{Keep: document.Shape{ampTopKey: nil, "mcpServers": nil}, Validate: read.WantSettings},
	TopKey:       ampTopKey,
	Variables:    []read.Substitution{{Forms: read.PlainName, In: read.Everywhere}},
}
