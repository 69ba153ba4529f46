package read

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// MaxServers is the most entries that an inventory holds.
const MaxServers = 2000

// Add takes an entry, and looks for a likely mistake in one that will be checked.
func (s *Scan) Add(e spec.Entry) {
	if e.Standing == spec.Loaded {
		e.Mistake = cmp.Or(shellSyntaxMistake(e.Launch), e.Mistake, literalVariable(e.Launch))
	}
	s.entries = append(s.entries, e)
}

// HasUserEntries reports whether a file has already given servers of the user's own.
func (s *Scan) HasUserEntries(path string) bool {
	return slices.ContainsFunc(s.entries, func(e spec.Entry) bool {
		return e.Scope == spec.User && s.PathKey(e.Source) == s.PathKey(path)
	})
}

// refuseTooMany reports a file whose servers are left out for their number.
func (s *Scan) refuseTooMany(path, project string) {
	s.Report(health.Problem{
		File: path, Project: project, Unreadable: true,
		Reason: health.CauseTooManyServers.With(MaxServers),
	})
}

// enforceLimit drops whole files until the rest fit: projects' files before the user's,
// and the fullest first, so that a swollen file never hides an ordinary one.
func (s *Scan) enforceLimit() {
	excess := len(s.entries) - MaxServers
	if excess <= 0 {
		return
	}
	counts, projects := map[string]int{}, map[string]string{}
	for _, e := range s.entries {
		counts[e.Source]++
		if e.Scope == spec.Project {
			projects[e.Source] = e.Project
		}
	}
	weight := func(path string) int {
		if projects[path] != "" {
			return counts[path] + len(s.entries)
		}
		return counts[path]
	}
	dropped := map[string]bool{}
	for _, path := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(weight(b)-weight(a), cmp.Compare(b, a))
	}) {
		if excess > 0 {
			excess -= counts[path]
			dropped[path] = true
			s.refuseTooMany(path, projects[path])
		}
	}
	s.entries = slices.Clone(slices.DeleteFunc(s.entries, func(e spec.Entry) bool { return dropped[e.Source] }))
}

// makeIDsUnique tells a later entry of the same name by its file, or else by a number.
func (s *Scan) makeIDsUnique() {
	sources := make(map[string]string, len(s.entries))
	counts := map[string]int{}
	for i := range s.entries {
		e := &s.entries[i]
		id := e.ID()
		if source, taken := sources[id]; taken && source != e.Source && e.Profile == "" {
			e.Profile = e.Source
			id = e.ID()
		}
		for profile, first := e.Profile, id; sources[id] != ""; id = e.ID() {
			counts[first]++
			e.Profile = profile + "#" + strconv.Itoa(counts[first]+1)
		}
		sources[id] = e.Source
	}
}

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
				e.Standing, e.Mistake = spec.Refused, refusal.Problem.Reason
				e.Reason = health.CauseFileRefused.With(refusal.Problem.File, e.Client.Title())
			}
		}
	}
}

// A Strictness says which quirks a client cannot read.
type Strictness struct {
	Rejects document.Quirk // known from its source, or from running it
	Doubts  document.Quirk // likely, so worth a word but no alarm
	// NeedsServerMap marks a client that judges a file even if it has no servers, and wants their map in each project file.
	NeedsServerMap bool
	// Stops marks a client that does not start while it refuses a file.
	Stops bool
	// Governs, if set, is a folder whose other files are lost with this one.
	Governs string
}

// ReportQuirks notes what the named client would stumble over in a file that read well.
func (s *Scan) ReportQuirks(file File, client health.Client, strictness Strictness, project string) {
	for _, seen := range file.Quirks {
		if seen.Quirk&(strictness.Rejects|strictness.Doubts|document.NotUTF8) == 0 {
			continue
		}
		problem := health.Problem{
			File: file.Path, Line: seen.Line, Project: project,
			Reason: quirkCause(seen.Quirk).With(client.Title()),
		}
		if seen.Quirk&strictness.Rejects != 0 {
			s.Refuse(Refusal{Client: client, Problem: problem, StopsClient: strictness.Stops, Governs: strictness.Governs})
		} else {
			s.Report(problem)
		}
	}
}

func quirkCause(quirk document.Quirk) health.Cause {
	switch quirk {
	case document.BOM:
		return health.CauseBOM
	case document.UTF16:
		return health.CauseUTF16
	case document.Comment:
		return health.CauseComment
	case document.TrailingComma:
		return health.CauseTrailingComma
	default:
		return health.CauseEncoding
	}
}
