package diagnose

import (
	"mcptray/internal/check"
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
)

// Harm says why a check should not be repeated unasked, if it has shown a reason. A held port or lock is none: another
// program may have it for a moment, and trying again takes nothing from anyone.
func Harm(result check.Result) health.Reason {
	switch {
	case result.Detached.PID != 0:
		return health.CauseLeavesHelper.With(result.Detached.Program, result.Detached.PID)
	case remedy.HasClient(result):
		return health.Reason{Cause: health.CauseSingleClient}
	}
	return health.Reason{}
}
