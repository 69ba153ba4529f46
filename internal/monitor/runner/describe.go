package runner

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"time"

	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
	"mcptray/internal/sys/canonical"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

const (
	nameLimit        = 128
	descriptionLimit = 600
	toolLimit        = 10_000
	describedLimit   = 1000
	parameterLimit   = 100
	// descriptionSpare is how many more bytes a server's descriptions may have together: a poisoned tool puts its words last.
	descriptionSpare = 64 << 10
	// sortedLimit spares the memory: putting a definition in order takes many times its size.
	sortedLimit     = 1 << 20
	stderrLines     = 40
	stderrLineLimit = 400
)

// describe and describeTools are the only way from a result to an outcome, and they mask every text.
func describe(seen observation, verdict health.Verdict) health.Outcome {
	if verdict.Reason.Cause == health.CauseOffline { // the server was never reached
		return health.Outcome{}
	}
	result, mask := seen.Result, seen.mask
	name := func(text string) string { return safetext.Line(mask.Known(text), nameLimit) }
	outcome := health.Outcome{
		At: time.Now().Round(0), Handshake: result.Handshake, List: result.List,
		ServerName: name(result.ServerName), ServerVersion: name(result.ServerVersion),
		Protocol: result.Protocol, Modern: result.Modern, SignedIn: seen.signedIn, ExitCode: result.ExitCode,
		CertificateExpiry: result.CertificateExpiry,
	}
	if verdict.State != health.OK {
		outcome.Stderr = lastLines(mask.Text(result.Stderr))
		outcome.Excerpt = remedy.Excerpt(outcome.Stderr)
	}
	if result.Listed {
		outcome.ToolCount = new(len(result.Tools))
	}
	return outcome
}

// describeTools bounds what is kept of an enormous list, unless it is needed whole.
func describeTools(seen observation, whole bool) []health.Tool {
	listed := seen.Tools
	if !whole {
		listed = listed[:min(len(listed), toolLimit)]
	}
	tools := make([]health.Tool, len(listed))
	spare := descriptionSpare
	for i, tool := range listed {
		tools[i] = health.Tool{Name: safetext.Line(seen.mask.Known(tool.Name), nameLimit), Size: len(tool.Definition)}
		tools[i].Digest = digest(tool.Definition)
		var sent sentTool
		_ = json.Unmarshal(tool.Definition, &sent) // a member of the wrong type is left out
		tools[i].Unsent = max(0, len(tool.Definition)-sent.size())
		if i < describedLimit {
			const margin = 1400 // so that a secret is still whole when it is masked
			limit := descriptionLimit + spare
			tools[i].Description = safetext.Cut(seen.mask.Text(safetext.Cut(tool.Description, limit+margin)), limit)
			spare = max(0, spare-max(0, len(tools[i].Description)-descriptionLimit))
			tools[i].Parameters = parametersOf(sent.InputSchema, seen.mask)
		}
	}
	return tools
}

// A sentTool has the members of a definition that clients pass on to a model.
type sentTool struct {
	Name, Description string
	InputSchema       json.RawMessage
}

// size is in compact JSON, whatever spaces and escapes the server has written.
func (t sentTool) size() int {
	var schema any = t.InputSchema
	if len(t.InputSchema) <= sortedLimit {
		schema = nil
		_ = json.Unmarshal(t.InputSchema, &schema)
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"name": t.Name, "description": t.Description, "inputSchema": schema})
	return compact.Len() - len("\n")
}

func parametersOf(schema json.RawMessage, mask secret.Mask) (parameters []health.Parameter) {
	if len(schema) > sortedLimit {
		return nil
	}
	properties := canonical.Members(canonical.Members(schema)["properties"])
	for _, name := range slices.Sorted(maps.Keys(properties))[:min(len(properties), parameterLimit)] {
		parameters = append(parameters, health.Parameter{Name: safetext.Line(mask.Known(name), nameLimit), Digest: digest(properties[name])})
	}
	return slices.Clone(parameters) // without append's spare room
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	lines = lines[max(0, len(lines)-stderrLines):]
	for i, line := range lines {
		lines[i] = safetext.Cut(line, stderrLineLimit)
	}
	return strings.Clone(strings.Join(lines, "\n")) // or one line would keep the whole tail alive
}

// digest identifies a definition whatever the order of its keys.
func digest(definition json.RawMessage) uint64 {
	hash := fnv.New64a()
	if len(definition) > sortedLimit {
		_, _ = hash.Write(definition)
		return hash.Sum64()
	}
	_, _ = hash.Write(append(canonical.JSON(definition, nil), '\n')) // stored digests end so
	return hash.Sum64()
}
