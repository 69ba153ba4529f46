package launch

import "crypto/rand"

// Aftercare is what it takes to end a launch without harm. It may have to outlive mcptray, and so travels as JSON.
type Aftercare struct {
	// MayInstall is set if a launcher is known or likely to take part.
	MayInstall bool `json:"mayInstall,omitempty"`
	// NpxFolders are the folders of npx's cache that the line installs into, by name.
	NpxFolders []string `json:"npxFolders,omitempty"`
	Sweeps     []Sweep  `json:"sweeps,omitempty"`
}

// Prepare gives the launch that a check should start in place of l. With fromCache, it downloads and updates nothing.
func Prepare(l Launch, fromCache bool) (Launch, Aftercare) {
	parsed := l.Parse()
	involved := parsed.involved()
	care := Aftercare{MayInstall: len(involved) > 0 || parsed.Downloads(), NpxFolders: parsed.npxFolders()}
	var edits []edit
	if fromCache {
		l.Environ, edits = parsed.offlineEnviron(involved), parsed.offlineEdits()
	}
	for _, run := range parsed.containerRuns() {
		if run.removes() && run.editable() { // without --rm, the user wants that container kept
			label := labelKey + "=" + rand.Text()
			edits = append(edits, insertAfter(run.verb, "--label", label))
			care.Sweeps = append(care.Sweeps, run.sweep(l.Line, label))
		}
	}
	l.Line = l.edited(edits)
	return l, care
}

// Downloads reports whether the line runs a launcher, which may first have to fetch the server.
func (p Parsed) Downloads() bool { return p.Runs(Launcher|Engine) != "" }
