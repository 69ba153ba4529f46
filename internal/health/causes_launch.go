package health

// Why a failed check proves nothing about the server.
const (
	CauseInstalls       Cause = "installs"        // Subject: the command, such as "npm ci"
	CauseNotCached      Cause = "not-cached"      // Subject: launcher
	CauseShortage       Cause = "own-shortage"    // Text: the system's words
	CauseStalled        Cause = "own-stall"       // Wait: how long mcptray stood still
	CausePrivateFolder  Cause = "privacy-folder"  // Subject: path
	CausePrivateNetwork Cause = "privacy-network" // Subject: address
)

// CauseNoShebang is a script on Windows, for a client that does not read its #! line. Subject: interpreter.
const CauseNoShebang Cause = "no-shebang"
