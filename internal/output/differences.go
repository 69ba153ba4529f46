package output

import (
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// Differences prints a line for each way in which the tools differ from a lock file.
func (t Terminal) Differences(differences []health.Difference) {
	const longest = 300
	for _, d := range differences {
		words := t.Language.Say(i18n.DifferenceOf(d.Kind), "tool", d.Tool, "fields", strings.Join(d.Fields, ", "))
		t.Line("  " + safetext.Line(d.Server+": "+words, longest))
	}
}
