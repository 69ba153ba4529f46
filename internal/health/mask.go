package health

import (
	"slices"

	"mcptray/internal/sys/safetext"
)

// A Mask hides a server's secrets, and makes text safe to show.
type Mask interface {
	Text(string) string
	// Address is Text for what may be a URL.
	Address(string) string
}

// Masked hides the secrets in a reason's arguments and its quote, and only then cuts them to size.
func (r Reason) Masked(mask Mask) Reason {
	const quoteLimit = 240
	r.args, r.Quote = r.args.masked(causes[r.Cause].args, mask), safetext.Line(mask.Text(r.Quote), quoteLimit)
	return r
}

func (a arguments) masked(names []string, mask Mask) arguments {
	const limit = 200
	for i, value := range a {
		if value != "" && (i >= len(names) || !isNumber(names[i])) {
			a[i] = safetext.Line(mask.Address(value), limit)
		}
	}
	return a
}

// Masked hides the secrets in all of a verdict's arguments. A fix that held one would not work masked, so it is dropped.
func (v Verdict) Masked(mask Mask) Verdict {
	masked := Verdict{State: v.State, Reason: v.Reason.Masked(mask), Mistake: v.Mistake.Masked(mask), Remedy: v.Remedy, Then: v.Then}
	masked.Remedy.args = v.Remedy.args.masked(adviceArgs[v.Remedy.Advice], mask)
	if mask.Text(v.Remedy.Fix) != v.Remedy.Fix {
		masked.Remedy.Fix = ""
	}
	for _, note := range v.Notes {
		masked.Notes = append(masked.Notes, note.Masked(mask))
	}
	return masked
}

// An Audience is who gets to read a reason.
type Audience int

// The audiences.
const (
	Owner        Audience = iota // the user, at this machine
	LocalProgram                 // whatever can reach the route
	Remote                       // an alert's destination, or a model
)

// For is the one rule on where a server's own words may be shown. Its stderr is for the owner alone, and nothing that it
// says leaves the machine.
func (r Reason) For(audience Audience) Reason {
	if audience >= LocalProgram && r.Cause.has(quotesStderr) || audience >= Remote && r.Cause.QuotesServer() {
		r.Quote = ""
	}
	return r
}

// For applies Reason.For to all of a verdict's reasons.
func (v Verdict) For(audience Audience) Verdict {
	v.Reason, v.Mistake, v.Notes = v.Reason.For(audience), v.Mistake.For(audience), slices.Clone(v.Notes)
	for i, note := range v.Notes {
		v.Notes[i] = note.For(audience)
	}
	return v
}
