package clients

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var continueDev = read.Client{
	Client: spec.Client{
		ID: "continue", Title: "Continue", Graphical: true, IsExtension: true,
		Programs: []spec.Program{{Names: []string{"cn", "continue-binary"}, Paths: []string{"/@continuedev/cli/"}}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		main := read.Source{Path: filepath.Join(continueHome(s), "config.yaml"), Format: read.YAML, ServersAt: serversByName}
		return append([]read.Source{main}, continueBlocks(s, continueHome(s))...)
	},
	KnownAs: []string{".continue/config.yaml"},
	Dialect: read.Dialect{
		Reshape: func(n *document.Node) *document.Node {
			return read.WithField(n, "headers", n.Get("requestOptions", "headers"))
		},
		Timeouts: []spec.TimeoutKey{{Key: "connectionTimeout", Unit: time.Millisecond}},
	},
	Editor:  "Code",
	Prepare: read.Steps{fillContinueSecrets},
	Adjust: func(d *read.Draft) {
		if key := d.Node.Get("apiKey").Scalar(); key != "" && d.Transport != health.Stdio {
			d.SetBearer(key)
		}
	},
	Policy: func(r *read.Reader) read.Policy { return continuePolicy{r} },
}

func continueHome(s *read.Scan) string {
	return s.PathFrom("CONTINUE_GLOBAL_DIR", s.InHome(".continue"))
}

type continuePolicy struct{ *read.Reader }

func (p continuePolicy) ProjectSources(folder string) []read.Source {
	return continueBlocks(p.Scan, filepath.Join(folder, ".continue"))
}

// continueBlocks are the files of an mcpServers folder.
func continueBlocks(s *read.Scan, parent string) []read.Source {
	folder := filepath.Join(parent, "mcpServers")
	var files []read.Source
	for _, name := range s.List(folder) {
		file := read.Source{Path: filepath.Join(folder, name), Minor: true}
		switch filepath.Ext(name) {
		case ".yaml", ".yml":
			file.Format, file.ServersAt = read.YAML, serversByName
		case ".json":
			file.Format, file.ServersAt = read.WholeJSON, wrappedOrSingle(strings.TrimSuffix(name, ".json"))
		default:
			continue
		}
		files = append(files, file)
	}
	return files
}

// wrappedOrSingle allows for a file that is nothing but one server, which is named after it.
func wrappedOrSingle(name string) read.Locator {
	return func(root *document.Node) *document.Node {
		if root.Has("command") || root.Has("url") {
			return document.NewMap(root.Line, []document.Field{{Key: name, Line: root.Line, Value: root}})
		}
		return root.Get("mcpServers")
	}
}

// serversByName turns Continue's list into the usual map. An item that "uses" a block is
// kept in Continue's hub, so it is listed under the block's name.
func serversByName(root *document.Node) *document.Node {
	list := root.Get("mcpServers")
	if !list.Is(document.List) {
		return list
	}
	var fields []document.Field
	for _, item := range list.Items() {
		for _, key := range []string{"name", "uses", "command"} {
			if name := item.Get(key).Scalar(); name != "" {
				fields = append(fields, document.Field{Key: name, Line: item.Line, Value: item})
				break
			}
		}
	}
	return document.NewMap(list.Line, fields)
}

var continueTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\{[^}]*\}\}`) })

func fillContinueSecrets(d *read.Draft) {
	if d.Node.Has("uses") {
		d.Skip(health.CauseClientValue, "uses")
	}
	resolve := d.Bounded(func(reference string) (string, bool) { return continueSecret(d, reference) })
	d.Node = read.MapTexts(d.Node, func(text string) string {
		return continueTemplate().ReplaceAllStringFunc(text, func(written string) string {
			if value, known := resolve(strings.Trim(written, "${} \t")); known {
				return value
			}
			return written
		})
	})
}

// continueSecret gives up on a secret that is in no .env file: it may be kept in the hub.
func continueSecret(d *read.Draft, reference string) (string, bool) {
	name, isSecret := strings.CutPrefix(reference, "secrets.")
	folders := []string{continueHome(d.Reader.Scan)}
	if d.Folder != "" {
		folders = []string{d.Folder, filepath.Join(d.Folder, ".continue"), folders[0]}
	}
	for _, folder := range folders {
		if value := d.Reader.Open(filepath.Join(folder, ".env"), read.Dotenv).Root.Get(name); isSecret && value != nil {
			d.NoteSecret(name, value.Text)
			return value.Text, true
		}
	}
	d.Skip(health.CauseClientValue, "${{ "+reference+" }}")
	return "", false
}
