package diagnose

import (
	"slices"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
)

// typeScriptLineLimit is where the TypeScript SDK stops reading a stdio line.
const typeScriptLineLimit = 10 << 20

// byAnswer judges a server that has listed its tools.
func byAnswer(e spec.Entry, r check.Result) health.Verdict {
	if reason := unusable(r, e.Traits); !reason.IsZero() {
		return health.Verdict{State: health.Warn, Reason: reason}
	}
	refusals, doubts := byTools(e, r.Tools)
	if len(refusals) > 0 {
		return health.Verdict{State: health.Warn, Reason: refusals[0], Notes: append(refusals[1:], doubts...)}
	}
	verdict := health.Verdict{State: health.OK, Notes: doubts}
	if r.Modern {
		verdict.Notes = append(verdict.Notes, health.Reason{Cause: health.CauseModernOnly})
	}
	if r.OffersTools && r.Listed && len(r.Tools) == 0 {
		verdict.Notes = append(verdict.Notes, health.Reason{Cause: health.CauseNoTools})
	}
	if !r.Flaw.IsZero() {
		verdict.Notes = append(verdict.Notes, r.Flaw)
	}
	if line := remedy.Unreachable(r.Stderr); line != "" {
		verdict.Notes = append(verdict.Notes, health.Reason{Cause: health.CauseBackendUnreachable, Quote: line})
	}
	return verdict
}

// unusable finds what would cost this client the tools of a server that answered.
func unusable(r check.Result, client spec.Traits) health.Reason {
	refused := slices.IndexFunc(r.ToolFlaws, func(flaw check.ToolFlaw) bool { return client.TakesFlaws&flaw.Kind == 0 })
	switch {
	case r.BOM:
		return health.Reason{Cause: health.CauseReplyBOM, Stage: health.StageHandshake}
	case client.StartupTimeout > 0 && r.Handshake > client.StartupTimeout:
		return health.Reason{Cause: health.CauseSlow, Stage: health.StageHandshake, Wait: client.StartupTimeout}
	case !r.Flaw.IsZero() && !client.LenientReplies:
		return r.Flaw
	case refused >= 0:
		return health.CauseBadTool.With(r.ToolFlaws[refused].Tool, r.ToolFlaws[refused].Field).At(health.StageList)
	case r.LongestLine > typeScriptLineLimit && !client.LenientReplies:
		return health.CauseLongLine.With(typeScriptLineLimit >> 20).At(health.StageList)
	case r.DuplicateTool != "" && client.RejectsDuplicates:
		return health.CauseDuplicateTool.With(r.DuplicateTool).At(health.StageList)
	}
	return health.Reason{}
}
