package clients

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var qwen = read.Client{
	Client: spec.Client{
		ID: "qwen", Title: "Qwen Code",
		VariableSyntax: "$NAME",
		Programs: []spec.Program{{
			Names: []string{"qwen"}, Paths: []string{"/qwen-code/"},
			Habits:            spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true},
			ChoosingArguments: []string{"--allowed-mcp-server-names"},
		}},
	},
	UserFiles:    func(s *read.Scan) []read.Source { return read.Sources(qwenFile(s, "settings.json")) },
	ProjectFiles: []string{".qwen/settings.json"},
	Format:       read.JSONWith(document.Shape{"env": nil}),
	Strictness:   read.Strictness{Doubts: document.TrailingComma | document.UTF16},
	Dialect: read.Dialect{
		HTTPURL: "httpUrl", Untyped: true, URLFirst: true, BareURL: read.ViaSSE, OnlyTools: "includeTools", ExceptTools: "excludeTools",
		Timeouts: []spec.TimeoutKey{{Key: "timeout", Unit: time.Millisecond}},
	},
	Variables:       []read.Substitution{{Brackets: read.ShellStyle, Forms: read.PlainName, In: read.Everywhere, Unset: read.UnsetKept}},
	ProjectEnvFiles: []string{".env", ".qwen/.env"},
	Proxy:           read.OneProxy,
	Prepare:         read.Steps{loadQwenVariables},
	Policy:          newQwenPolicy,
}

func qwenFile(s *read.Scan, name string) string {
	return filepath.Join(s.PathFrom("QWEN_HOME", s.InHome(".qwen")), name)
}

// loadQwenVariables adds what the environment lacks from a project's .env file and both of the user's.
// The settings' env comes too late for references, and reaches only the child.
func loadQwenVariables(d *read.Draft) {
	r := d.Reader
	files := []string{qwenFile(r.Scan, ".env"), r.InHome(".env")}
	if d.Project != "" {
		own := []string{filepath.Join(d.Project, ".qwen", ".env"), filepath.Join(d.Project, ".env")}
		if first := slices.IndexFunc(own, r.Exists); first >= 0 {
			files = slices.Insert(files, 0, own[first])
		}
	}
	env := r.OwnEnv
	for _, path := range files {
		env = completed(env, r.Open(path, read.Dotenv).Root)
	}
	d.UseVariables(env)
	d.ChildEnv = completed(env, d.From.Root.Get("env"))
	for _, settings := range r.Layers {
		d.ChildEnv = completed(d.ChildEnv, settings.Root.Get("env"))
	}
}

// completed gives a value to the variables that are unset or empty.
func completed(env read.Env, variables *document.Node) read.Env {
	for _, variable := range variables.Fields() {
		if env.Get(variable.Key) == "" {
			env = env.With(variable.Key, variable.Value.Scalar())
		}
	}
	return env
}

type qwenPolicy struct {
	*read.Reader
	approvals read.FolderIndex
}

func newQwenPolicy(r *read.Reader) read.Policy {
	path := r.PathFrom("QWEN_CODE_MCP_APPROVALS_PATH", qwenFile(r.Scan, "mcpApprovals.json"))
	return qwenPolicy{r, read.IndexFolders(r.Machine, r.OpenSupport(path, read.WholeJSON, "").Root)}
}

func (p qwenPolicy) Projects() []string { return p.approvals.Folders }

func (p qwenPolicy) Review(in read.Project, servers []read.Definition) []read.Definition {
	isProject := in.Folder != "" && len(servers) > 0
	settings := slices.Clone(p.Layers)
	if isProject {
		settings = append(settings, servers[0].From)
	}
	switchOffByLists(servers, settings, matchedBy)
	if isProject {
		read.Before(servers, func(d *read.Draft) { applyQwenAnswer(d, p.approvals.Get(in.Folder).Get(d.Name)) })
	}
	return servers
}

// applyQwenAnswer follows the user's answer only while the entry, with its variables filled in, is the one that was asked about.
func applyQwenAnswer(d *read.Draft, answer *document.Node) {
	trial := *d // a key that is not read must not blame the entry for a variable
	filled := read.MapTexts(d.Node, func(text string) string { return trial.Substitute(text, read.Everywhere) })
	same, status := answer.Get("hash").Scalar() == qwenHash(filled), answer.Get("status").Scalar()
	switch title := d.Reader.Client.Title; {
	case same && status == "approved":
	case same && status == "rejected":
		d.Settle(spec.SwitchedOff, health.CauseRejected.With(title))
	case status == "approved" && !trial.Mistake.IsZero(): // Qwen Code may have had a variable that we lack
		d.Settle(spec.Unknowable, trial.Mistake)
	default:
		d.Settle(spec.SwitchedOff, health.CauseApprovalPending.With(title))
	}
}

// qwenHash is that of packages/core/src/mcp/configHash.ts. Canonical JSON is what JavaScript writes once the keys are sorted.
func qwenHash(entry *document.Node) string {
	members, _ := entry.Plain().(map[string]any)
	for _, key := range []string{"scope", "extensionName", "description"} {
		delete(members, key)
	}
	encoded, _ := json.Marshal(members) // neither step fails on what was read from JSON
	text := jsontext.Value(encoded)
	_ = text.Canonicalize()
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// matchedBy picks the servers whose names fit one of a list of patterns.
func matchedBy(patterns *document.Node) func(read.Definition) bool {
	return func(d read.Definition) bool {
		return slices.ContainsFunc(patterns.Scalars(), func(pattern string) bool { return read.MatchesWildcards(pattern, d.Name) })
	}
}
