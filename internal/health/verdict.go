package health

import "slices"

// A Verdict says whether one entry's client has the server's tools, and if not, what to do.
// It is stored, so its JSON names are a format.
type Verdict struct {
	State   State    `json:"state"`
	Reason  Reason   `json:"reason,omitzero"`
	Mistake Reason   `json:"slip,omitzero"` // a mistake in the config that explains Reason
	Remedy  Remedy   `json:"remedy,omitzero"`
	Then    Remedy   `json:"then,omitzero"`   // how to get the server back in a running client, once the remedy has worked
	Notes   []Reason `json:"notes,omitempty"` // worth knowing, though nothing is wrong
}

// WantsSignIn reports whether signing in would let the server be judged.
func (v Verdict) WantsSignIn() bool { return v.Reason.Cause == CauseSignIn }

// FailsAfresh reports a server that works in a running client, and could not be started again.
func (v Verdict) FailsAfresh() bool {
	return slices.Contains(v.Notes, Reason{Cause: CauseFreshStartFails})
}

// HangsOnSignIn reports whether signing in or out could change the verdict.
func (v Verdict) HangsOnSignIn() bool {
	return v.WantsSignIn() || v.Reason.Cause == CauseSignInClosed || slices.Contains(v.Notes, Reason{Cause: CauseOpenListing})
}
