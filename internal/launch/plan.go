package launch

import "crypto/rand"

// A Launch is a command as a client would start it.
type Launch struct {
	Line
	Path    string // the command's file
	Environ []string
	Dir     string
}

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
	involved := l.involved()
	care := Aftercare{MayInstall: len(involved) > 0, NpxFolders: l.npxFolders()}
	var edits []edit
	for _, run := range l.containerRuns() {
		if !run.removes() { // the user wants that container kept
			continue
		}
		label := labelKey + "=" + rand.Text()
		edits = append(edits, insertAfter(run.verb, "--label", label))
		care.Sweeps = append(care.Sweeps, run.sweep(l.Line, label))
	}
	l.Line = l.edited(edits)
	if fromCache {
		l.Environ, l.Line = l.offlineEnviron(involved), l.offlineLine()
	}
	return l, care
}

// Downloads reports whether the line runs a launcher, which may first have to fetch the server.
func (l Line) Downloads() bool {
	return l.Runs("npx", "npm", "pnpx", "pnpm", "yarn", "bunx", "bun", "uvx", "uv", "pipx", "docker", "podman") != ""
}
