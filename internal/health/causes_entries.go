package health

// Causes that come from a client's own rules.
const (
	CauseFileRefused   Cause = "file-refused"     // Subject: the file; Text: client. The slip says why
	CauseNoTopKey      Cause = "no-top-key"       // Subject: the key
	CauseNestedServers Cause = "nested-servers"   // Subject: the inner key
	CauseKeyIgnored    Cause = "key-ignored"      // Subject: the key as written; Text: the client's own
	CauseSwitchIgnored Cause = "switch-ignored"   // Subject: key; Text: client
	CauseCwdIgnored    Cause = "cwd-ignored"      // Subject: client; Text: the folder
	CauseValueForName  Cause = "value-for-name"   // Subject: key; Text: where a value goes
	CauseMarkedName    Cause = "marked-name"      // Subject: key; Text: the bare name
	CauseProjectVar    Cause = "project-variable" // Subject: variable; Text: the file that sets it
	CauseWantNumber    Cause = "want-number"      // Subject: key
	CauseWantBoolean   Cause = "want-boolean"     // Subject: key
	CauseNullValue     Cause = "null-value"       // Subject: key
	CauseBadValue      Cause = "bad-value"        // Subject: key; Text: an example
	CauseReservedName  Cause = "reserved-name"    // Subject: client
	CauseTokenInBraces Cause = "token-for-name"
	CauseProxyScript   Cause = "proxy-script"
)

// Advice for a slip in an entry.
const (
	AdviceDropTerminal      Advice = "drop-terminal" // Subject: the flag
	AdviceDropDetach        Advice = "drop-detach"
	AdviceKeepInput         Advice = "keep-input"
	AdviceOptionsFirst      Advice = "options-first"     // Subject: the flag
	AdvicePassToContainer   Advice = "pass-to-container" // Subject: variable
	AdviceContainerHost     Advice = "container-host"    // Subject: address
	AdviceForwardVariable   Advice = "forward-variable"  // Subject: variable
	AdviceReferToVariable   Advice = "refer-to-variable" // Subject: variable; Text: the client's notation for it
	AdviceWriteVariable     Advice = "write-variable"    // Subject: variable; Text: client
	AdviceSplitArgument     Advice = "split-argument"    // Subject: the flag
	AdviceNoShell           Advice = "no-shell"          // Subject: the piece of shell syntax
	AdviceDropQuotes        Advice = "drop-quotes"       // Subject: key
	AdviceFillPlaceholder   Advice = "fill-placeholder"  // Subject: key
	AdviceFullPath          Advice = "full-path"         // Subject: client; Text: the relative path
	AdviceBridgeEnableProxy Advice = "bridge-enable-proxy"
)
