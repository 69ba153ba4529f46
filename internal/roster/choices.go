package roster

import (
	"cmp"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
)

// Pause says why the server is not checked unasked; the zero value if it is.
func (s *Server) Pause(choices store.Choices) health.Reason {
	switch automatic := s.ChosenAutomatic(choices); {
	case automatic != nil && *automatic:
		return health.Reason{}
	case automatic != nil:
		return health.Reason{Cause: health.CausePaused}
	}
	learned := s.LearnedPause(choices)
	if retry := s.RetryAt(learned); learned.Reason.IsZero() || !retry.IsZero() && !retry.After(time.Now()) {
		return s.caution
	}
	return learned.Reason
}

// ChosenAutomatic is what the user has ticked or set, which overrules every pause of mcptray's own; nil if nothing.
func (s *Server) ChosenAutomatic(choices store.Choices) *bool {
	var ticked *bool
	for _, use := range s.Uses {
		if automatic := choices.Servers[use.ID].Automatic; automatic != nil && (ticked == nil || !*automatic) {
			ticked = automatic
		}
	}
	return cmp.Or(ticked, s.automatic)
}

// LearnedPause is the pause that mcptray has learned for the server as it is defined now, even if it has lapsed.
func (s *Server) LearnedPause(choices store.Choices) store.Pause {
	for _, use := range s.Uses {
		if pause := choices.Servers[use.ID].Pause; !pause.Reason.IsZero() && (pause.Definition == 0 || pause.Definition == s.Definition()) {
			return pause
		}
	}
	return store.Pause{}
}

// RetryAt is when a learned pause lapses; zero for one whose harm every new try would repeat.
func (s *Server) RetryAt(pause store.Pause) time.Time {
	const intervalsSkipped = 6
	if pause.Reason.Cause != health.CauseSingleClient {
		return time.Time{}
	}
	return pause.Since.Add(intervalsSkipped * s.Interval)
}

// Muted reports whether the user has turned off notifications for any of its entries.
func (s *Server) Muted(choices store.Choices) bool {
	return slices.ContainsFunc(s.Uses, func(use health.Use) bool { return choices.Servers[use.ID].Muted })
}
