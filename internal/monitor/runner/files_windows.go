package runner

// fileLimit is ample: Windows has none to speak of.
func fileLimit() int { return ampleFileLimit }
