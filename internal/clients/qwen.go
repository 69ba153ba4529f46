package clients

import (
	"path/filepath"
	"slices"
	"time"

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
		p.applyApprovals(p.approvals.Get(in.Folder), servers)
	}
	return servers
}

// applyApprovals goes by name. Qwen Code also asks again once an entry has changed, which is not followed here.
func (p qwenPolicy) applyApprovals(record *document.Node, servers []read.Definition) {
	answer := func(d read.Definition) string { return record.Get(d.Name, "status").Scalar() }
	title := p.Client.Title
	read.SwitchOff(servers, health.CauseRejected.With(title),
		func(d read.Definition) bool { return answer(d) == "rejected" })
	read.SwitchOff(servers, health.CauseApprovalPending.With(title),
		func(d read.Definition) bool { return answer(d) != "approved" })
}

// matchedBy picks the servers whose names fit one of a list of patterns.
func matchedBy(patterns *document.Node) func(read.Definition) bool {
	return func(d read.Definition) bool {
		return slices.ContainsFunc(patterns.Scalars(), func(pattern string) bool { return read.MatchesWildcards(pattern, d.Name) })
	}
}
