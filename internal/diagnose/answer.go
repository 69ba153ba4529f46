package diagnose

import (
	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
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
	return verdict
}

// unusable finds what would cost this client the tools of a server that answered.
func unusable(r check.Result, client spec.Traits) health.Reason {
	switch {
	case r.BOM:
		return health.Reason{Cause: health.CauseReplyBOM, Stage: health.StageHandshake}
	case client.StartupTimeout > 0 && r.Handshake > client.StartupTimeout:
		return health.Reason{Cause: health.CauseSlow, Stage: health.StageHandshake, Wait: client.StartupTimeout}
	case !r.Flaw.IsZero() && !client.LenientTools:
		return r.Flaw
	case r.LongestLine > typeScriptLineLimit && !client.LenientTools:
		return health.CauseLongLine.With(typeScriptLineLimit >> 20).At(health.StageList)
	case r.DuplicateTool != "" && client.RejectsDuplicates:
		return health.CauseDuplicateTool.With(r.DuplicateTool).At(health.StageList)
	}
	return health.Reason{}
}
