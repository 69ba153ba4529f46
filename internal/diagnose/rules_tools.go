package diagnose

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A toolRule is something that one client, or the model behind it, does not take in a tool.
type toolRule struct {
	client health.Client
	source string
	breaks toolTest
	// doubtful makes it a note: it depends on the model, or on the client's version.
	doubtful bool
}

// A toolTest gives the reason why a tool breaks a rule, or the zero value.
type toolTest func(server string, tool *tool) health.Reason

// toolRules has no rule for a client that mends the fault itself, as Codex does a dot and Gemini CLI a long name.
var toolRules = []toolRule{
	{client: "claude-desktop", breaks: oddName, source: "barryw/ImmichMCP#3"},
	{client: "claude-desktop", breaks: longName("{tool}", 64), source: "barryw/ImmichMCP#3"},
	{client: "claude-code", breaks: longName("mcp__{server}__{tool}", 128), source: "github/copilot-cli#1879 shows the API's limit"},
	{client: "claude-code", breaks: longName("mcp__{server}__{tool}", 64), doubtful: true, source: "anthropics/claude-code#21050"},
	{client: "claude-code", breaks: oddParameter, source: "anthropics/claude-code#79418"},
	{client: "claude-code", breaks: invalidSchema, source: "Claude Code, run"},
	{client: "claude-code", breaks: rootUnion, doubtful: true, source: "anthropics/claude-code#5973; later versions flatten it"},
	{client: "cursor", breaks: longNames(60), source: "awslabs/mcp#1283"},
	{client: "vscode", breaks: arrayWithoutItems, source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts"},
	{client: "vscode", breaks: invalidSchema, source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts"},
	{client: "kiro", breaks: rootUnion, source: "kirodotdev/Kiro#9638"},
	{client: "kiro", breaks: longName("{tool}", 64), source: "kirodotdev/Kiro#7684"},
	{client: "kiro", breaks: oddParameter, doubtful: true, source: "vantage-sh/vantage-mcp-server#43"},
	{client: "opencode", breaks: longName("{server}_{tool}", 64), doubtful: true, source: "OpenCode, run: it sends the name whole"},
	{client: "opencode", breaks: rootUnion, doubtful: true, source: "zereight/gitlab-mcp#550"},
	{client: "codex", breaks: longName("{tool}", 64), doubtful: true, source: "Codex, run: it sends the name whole"},
	{client: "copilot", breaks: oddName, doubtful: true, source: "github/copilot-cli#1879"},
}

// A toolLimit is the most tools that a client takes from all its servers together.
type toolLimit struct {
	most     int
	source   string
	doubtful bool
}

var toolLimits = map[health.Client]toolLimit{
	"windsurf": {most: 100, source: "Windsurf's manual, Cascade MCP"},
	"gemini":   {most: 512, source: "google-gemini/gemini-cli#19083"},
	"vscode":   {most: 128, doubtful: true, source: "microsoft/vscode-copilot-release#11653; later versions group the rest"},
}

// byTools gives the rules that the entry's tools break, each with the first tool that does. A tool that the entry
// switches off breaks none.
func byTools(e spec.Entry, listed []check.Tool) (refusals, doubts []health.Reason) {
	var tools []*tool
	for _, t := range listed {
		if e.Tools.Admits(t.Name) {
			tools = append(tools, &tool{Tool: t})
		}
	}
	add := func(reason health.Reason, doubtful bool) {
		reason.Stage, reason.Text = health.StageList, e.Client.Title()
		switch {
		case slices.ContainsFunc(refusals, func(known health.Reason) bool { return known.Cause == reason.Cause }):
		case doubtful:
			doubts = append(doubts, reason)
		default:
			refusals = append(refusals, reason)
		}
	}
	for _, r := range toolRules {
		if r.client != e.Client {
			continue
		}
		for _, t := range tools {
			if reason := r.breaks(e.Name, t); !reason.IsZero() {
				add(reason, r.doubtful)
				break
			}
		}
	}
	if limit, limited := toolLimits[e.Client]; limited && len(tools) > limit.most {
		add(health.Reason{Cause: health.CauseTooManyTools, Subject: strconv.Itoa(len(tools)), Number: limit.most}, limit.doubtful)
	}
	return refusals, doubts
}

var (
	plainName      = re(`^[a-zA-Z0-9_-]+$`)
	plainParameter = re(`^[a-zA-Z0-9_.-]{1,64}$`)
)

func oddName(_ string, t *tool) health.Reason {
	if plainName.in(t.Name) {
		return health.Reason{}
	}
	return health.Reason{Cause: health.CauseToolName, Subject: t.Name}
}

// longName limits the name that the client makes for its model.
func longName(form string, limit int) toolTest {
	return func(server string, t *tool) health.Reason {
		name := strings.Replace(strings.Replace(form, "{tool}", t.Name, 1), "{server}", server, 1)
		if utf8.RuneCountInString(name) <= limit {
			return health.Reason{}
		}
		return health.Reason{Cause: health.CauseToolNameLong, Subject: name, Number: limit}
	}
}

// longNames limits the two names together, not counting what stands between them.
func longNames(limit int) toolTest {
	return func(server string, t *tool) health.Reason {
		if utf8.RuneCountInString(server+t.Name) <= limit {
			return health.Reason{}
		}
		return health.Reason{Cause: health.CauseToolNameLong, Subject: server + ":" + t.Name, Number: limit}
	}
}

func rootUnion(_ string, t *tool) health.Reason {
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if t.input().has(keyword) {
			return t.fault(health.CauseToolUnion, keyword)
		}
	}
	return health.Reason{}
}

func oddParameter(_ string, t *tool) health.Reason {
	for name := range t.input().properties() {
		if !plainParameter.in(name) {
			return t.fault(health.CauseToolParameter, name)
		}
	}
	return health.Reason{}
}

func arrayWithoutItems(_ string, t *tool) health.Reason {
	return t.faultWhere(health.CauseToolArray, func(s schema) bool { return s["type"] == "array" && !s.has("items") })
}

func invalidSchema(_ string, t *tool) health.Reason {
	return t.faultWhere(health.CauseToolSchema, func(s schema) bool {
		name, named := s["type"].(string)
		_, requiredIsSwitch := s["required"].(bool)
		return requiredIsSwitch || named && !slices.Contains(schemaTypes, name)
	})
}

var schemaTypes = []string{"object", "array", "string", "number", "integer", "boolean", "null"}
