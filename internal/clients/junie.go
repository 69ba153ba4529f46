package clients

import (
	"strings"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
)

const junieFile = ".junie/mcp/mcp.json"

var junie = read.Client{
	Client: spec.Client{
		ID: "junie", Title: "Junie", Graphical: true,
		Programs: []spec.Program{
			{Names: []string{"junie"}},
			{
				Graphical: true, Lazy: true,
				Names: strings.Fields(`idea idea64 pycharm pycharm64 webstorm webstorm64 goland goland64 phpstorm phpstorm64
					rider rider64 clion clion64 rubymine rubymine64 rustrover rustrover64`),
			},
		},
	},
	UserFiles:    read.InHome(junieFile),
	ProjectFiles: []string{junieFile},
	Format:       read.JSONC,
	Dialect:      read.Dialect{OffSwitch: read.DisabledTrue | read.EnabledFalse},
	Variables:    read.UnknownVariables,
}
