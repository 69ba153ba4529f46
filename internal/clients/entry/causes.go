package entry

import "mcptray/internal/check"

// Causes of a file that cannot be read. None of them carries a value from the file.
const (
	CauseFileMissing    check.Cause = "config-missing"
	CauseFileUnreadable check.Cause = "config-unreadable"  // Text: the system's words
	CauseNotAFile       check.Cause = "config-not-file"    //
	CauseFileTooLarge   check.Cause = "config-too-large"   // Number: the limit in MiB
	CauseTooDeep        check.Cause = "config-too-deep"    // Number: the limit
	CauseTooManyValues  check.Cause = "config-too-complex" // Number: the limit
	CauseTooManyServers check.Cause = "too-many-servers"   // Number: the limit
	CauseSyntax         check.Cause = "config-syntax"      // Subject: JSON, TOML or YAML; Text
	CauseCutShort       check.Cause = "config-cut-short"
	CauseEncoding       check.Cause = "config-encoding"
	CauseEmpty          check.Cause = "config-empty"
	CauseNotSettings    check.Cause = "config-not-object"
	CauseSecondDocument check.Cause = "second-document"
	CauseCodeFence      check.Cause = "config-code-fence"
	CauseLookalike      check.Cause = "config-lookalike" // Subject, Text: as for CauseSyntax
	CauseYAMLTab        check.Cause = "yaml-tab"
	CauseBackslash      check.Cause = "json-backslash"
	CauseDuplicateKey   check.Cause = "yaml-duplicate-key" // Subject: key
	CauseYAMLTag        check.Cause = "yaml-tag"
	CauseYAMLQuestion   check.Cause = "yaml-question-mark"
	CauseYAMLSlash      check.Cause = "yaml-escaped-slash"
	CauseRowsAfterEmpty check.Cause = "yaml-rows-after-empty"
)

// Causes of a file that reads well, but not for its client.
const (
	CauseNoServerList  check.Cause = "no-server-list"
	CauseWrongTopKey   check.Cause = "wrong-top-key"         // Subject: the key found; Text: the right one
	CauseWrongFile     check.Cause = "wrong-file"            // Subject: client
	CauseBOM           check.Cause = "client-bom"            // Subject: client
	CauseUTF16         check.Cause = "client-utf16"          // Subject: client
	CauseComment       check.Cause = "client-comment"        // Subject: client
	CauseTrailingComma check.Cause = "client-trailing-comma" // Subject: client
	CauseSpoilsFile    check.Cause = "entry-spoils-file"     // Subject: entry; Text: client
)

// Causes of an entry that is off.
const (
	CauseDisabled check.Cause = "disabled"
	CausePending  check.Cause = "approval-pending"  // Subject: client
	CauseRejected check.Cause = "approval-rejected" // Subject: client
)

// Causes of an entry that its client refuses.
const (
	CauseNoCommand    check.Cause = "no-command"
	CauseWantText     check.Cause = "want-text"          // Subject: key
	CauseWantList     check.Cause = "want-list"          // Subject: key
	CauseWantMap      check.Cause = "want-map"           // Subject: key
	CauseBadTransport check.Cause = "bad-transport"      // Subject: key; Text: the values that it takes
	CauseMixedFields  check.Cause = "mixed-fields"       // Subject, Text: two keys
	CauseBadName      check.Cause = "bad-server-name"    //
	CauseNeedsHTTPS   check.Cause = "needs-https"        // Subject: client
	CauseUnsetVar     check.Cause = "unset-variable"     // Subject: variable; also a slip, or a reason to skip
	CauseNamedFile    check.Cause = "named-file-missing" // Subject: the key or notation that names it
)

// Causes of an entry that cannot be judged.
const (
	CauseClientValue check.Cause = "client-value"          // Subject: key or notation
	CauseNeedsFolder check.Cause = "needs-open-folder"     //
	CauseNoProject   check.Cause = "project-missing"       //
	CauseNoTransport check.Cause = "unsupported-transport" // Subject: transport
	CauseStdioOnly   check.Cause = "stdio-only"            // Subject: client
	CauseSandboxed   check.Cause = "sandboxed"             // Subject: key
)

// Slips: likely mistakes that explain a failed check.
const (
	CauseArgsInCommand check.Cause = "args-in-command"
	CauseLiteralTilde  check.Cause = "literal-tilde"    // Subject: key
	CauseLiteralVar    check.Cause = "literal-variable" // Subject: variable
)

// Causes particular to DSH.
const (
	CauseNoProfile     check.Cause = "dsh-no-profile"     // Subject: profile
	CauseNoBundle      check.Cause = "dsh-no-bundle"      // Subject: package
	CauseNotRows       check.Cause = "dsh-not-rows"       //
	CauseNoInsert      check.Cause = "dsh-no-insert"      // Subject: row
	CausePatchMissed   check.Cause = "dsh-patch-missed"   // Subject: id
	CauseNameMismatch  check.Cause = "dsh-name-mismatch"  // Subject: id
	CauseNoGroup       check.Cause = "dsh-no-group"       // Subject: id
	CauseDisabledText  check.Cause = "dsh-disabled-text"  // Subject: row
	CauseDuplicateID   check.Cause = "dsh-duplicate-id"   // Subject: id
	CauseDuplicateName check.Cause = "dsh-duplicate-name" // Subject: serverName
	CauseUndefined     check.Cause = "dsh-unset-variable" // Subject: variable; Text: key
	CauseBadInclude    check.Cause = "dsh-bad-include"    // Subject: row
	CauseIncludeCycle  check.Cause = "dsh-include-cycle"  // Subject: row
	CauseStartupName   check.Cause = "dsh-env-name"       // Subject: variable
	CauseScriptUnknown check.Cause = "js-unknown"         // Subject: what it needs
	CauseScriptThrew   check.Cause = "js-error"           // Subject: the error's type
	CauseScriptRunaway check.Cause = "js-runaway"         //
	CauseNoEvaluator   check.Cause = "js-unavailable"     // Text
	CauseScriptGuess   check.Cause = "js-guess"           // Subject: the guessed value; a slip
)
