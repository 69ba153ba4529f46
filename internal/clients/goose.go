package clients

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var goose = read.Client{
	Client: spec.Client{
		ID: "goose", Title: "Goose",
		Traits:   spec.Traits{LenientReplies: true, TakesFlaws: spec.AnyFlaw},
		Programs: []spec.Program{{Names: []string{"goose", "goosed"}, Lazy: true}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		folder := read.AppDataOrXDG(s, "Block/goose/config", "goose")
		if root := s.PathFrom("GOOSE_PATH_ROOT", ""); root != "" {
			folder = filepath.Join(root, "config")
		}
		return read.Sources(filepath.Join(folder, "config.yaml"))
	},
	Claims:     claimBy(read.Under("extensions")),
	Format:     read.YAML,
	Strictness: read.Strictness{Doubts: document.UTF16},
	TopKey:     "extensions",
	Dialect: read.Dialect{
		Command: []string{"cmd"},
		Env:     []string{"envs"},
		URL:     []string{"uri"},
		Types: map[string]read.Via{
			"stdio": read.ViaStdio, "streamable_http": read.ViaHTTP,
			"builtin": read.NotAServer, "platform": read.NotAServer, "frontend": read.NotAServer, "inline_python": read.NotAServer,
		},
		BareURL:   read.ViaHTTP,
		OffSwitch: read.EnabledFalse,
		Timeouts:  []spec.TimeoutKey{{Key: "timeout", Unit: time.Second}},
	},
	Proxy:  read.RustProxy,
	Adjust: adjustGoose,
}

func adjustGoose(d *read.Draft) {
	own := maps.Collect(d.Pairs("envs", read.InEnv))
	// Goose looks for a secret in its environment before it opens its store.
	for _, name := range d.Node.Get("env_keys").Scalars() {
		if _, written := own[name]; written {
			continue
		}
		if value, set := d.Reader.OwnEnv.Lookup(strings.ToUpper(name)); set {
			own[name], d.Secrets = value, append(d.Secrets, value)
		} else {
			d.Skip(health.CauseClientValue, "env_keys")
		}
	}
	for name, header := range d.Headers {
		d.Headers[name] = read.ShellStyle.Replace(header, func(reference string) (string, bool) {
			value, set := own[reference]
			d.NoteSecret(reference, value)
			return value, set
		})
	}
	slices.Sort(d.Secrets)
	if d.Transport == health.Stdio {
		for name, value := range own {
			d.SetEnv(name, value)
		}
		prependGooseSearchPaths(d)
	}
}

func prependGooseSearchPaths(d *read.Draft) {
	const key = "GOOSE_SEARCH_PATHS"
	m, list := d.Reader.Machine, d.From.Root.Get(key)
	if written, err := document.Parse([]byte(m.Env.Get(key)), document.JSON, nil); err == nil && written.Root != nil {
		list = written.Root
	}
	folders := list.Scalars()
	for i, folder := range folders {
		folders[i] = m.ExpandTilde(folder)
	}
	if len(folders) > 0 {
		d.ChildEnv = d.ChildEnv.With("PATH", strings.Join(append(folders, m.Env.Get("PATH")), m.ListSeparator()))
	}
}
