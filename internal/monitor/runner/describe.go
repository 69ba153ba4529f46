package runner

import (
	"encoding/json"
	"hash/fnv"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/canonical"
	"mcptray/internal/sys/safetext"
)

const (
	nameLimit        = 128
	descriptionLimit = 600
	toolLimit        = 10_000
	describedLimit   = 1000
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
	for i, tool := range listed {
		tools[i] = health.Tool{Name: safetext.Line(seen.mask.Known(tool.Name), nameLimit), Size: len(tool.Definition)}
		tools[i].Digest = digest(tool.Definition)
		if i < describedLimit {
			tools[i].Description = safetext.Cut(seen.mask.Known(tool.Description), descriptionLimit)
		}
	}
	return tools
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
