package remedy

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/health"
)

// Explain gives a check's failure as the server's own words explain it: with the line that tells why a command has ended,
// or as a server that is in use.
func Explain(result check.Result) health.Reason {
	failure := result.Failure
	inUse := health.Reason{Cause: health.CauseInUse, Stage: failure.Stage}
	if failure.Cause.Ended() {
		lines := Statements(complaints(result))
		if line := inUseLine(lines); line != "" && failure.Cause == health.CauseExited {
			return inUse.Quoting(line)
		}
		return failure.Quoting(tellingLine(lines))
	}
	said := refusalOf(result)
	phrase := strings.TrimLeft(cmp.Or(hasClient().FindString(said), heldInAnswer().FindString(said)), `:"> `)
	switch {
	case phrase == "" && !hasSpentItsSession(result):
		return failure
	case !strings.Contains(failure.Quote, phrase): // it is deep in a page
		return inUse.Quoting(phrase)
	}
	return inUse.Quoting(failure.Quote)
}

// HasClient reports a refusal by a server at a URL that serves one client, and has it.
func HasClient(result check.Result) bool {
	return result.Transport != health.Stdio && (hasSpentItsSession(result) || hasClient.In(refusalOf(result)))
}

// refusalOf gives all that the server said as it refused a request, if it did.
func refusalOf(result check.Result) string {
	switch result.Failure.Cause {
	case health.CauseHTTP, health.CauseRPC, health.CauseSessionLost:
		return cmp.Or(result.Body, result.Failure.Quote)
	}
	return ""
}

// hasSpentItsSession reports a server that misses a session though we named none: it has a single one.
func hasSpentItsSession(result check.Result) bool {
	return result.Failure.Number("status") == http.StatusNotFound && result.Refusal.RPCCode == check.CodeSessionNotFound
}

// These have to match prose: the protocol has no code for "someone else has me".
var (
	// hasClient names what is initialized, because loggers and the like say so of themselves too.
	hasClient = re(`(?i)(^|[:">] ?|\b(server|session|client|transport|connection) (is |was |has been )?)already initialized|` +
		`already connected to a transport`)
	heldInAnswer = re(`(?i)already in use|EADDRINUSE|\[WinError (32|10048)\]|database (file )?is locked|could not set lock|another instance`)
)

var (
	// heldElsewhere matches only a port, file or lock: words such as "already initialized" are an ordinary crash.
	heldElsewhere = re(`(?i)EADDRINUSE|only one usage of each socket|port is already allocated|` +
		`\b(address|port|socket|container name|profile|browser|directory|lock)\b.*\balready in use|` +
		`database (file )?is locked|could not set lock|another instance.*\b(running|lock|using)`)
	// heldOnWindows matches errors 32 and 10048 as Python, Node, Rust and .NET print them: the words are in the user's language.
	heldOnWindows = re(`\[WinError (32|10048)\]|\[Errno 10048\]|\bEBUSY\b.*resource busy or locked|\(os error (32|10048)\)|` +
		`SocketException \(10048\)|\b0x80070020\b|being used by another process`)
	// notHeld is error 32 of other systems, and npm's own trouble with its cache, which fails a client's start too.
	notHeld       = re(`Broken pipe|^npm `)
	exceptionLine = re(`^([\w.]*(Error|Exception)( \[\w+\])?|panic): `)
)

// IsException reports a line that tells of an uncaught error.
func IsException(line string) bool { return exceptionLine.In(line) }

// inUseLine is the line that blames a port or lock held elsewhere, unless the process lived on to throw something else.
func inUseLine(lines []string) string {
	for _, line := range slices.Backward(lines) {
		switch {
		case heldElsewhere.In(line), heldOnWindows.In(line) && !notHeld.In(line):
			return line
		case exceptionLine.In(line):
			return ""
		}
	}
	return ""
}

var (
	unreachable = re(`(?i)\b(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ETIMEDOUT)\b|connection (refused|timed out|is bad|(attempts? )?failed)|` +
		`(error|failed|unable|could not|couldn't|cannot|can't) (to |while )?(connect(ing)?|reach)\b|\bis (not reachable|unreachable)|` +
		`no such host|could not translate host name|Name or service not known|ServerSelectionTimeout`)
	// dispensable is what a server does well without.
	dispensable = re(`(?i)optional|fall(ing|s)? ?back|telemetry|analytics|posthog|sentry|\botel|otlp|` +
		`(for|check) updates?|(update|version) check|\bif\b`)
	reached = re(`(?i)\b(re)?connected (to|successfully)|successfully (re)?connected|connection (\w+ )?(established|successful|succeeded)`)
	// ownClient is the connection that a server has with whoever started it.
	ownClient = re(`(?i)stdio|transport|\bnot (yet )?connected`)
)

// Unreachable gives the line in which a server that runs on says that it cannot reach a service, unless it then got through.
func Unreachable(stderr string) string {
	for _, line := range slices.Backward(Statements(stderr)) {
		switch {
		case unreachable.In(line) && !dispensable.In(line):
			return line
		case reached.In(line) && !ownClient.In(line):
			return ""
		}
	}
	return ""
}
