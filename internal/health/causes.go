package health

import (
	"maps"
	"slices"
	"strings"
)

// A Cause is a stable code for why something is not ok. Its row in the table below has its properties, and package i18n
// its words.
type Cause string

// A property is something that holds for some causes.
type property uint8

const (
	plain        property = 0
	quotesAnswer property = 1 << iota // its Quote is from what a server has answered
	quotesStderr                      // its Quote may be from a server's stderr
	transient
	pauses
	leftOut
	inStore
	inClient
)

// none is the state of a cause that is only ever a note, or a problem with a file.
const none State = ""

type causeRow struct {
	state      State
	args       []string
	properties property
}

var causes = map[Cause]causeRow{}

// cause adds a row to the table. The names of its arguments are its places in the catalogs.
func cause(code Cause, state State, args string, properties property) Cause {
	causes[code] = causeRow{state: state, args: strings.Fields(args), properties: properties}
	return code
}

// Causes lists every cause.
func Causes() []Cause { return slices.Sorted(maps.Keys(causes)) }

// State is what the cause makes of a server by itself; "" for a note, or a problem with a file.
func (c Cause) State() State { return causes[c].state }

func (c Cause) has(p property) bool { return causes[c].properties&p != 0 }

// QuotesServer reports that its Quote is in a server's own words.
func (c Cause) QuotesServer() bool { return c.has(quotesAnswer | quotesStderr) }

// Transient reports a failure that a break in the network can bring about, and that may pass by itself.
func (c Cause) Transient() bool { return c.has(transient) }

// Ended reports that a command's process is gone.
func (c Cause) Ended() bool { return c == CauseExited || c == CauseKilled }

// Pauses reports that the server is checked only when the user asks.
func (c Cause) Pauses() bool { return c.has(pauses) }

// LeftOut reports that the user has chosen not to check the server, so that it cannot fail their script.
func (c Cause) LeftOut() bool { return c.has(leftOut) }

// InClient reports that a running client lacks the server, whatever a check would find.
func (c Cause) InClient() bool { return c.has(inClient) }

// InStore reports a problem with one of the files that mcptray keeps.
func (c Cause) InStore() bool { return c.has(inStore) }

// A command does not start, or ends.
var (
	CauseNotFound    = cause("not-found", Dead, "program", plain)
	CauseNoDir       = cause("no-cwd", Dead, "folder", plain)
	CauseCannotStart = cause("cannot-start", Dead, "program", plain)
	CauseNoShebang   = cause("no-shebang", Dead, "interpreter", plain)
	CauseExited      = cause("exited", Dead, "code", quotesStderr)
	CauseKilled      = cause("killed", Dead, "signal", quotesStderr)
	CauseTimeout     = cause("timeout", Dead, "transport", quotesStderr|transient)
)

// A URL cannot be reached.
var (
	CauseRefused    = cause("refused", Dead, "host port", plain)
	CauseDNS        = cause("dns", Dead, "host", transient)
	CauseTLS        = cause("tls", Dead, "", quotesAnswer)
	CauseProxy      = cause("proxy", Dead, "", transient)
	CauseNetwork    = cause("network", Dead, "", quotesAnswer|transient)
	CauseClosed     = cause("closed", Dead, "", transient)
	CauseBadRequest = cause("bad-request", Dead, "key", plain)
	CauseBridgeNode = cause("bridge-node", Dead, "found wanted", plain)
	CauseBridgeHTTP = cause("bridge-http", Dead, "", plain)
)

// The server refuses the handshake, or does not speak MCP.
var (
	CauseHTTP         = cause("http", Dead, "status", quotesAnswer)
	CauseRedirect     = cause("redirect", Dead, "address status", plain)
	CauseUnauthorized = cause("unauthorized", Dead, "status", quotesAnswer)
	CauseSessionLost  = cause("session-lost", Dead, "", plain)
	CauseNotMCP       = cause("not-mcp", Dead, "", quotesAnswer)
	CauseRPC          = cause("rpc-error", Dead, "code", quotesAnswer)
	CauseTooLarge     = cause("too-large", Dead, "limit", plain)
	CauseSSEOnly      = cause("sse-only", Dead, "", plain)
)

// The server is alive, but a client does not get its tools.
var (
	CauseRateLimited   = cause("rate-limited", Warn, "", plain)
	CauseOldProtocol   = cause("old-protocol", Warn, "revision", plain)
	CauseNewProtocol   = cause("new-protocol", Warn, "revision", plain)
	CauseSlow          = cause("slow", Warn, "", plain)
	CauseNoToolsArray  = cause("bad-list", Warn, "", plain)
	CauseCursorLoop    = cause("cursor-loop", Warn, "", plain)
	CauseTooManyPages  = cause("too-many-pages", Warn, "limit", plain)
	CauseMalformed     = cause("malformed", Warn, "field", plain)
	CauseBadTool       = cause("bad-tool", Warn, "tool field", plain)
	CauseDuplicateTool = cause("duplicate-tool", Warn, "tool", plain)
	CauseLongLine      = cause("long-line", Warn, "limit", plain)
	CauseReplyBOM      = cause("reply-bom", Warn, "", plain)
	CauseCallFailed    = cause("call-failed", Warn, "tool", quotesAnswer)
	CauseCallUnknown   = cause("call-unknown", Warn, "tool", plain)
)

// A running client lacks the server.
var (
	CauseClientLost    = cause("client-lost", Warn, "client folder", inClient)
	CauseClientMissing = cause("client-missing", Warn, "client folder", inClient)
	CauseClientSignIn  = cause("client-sign-in", Warn, "client folder", inClient)
	CauseCallsFailing  = cause("calls-failing", Warn, "client folder symptom", inClient)
)

// A client, or the model behind it, refuses a tool.
var (
	CauseToolName      = cause("tool-name", Warn, "tool client", plain)
	CauseToolNameLong  = cause("tool-name-long", Warn, "tool client limit", plain)
	CauseToolParameter = cause("tool-parameter", Warn, "tool client", plain)
	CauseToolUnion     = cause("tool-union", Warn, "tool client", plain)
	CauseToolArray     = cause("tool-array", Warn, "tool client", plain)
	CauseToolSchema    = cause("tool-schema", Warn, "tool client", plain)
	CauseTooManyTools  = cause("too-many-tools", Warn, "count client limit", plain)
)

// The check proves nothing about the server.
var (
	CausePending        = cause("checking", Skipped, "", plain)
	CauseCancelled      = cause("cancelled", Skipped, "", plain)
	CauseSignIn         = cause("sign-in", Skipped, "", quotesAnswer)
	CauseSignInClosed   = cause("sign-in-closed", Skipped, "", plain)
	CauseInUse          = cause("in-use", Skipped, "", quotesStderr)
	CauseOffline        = cause("offline", Skipped, "", plain)
	CauseInSandbox      = cause("in-sandbox", Skipped, "", plain)
	CauseShortage       = cause("own-shortage", Skipped, "", plain)
	CauseStalled        = cause("own-stall", Skipped, "", plain)
	CausePrivateFolder  = cause("privacy-folder", Skipped, "folder", plain)
	CausePrivateNetwork = cause("privacy-network", Skipped, "address", plain)
	CauseProxyScript    = cause("proxy-script", Skipped, "", plain)
	CauseNotCached      = cause("not-cached", Skipped, "launcher", plain)
	CauseRelativePath   = cause("relative-path", Skipped, "path", plain)
	CauseProjectVar     = cause("project-variable", Skipped, "variable file", plain)
	CauseIDEClosed      = cause("ide-closed", Skipped, "", plain)
)

// The server is not checked unasked.
var (
	CauseNotCounted   = cause("not-counted", Skipped, "", plain)
	CauseIgnored      = cause("ignored", Skipped, "", leftOut)
	CauseUnwatched    = cause("project-not-watched", Skipped, "folder", leftOut)
	CausePaused       = cause("paused", Skipped, "", pauses)
	CauseMayPrompt    = cause("may-prompt", Skipped, "program", pauses)
	CauseMayLitter    = cause("may-litter", Skipped, "program", pauses)
	CauseSingleClient = cause("single-client", Skipped, "", pauses)
	CauseHarmsCopy    = cause("harms-running-copy", Skipped, "server", pauses)
	CauseOpensTab     = cause("opens-browser", Skipped, "server", pauses)
	CauseCollides     = cause("collides", Skipped, "", pauses)
	CauseLeavesHelper = cause("leaves-helper", Skipped, "program pid", pauses)
	CauseInstalls     = cause("installs", Skipped, "command", pauses)
)

// Only the client can tell how the server is started.
var (
	CauseProjectMissing = cause("project-missing", Skipped, "", plain)
	CauseBridge         = cause("bridge", Skipped, "", plain)
	CauseClientValue    = cause("client-value", Skipped, "key", plain)
	CauseNeedsFolder    = cause("needs-open-folder", Skipped, "", plain)
	CauseSandboxed      = cause("sandboxed", Skipped, "key", plain)
	CauseNoTransport    = cause("unsupported-transport", Skipped, "transport", plain)
	CauseStdioOnly      = cause("stdio-only", Skipped, "client", plain)
	CauseNoEDTAddress   = cause("no-edt-address", Skipped, "", plain)
)

// The entry is switched off.
var (
	CauseDisabled        = cause("disabled", Off, "", plain)
	CauseApprovalPending = cause("approval-pending", Off, "client", plain)
	CauseRejected        = cause("approval-rejected", Off, "client", plain)
	CauseOptionUnset     = cause("plugin-option-unset", Off, "option client", plain)
	CauseBlocked         = cause("blocked-by-list", Off, "key client", plain)
)

// The client refuses the entry.
var (
	CauseNoCommand     = cause("no-command", Dead, "", plain)
	CauseWantText      = cause("want-text", Dead, "key", plain)
	CauseWantList      = cause("want-list", Dead, "key", plain)
	CauseWantMap       = cause("want-map", Dead, "key", plain)
	CauseWantNumber    = cause("want-number", Dead, "key", plain)
	CauseWantBoolean   = cause("want-boolean", Dead, "key", plain)
	CauseNullValue     = cause("null-value", Dead, "key", plain)
	CauseBadTransport  = cause("bad-transport", Dead, "key choices", plain)
	CauseMixedFields   = cause("mixed-fields", Dead, "key other", plain)
	CauseBadName       = cause("bad-server-name", Dead, "", plain)
	CauseReservedName  = cause("reserved-name", Dead, "client", plain)
	CauseBadValue      = cause("bad-value", Dead, "key example", plain)
	CauseNeedsHTTPS    = cause("needs-https", Dead, "client", plain)
	CauseUnsetVar      = cause("unset-variable", Dead, "variable", plain)
	CauseNamedFile     = cause("named-file-missing", Dead, "key", plain)
	CauseValueForName  = cause("value-for-name", Dead, "key other", plain)
	CauseMarkedName    = cause("marked-name", Dead, "key variable", plain)
	CauseNestedServers = cause("nested-servers", Dead, "key", plain)
	CausePluginGone    = cause("plugin-folder-gone", Dead, "folder", plain)
	CauseFileRefused   = cause("file-refused", Dead, "file client", plain)
)

// Notes on a result, and likely mistakes in an entry that explain a failure.
var (
	CauseWorksInClient      = cause("works-in-client", none, "", plain)
	CauseFreshStartFails    = cause("fresh-start-fails", none, "", plain)
	CauseAddedLater         = cause("added-later", none, "client folder", plain)
	CauseModernOnly         = cause("modern-only", none, "", plain)
	CauseNoTools            = cause("no-tools", none, "", plain)
	CauseBackendUnreachable = cause("backend-unreachable", none, "", quotesStderr)
	CauseBareNumber         = cause("bare-number", none, "key", plain)
	CauseRefusedByServer    = cause("refused-by-server", none, "request", plain)
	CauseRefusedByPage      = cause("refused-by-page", none, "request", quotesAnswer)
	CauseRefusedByOther     = cause("refused-by-other", none, "request", quotesAnswer)
	CauseOpenListing        = cause("open-listing", none, "", plain)
	CauseCertificateEnds    = cause("certificate-expiring", none, "date", plain)
	CauseCrowded            = cause("too-many-tools-together", none, "count client limit", plain)
	CauseShellPath          = cause("shell-path", none, "path", plain)
	CauseViaProxy           = cause("via-proxy", none, "client", plain)
	CauseOnlyDirect         = cause("only-direct", none, "client", plain)
	CauseArgsInCommand      = cause("args-in-command", none, "", plain)
	CauseLiteralTilde       = cause("literal-tilde", none, "key", plain)
	CauseLiteralVar         = cause("literal-variable", none, "variable", plain)
	CauseTokenInBraces      = cause("token-for-name", none, "", plain)
	CauseKeyIgnored         = cause("key-ignored", none, "key wanted", plain)
	CauseCwdIgnored         = cause("cwd-ignored", none, "client folder", plain)
	CauseSwitchIgnored      = cause("switch-ignored", none, "key client", plain)
)

// A config file cannot be read. None of these carries a value from the file.
var (
	CauseFileMissing    = cause("config-missing", none, "", plain)
	CauseFileUnreadable = cause("config-unreadable", none, "", plain)
	CauseNotAFile       = cause("config-not-file", none, "", plain)
	CauseFileTooLarge   = cause("config-too-large", none, "limit", plain)
	CauseTooDeep        = cause("config-too-deep", none, "limit", plain)
	CauseTooManyValues  = cause("config-too-complex", none, "limit", plain)
	CauseTooManyServers = cause("too-many-servers", none, "limit", plain)
	CauseSyntax         = cause("config-syntax", none, "format", plain)
	CauseCutShort       = cause("config-cut-short", none, "", plain)
	CauseEncoding       = cause("config-encoding", none, "", plain)
	CauseEmpty          = cause("config-empty", none, "", plain)
	CauseNotSettings    = cause("config-not-object", none, "", plain)
	CauseSecondDocument = cause("second-document", none, "", plain)
	CauseCodeFence      = cause("config-code-fence", none, "", plain)
	CauseLookalike      = cause("config-lookalike", none, "format", plain)
	CauseBackslash      = cause("json-backslash", none, "", plain)
	CauseYAMLTab        = cause("yaml-tab", none, "", plain)
	CauseDuplicateKey   = cause("yaml-duplicate-key", none, "key", plain)
	CauseYAMLTag        = cause("yaml-tag", none, "", plain)
	CauseYAMLQuestion   = cause("yaml-question-mark", none, "", plain)
	CauseYAMLSlash      = cause("yaml-escaped-slash", none, "", plain)
	CauseRowsAfterEmpty = cause("yaml-rows-after-empty", none, "", plain)
)

// A config file reads well, but not for its client.
var (
	CauseNoServerList     = cause("no-server-list", none, "", plain)
	CauseNoTopKey         = cause("no-top-key", none, "key", plain)
	CauseWrongTopKey      = cause("wrong-top-key", none, "key wanted", plain)
	CauseWrongFile        = cause("wrong-file", none, "client file", plain)
	CauseUnnamedExtension = cause("extension-unnamed", none, "", plain)
	CauseIgnoredFile      = cause("ignored-file", none, "server file", plain)
	CauseBOM              = cause("client-bom", none, "client", plain)
	CauseUTF16            = cause("client-utf16", none, "client", plain)
	CauseComment          = cause("client-comment", none, "client", plain)
	CauseTrailingComma    = cause("client-trailing-comma", none, "client", plain)
	CauseSpoilsFile       = cause("entry-spoils-file", none, "server client", plain)
)

// DeepSeek Harness's own files.
var (
	CauseNoProfile     = cause("dsh-no-profile", none, "profile", plain)
	CauseNoBundle      = cause("dsh-no-bundle", none, "package", plain)
	CauseNotRows       = cause("dsh-not-rows", none, "", plain)
	CauseNoInsert      = cause("dsh-no-insert", none, "row", plain)
	CausePatchMissed   = cause("dsh-patch-missed", none, "row", plain)
	CauseNameMismatch  = cause("dsh-name-mismatch", none, "row", plain)
	CauseNoGroup       = cause("dsh-no-group", none, "row", plain)
	CauseDisabledText  = cause("dsh-disabled-text", none, "row", plain)
	CauseDuplicateID   = cause("dsh-duplicate-id", none, "row", plain)
	CauseDuplicateName = cause("dsh-duplicate-name", Dead, "server", plain)
	CauseUndefined     = cause("dsh-unset-variable", Dead, "variable key", plain)
	CauseBadInclude    = cause("dsh-bad-include", none, "row", plain)
	CauseIncludeCycle  = cause("dsh-include-cycle", none, "row", plain)
	CauseStartupName   = cause("dsh-env-name", none, "variable", plain)
	CauseScriptThrew   = cause("js-error", Dead, "error", plain)
	CauseScriptUnknown = cause("js-unknown", Skipped, "name", plain)
	CauseScriptRunaway = cause("js-runaway", Skipped, "", plain)
	CauseNoEvaluator   = cause("js-unavailable", Skipped, "", plain)
	CauseScriptGuess   = cause("js-guess", Skipped, "name", plain)
)

// Why mcptray's own sign-in gives no token.
var (
	CauseSignedOut     = cause("signed-out", none, "", plain)
	CauseMoreScope     = cause("more-scope", none, "", quotesAnswer)
	CauseIssuerDown    = cause("issuer-down", none, "", quotesAnswer)
	CauseNoKeyring     = cause("no-keyring", none, "", plain)
	CauseKeyringLocked = cause("keyring-locked", none, "", plain)
	CauseKeyringFailed = cause("keyring-failed", none, "", plain)
)

// Why a login has failed.
var (
	CauseNoLoginNeeded  = cause("login-not-needed", none, "", plain)
	CauseLoginDenied    = cause("login-denied", none, "", quotesAnswer)
	CauseLoginAbandoned = cause("login-abandoned", none, "", plain)
	CauseLoginState     = cause("login-state", none, "", plain)
	CauseLoginResource  = cause("login-resource", none, "address", plain)
	CauseWrongIssuer    = cause("login-issuer", none, "address", quotesAnswer)
	CauseUnsafePage     = cause("login-unsafe-page", none, "", plain)
	CauseNoClient       = cause("login-no-client", none, "address", quotesAnswer)
	CauseNoPKCE         = cause("login-no-pkce", none, "", plain)
	CauseUnsaidPKCE     = cause("login-unsaid-pkce", none, "address", plain)
	CauseNoSecret       = cause("login-no-secret", none, "variable", plain)
	CauseAppRefused     = cause("login-app-refused", none, "app", quotesAnswer)
	CauseIssuerChanged  = cause("login-issuer-changed", none, "earlier address", plain)
	CauseCallbackPort   = cause("login-port", none, "address", plain)
	CauseLoginRedirect  = cause("login-redirect", none, "address", quotesAnswer)
	CauseNoReturn       = cause("login-no-return", none, "address", plain)
	CauseLoginScope     = cause("login-scope", none, "scopes", quotesAnswer)
	CauseLoginFailed    = cause("login-failed", none, "", quotesAnswer)
)

// mcptray's own settings, files and ports.
var (
	CauseBadSettings      = cause("bad-settings", none, "", plain)
	CauseUnknownSetting   = cause("unknown-setting", none, "key", plain)
	CauseBadSetting       = cause("bad-setting", none, "key example", plain)
	CauseSettingsVariable = cause("settings-variable", none, "variable", plain)
	CauseBadDestination   = cause("bad-destination", none, "destination", plain)
	CauseUndelivered      = cause("alert-undelivered", none, "destination", plain)
	CauseNoProject        = cause("no-project", none, "", plain)
	CauseNoEDTRoot        = cause("no-edt-root", none, "", plain)
	CauseEDTPorts         = cause("edt-ports", none, "limit", plain)
	CauseStoreCorrupt     = cause("store-corrupt", none, "file", inStore)
	CauseStoreNewer       = cause("store-newer", none, "", inStore)
	CauseStoreFailed      = cause("store-failed", none, "", inStore)
	CauseCannotListen     = cause("cannot-listen", none, "address", plain)
	CauseNotLoopback      = cause("not-loopback", none, "address", plain)
)
