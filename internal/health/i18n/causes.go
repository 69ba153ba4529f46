package i18n

import (
	"iter"
	"strings"

	"mcptray/internal/health"
)

// A cause has a detail and, where there is a real remedy, a general hint. Their places are
// the names of its arguments, and {quote}, {wait}, {stage} and {window}, which is {client} with its {folder}.
func detailOf(cause health.Cause) Phrase { return Phrase("cause." + cause + ".detail") }
func hintOf(cause health.Cause) Phrase   { return Phrase("cause." + cause + ".hint") }

// Detail is the one line that says what is wrong. The reason's Quote follows a colon, unless a place has taken it.
func (l Language) Detail(r health.Reason) string {
	if r.IsZero() {
		return ""
	}
	text := l.Say(detailOf(r.Cause))
	if text == "" { // history written by a later release
		return string(r.Cause)
	}
	detail := l.fillReason(text, r)
	if r.Quote != "" && !strings.Contains(text, "{quote}") {
		detail += ": " + r.Quote
	}
	return detail
}

// Hint is the general remedy for a cause, or "".
func (l Language) Hint(r health.Reason) string {
	if r.IsZero() {
		return ""
	}
	return l.fillReason(l.Say(hintOf(r.Cause)), r)
}

// Remedy words the advice for one very case.
func (l Language) Remedy(r health.Remedy) string {
	return l.Say(Phrase("advice."+r.Advice), pairsOf(r.Args())...)
}

// Note is a reason's detail and hint as one line.
func (l Language) Note(r health.Reason) string {
	if hint := l.Hint(r); hint != "" {
		return l.Detail(r) + "; " + hint
	}
	return l.Detail(r)
}

func (l Language) fillReason(text string, r health.Reason) string {
	if !strings.Contains(text, "{") {
		return text
	}
	stage := ""
	if r.Stage == "" {
		text = strings.ReplaceAll(text, " {stage}", "")
	} else {
		stage = l.Say(Phrase("stage." + r.Stage))
	}
	if strings.Contains(text, "{window}") {
		text = strings.ReplaceAll(text, "{symptom}", l.Symptom(health.Symptom(r.Arg("symptom"))))
		return fill(text, "window", windowName(r.Arg("client"), r.Arg("folder")))
	}
	return fill(text, append(pairsOf(r.Args()), "quote", r.Quote, "wait", l.Duration(r.Wait), "stage", stage)...)
}

func pairsOf(args iter.Seq2[string, string]) (pairs []string) {
	for name, value := range args {
		pairs = append(pairs, name, value)
	}
	return pairs
}
