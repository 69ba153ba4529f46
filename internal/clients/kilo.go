package clients

import (
	"path/filepath"
	"slices"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
)

// kilo is built on OpenCode, and reads its own files by OpenCode's rules.
var kilo = read.Client{
	Client: spec.Client{
		ID: "kilo", Title: "Kilo Code", IsExtension: true,
		Programs: []spec.Program{{Names: []string{"kilo", "kilocode"}}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		usual := kiloFolder(s)
		files := slices.Concat([]read.Source{{Path: filepath.Join(usual, "config.json")}}, kiloFiles(usual))
		for _, hidden := range kiloHiddenFolders {
			files = append(files, kiloFiles(s.InHome(hidden))...)
		}
		for i := range files {
			files[i].Minor = files[i].Path != filepath.Join(usual, "kilo.json")
		}
		return files
	},
	ProjectFiles: []string{"kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc"},
	Format:       openCode.Format, Strictness: openCode.Strictness, TopKey: openCode.TopKey, MergesKeys: true, DropsFileOverEntry: true,
	Dialect: openCode.Dialect, Variables: openCode.Variables, Adjust: openCode.Adjust,
	Policy: func(r *read.Reader) read.Policy { return kiloPolicy{r, r.IsFolder(kiloFolder(r.Scan))} },
}

var kiloHiddenFolders = []string{".kilocode", ".kilo"}

func kiloFolder(s *read.Scan) string { return filepath.Join(s.XDGConfig(), "kilo") }

func kiloFiles(folder string) []read.Source {
	return append(read.JSONOrJSONC(filepath.Join(folder, "kilo")), read.JSONOrJSONC(filepath.Join(folder, string(openCode.ID)))...)
}

type kiloPolicy struct {
	*read.Reader
	installed bool
}

// ProjectSources takes in OpenCode's only where Kilo is in use, or every user of OpenCode would see two clients.
func (p kiloPolicy) ProjectSources(folder string) []read.Source {
	if !p.installed {
		return p.Reader.ProjectSources(folder)
	}
	files := kiloFiles(folder)
	for _, hidden := range kiloHiddenFolders {
		files = append(files, kiloFiles(filepath.Join(folder, hidden))...)
	}
	return files
}
