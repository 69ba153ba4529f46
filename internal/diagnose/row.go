package diagnose

import (
	"slices"

	"mcptray/internal/health"
)

// Worst gives the index of the verdict that a row shows: the first of the worst.
func Worst(verdicts []health.Verdict) (worst int) {
	for i, verdict := range verdicts {
		if verdict.State.WorseThan(verdicts[worst].State) {
			worst = i
		}
	}
	return worst
}

// Row puts the verdicts on a server's entries, given in the order of its uses, into an outcome.
func Row(outcome health.Outcome, server health.Identity, verdicts []health.Verdict) health.Outcome {
	return rowShowing(Worst(verdicts), outcome, server, verdicts)
}

func rowShowing(shown int, outcome health.Outcome, server health.Identity, verdicts []health.Verdict) health.Outcome {
	worst := verdicts[shown]
	outcome.Verdict, outcome.ByEntry, outcome.Affects = worst, nil, nil
	outcome.Notes = nil
	var affected []health.Client
	for i, verdict := range verdicts {
		use := server.Uses[i]
		if verdict.State == worst.State {
			affected = appendNew(affected, use.Client)
		}
		outcome.Notes = appendNew(outcome.Notes, verdict.Notes...)
		if alike(verdict, worst) {
			continue
		}
		if outcome.ByEntry == nil {
			outcome.ByEntry = map[string]health.Verdict{}
		}
		outcome.ByEntry[use.ID] = verdict
	}
	if worst.State.Failing() && len(affected) < len(server.Clients()) {
		outcome.Affects = affected
	}
	return outcome
}

// ForClients narrows a snapshot to the servers of some clients, each with the verdict that it has for them.
// It drops the problems of other clients' files. OwnerOf names the client of a file that has no entries.
func ForClients(s *health.Snapshot, clients []health.Client, ownerOf func(path string) health.Client) *health.Snapshot {
	narrow := new(*s)
	narrow.Servers, narrow.Problems = nil, nil
	theirs := map[string]bool{} // by the path of each file that has entries
	for _, server := range s.Servers {
		for _, use := range server.Uses {
			theirs[use.Source] = theirs[use.Source] || slices.Contains(clients, use.Client)
		}
		others := func(use health.Use) bool { return !slices.Contains(clients, use.Client) }
		if uses := slices.DeleteFunc(slices.Clone(server.Uses), others); len(uses) > 0 {
			narrow.Servers = append(narrow.Servers, narrowed(server, uses))
		}
	}
	for _, p := range s.Problems {
		concerns, known := theirs[p.File]
		if !known {
			owner := ownerOf(p.File)
			concerns = owner == "" || slices.Contains(clients, owner)
		}
		if concerns {
			narrow.Problems = append(narrow.Problems, p)
		}
	}
	return narrow
}

// narrowed gives a row as it is for some of its entries.
func narrowed(server health.Server, uses []health.Use) health.Server {
	if len(uses) == len(server.Uses) {
		return server
	}
	server.Uses = uses
	server.Live = slices.DeleteFunc(slices.Clone(server.Live), func(c health.Connection) bool { return !server.Has(c.Entry) })
	var verdicts []health.Verdict
	for _, use := range uses {
		verdicts = append(verdicts, server.VerdictOf(use.ID))
	}
	server.Outcome = Row(server.Outcome, server.Identity, verdicts)
	return server
}

func alike(a, b health.Verdict) bool {
	return a.State == b.State && a.Reason == b.Reason && a.Mistake == b.Mistake && a.Remedy == b.Remedy && a.Then == b.Then
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
