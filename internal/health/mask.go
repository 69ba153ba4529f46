package health

import "mcptray/internal/sys/safetext"

// A Mask hides a server's secrets, and makes text safe to show.
type Mask interface {
	Text(string) string
	// Address is Text for what may be a URL.
	Address(string) string
}

// Masked hides the secrets in a reason's arguments, and only then cuts them to size.
func (r Reason) Masked(mask Mask) Reason {
	const subjectLimit, textLimit = 200, 240
	r.Subject, r.Text = safetext.Line(mask.Address(r.Subject), subjectLimit), safetext.Line(mask.Text(r.Text), textLimit)
	return r
}

// Masked hides the secrets in all of a verdict's arguments. A fix that held one would not work masked, so it is dropped.
func (v Verdict) Masked(mask Mask) Verdict {
	masked := Verdict{State: v.State, Reason: v.Reason.Masked(mask), Slip: v.Slip.Masked(mask), Remedy: v.Remedy}
	arguments := Reason{Subject: v.Remedy.Subject, Text: v.Remedy.Text}.Masked(mask)
	masked.Remedy.Subject, masked.Remedy.Text = arguments.Subject, arguments.Text
	if mask.Text(v.Remedy.Fix) != v.Remedy.Fix {
		masked.Remedy.Fix = ""
	}
	for _, note := range v.Notes {
		masked.Notes = append(masked.Notes, note.Masked(mask))
	}
	return masked
}
