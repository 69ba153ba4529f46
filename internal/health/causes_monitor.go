package health

// Why mcptray itself does not check or judge a server.
const (
	CausePending      Cause = "checking"
	CauseUnwatched    Cause = "project-not-watched" // Subject: folder
	CauseIgnored      Cause = "ignored"
	CausePaused       Cause = "paused"
	CauseMayPrompt    Cause = "may-prompt" // Subject: program
	CauseMayLitter    Cause = "may-litter" // Subject: program
	CauseSingleClient Cause = "single-client"
	CauseCollides     Cause = "collides"
	CauseLeavesHelper Cause = "leaves-helper" // Subject: its program; Number: its pid
	CauseOffline      Cause = "offline"
	CauseRelativePath Cause = "relative-path" // Subject: the path
	CauseBridge       Cause = "bridge"        // mcp-remote with no URL that we can read
	CauseIDEClosed    Cause = "ide-closed"
	CauseNoEDTAddress Cause = "no-edt-address"
)

// Notes on a server that works.
const (
	CauseShellPath Cause = "shell-path" // Subject: the command's full path
)

// Problems with mcptray's own files.
const (
	CauseBadSettings    Cause = "bad-settings"    // Text
	CauseUnknownSetting Cause = "unknown-setting" // Subject: key
	CauseBadSetting     Cause = "bad-setting"     // Subject: key; Text: an example
	CauseNoProject      Cause = "no-project"
	CauseNoEDTRoot      Cause = "no-edt-root"
	CauseEDTPorts       Cause = "edt-ports"     // Number: the limit
	CauseStoreCorrupt   Cause = "store-corrupt" // Subject: where it was moved
	CauseStoreNewer     Cause = "store-newer"
	CauseStoreFailed    Cause = "store-failed"  // Text
	CauseCannotListen   Cause = "cannot-listen" // Subject: address; Text
	CauseNotLoopback    Cause = "not-loopback"  // Subject: address
)
