package configscan

import (
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A Refusal is a file that reads well here, and that a client gets no servers from.
type Refusal struct {
	Client  health.Client
	Problem health.Problem
	// StopsClient means that the client does not start, so that its other files are of no use either.
	StopsClient bool
	// Governs, if set, is a folder whose other files are lost with this one.
	Governs string
}

// Refuse reports a refusal. It reaches the entries when the scan ends, whether they were added before or after.
func (s *Scan) Refuse(refusal Refusal) {
	refusal.Problem.Unreadable = true
	s.Report(refusal.Problem)
	// A file's first fault is enough, which spares a file of 2,000 bad entries as many passes.
	if !slices.ContainsFunc(s.refusals, func(r Refusal) bool { return r.Client == refusal.Client && r.Problem.File == refusal.Problem.File }) {
		s.refusals = append(s.refusals, refusal)
	}
}

func (r Refusal) costs(e *spec.Entry) bool {
	switch {
	case e.Client != r.Client:
		return false
	case r.StopsClient:
		return r.Problem.Project == "" || r.Problem.Project == e.Project
	case r.Governs != "":
		return strings.HasPrefix(e.Source, r.Governs+string(filepath.Separator))
	}
	return e.Source == r.Problem.File
}

// applyRefusals leaves an entry that is off, or at fault itself, its own reason.
func (s *Scan) applyRefusals() {
	for _, refusal := range s.refusals {
		for i := range s.entries {
			e := &s.entries[i]
			if refusal.costs(e) && (e.Standing == spec.Loaded || e.Standing == spec.Unknowable) {
				e.Standing, e.Slip = spec.Refused, refusal.Problem.Reason
				e.Reason = health.Reason{Cause: health.CauseFileRefused, Subject: refusal.Problem.File, Text: e.Client.Title()}
			}
		}
	}
}
