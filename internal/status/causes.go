package status

import "mcptray/internal/check"

// Why mcptray itself does not check or judge a server.
const (
	CausePending      check.Cause = "checking"
	CauseUnwatched    check.Cause = "project-not-watched" // Subject: folder
	CauseIgnored      check.Cause = "ignored"
	CausePaused       check.Cause = "paused"
	CauseMayPrompt    check.Cause = "may-prompt" // Subject: program
	CauseMayLitter    check.Cause = "may-litter" // Subject: program
	CauseSingleClient check.Cause = "single-client"
	CauseOffline      check.Cause = "offline"
	CauseRelativePath check.Cause = "relative-path" // Subject: the path
	CauseBridge       check.Cause = "bridge"        // mcp-remote with no URL that we can read
	CauseIDEClosed    check.Cause = "ide-closed"
	CauseNoEDTAddress check.Cause = "no-edt-address"
)

// Notes on a server that works.
const (
	CauseShellPath check.Cause = "shell-path" // Subject: the command's full path
)

// Problems with mcptray's own files.
const (
	CauseBadSettings    check.Cause = "bad-settings"    // Text
	CauseUnknownSetting check.Cause = "unknown-setting" // Subject: key
	CauseBadSetting     check.Cause = "bad-setting"     // Subject: key; Text: an example
	CauseNoProject      check.Cause = "no-project"
	CauseNoEDTRoot      check.Cause = "no-edt-root"
	CauseEDTPorts       check.Cause = "edt-ports"     // Number: the limit
	CauseStoreCorrupt   check.Cause = "store-corrupt" // Subject: where it was moved
	CauseStoreNewer     check.Cause = "store-newer"
	CauseStoreFailed    check.Cause = "store-failed"  // Text
	CauseCannotListen   check.Cause = "cannot-listen" // Subject: address; Text
	CauseNotLoopback    check.Cause = "not-loopback"  // Subject: address
)

// Why mcptray's own sign-in gives no token. They explain CauseSignIn, or end a login.
const (
	CauseSignedOut      check.Cause = "signed-out"
	CauseKeyringLocked  check.Cause = "keyring-locked"
	CauseNoKeyring      check.Cause = "no-keyring"  // Text
	CauseIssuerDown     check.Cause = "issuer-down" // Text
	CauseNoLoginNeeded  check.Cause = "login-not-needed"
	CauseLoginDenied    check.Cause = "login-denied" // Text
	CauseLoginState     check.Cause = "login-state"
	CauseLoginAbandoned check.Cause = "login-abandoned"
	CauseLoginResource  check.Cause = "login-resource" // Subject: the resource that the server names
	CauseLoginFailed    check.Cause = "login-failed"   // Text
)
