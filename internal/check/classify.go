package check

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"syscall"

	"mcptray/internal/health"
)

// Winsock's own numbers, which package syscall does not map.
const (
	windowsAborted = syscall.Errno(10053)
	windowsReset   = syscall.Errno(10054)
	windowsRefused = syscall.Errno(10061)
)

// classify names the cause of a failed stage.
func classify(err error, target Target) health.Reason {
	if reason, ok := errors.AsType[health.Reason](err); ok {
		return reason
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return classifyStatus(status)
	}
	if rpc, ok := errors.AsType[*rpcError](err); ok {
		return health.CauseRPC.With(rpc.Code).Quoting(rpc.Message)
	}
	if shortage := shortageIn(err); !shortage.IsZero() {
		return shortage
	}
	return classifyNetwork(err, target)
}

func classifyStatus(status *statusError) health.Reason {
	said := excerpt(status.body)
	if status.rpc != nil && status.rpc.Message != "" {
		said = status.rpc.Message
	}
	switch {
	case needsCredentials(status):
		return health.CauseUnauthorized.With(status.code).Quoting(ownReason(status))
	case status.code == http.StatusTooManyRequests:
		return health.Reason{Cause: health.CauseRateLimited, Wait: status.retryAfter}
	case status.code == http.StatusNotFound && status.inSession:
		return health.Reason{Cause: health.CauseSessionLost}
	}
	return health.CauseHTTP.With(status.code).Quoting(said).After(status.retryAfter)
}

func classifyNetwork(err error, target Target) health.Reason {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper repeats the URL
	}
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case operation != nil && operation.Op == "proxyconnect":
		return health.Reason{Cause: health.CauseProxy, Quote: operation.Err.Error()}
	case lookup != nil:
		return health.CauseDNS.With(lookup.Name)
	case isAny(err, syscall.ECONNREFUSED, windowsRefused):
		address, _ := url.Parse(target.URL) // it has been dialled
		host, port, _ := net.SplitHostPort(Address(address))
		return health.CauseRefused.With(host, port)
	case certificate != nil:
		return health.Reason{Cause: health.CauseTLS, Quote: certificate.Err.Error()}
	case notTLS, errors.Is(err, http.ErrSchemeMismatch), operation != nil && operation.Op == "remote error":
		return health.Reason{Cause: health.CauseTLS, Quote: err.Error()}
	case isAny(err, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE, windowsReset, windowsAborted):
		return health.Reason{Cause: health.CauseClosed}
	}
	return health.Reason{Cause: health.CauseNetwork, Quote: err.Error()}
}

func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

// isAnswer reports whether err is something that the server did, rather than our deadline.
func isAnswer(err error) bool {
	_, isStatus := errors.AsType[*statusError](err)
	_, isRPC := errors.AsType[*rpcError](err)
	_, isReason := errors.AsType[health.Reason](err)
	return isStatus || isRPC || isReason
}

func needsCredentials(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && (status.code == http.StatusUnauthorized || status.code == http.StatusForbidden && len(status.challenge) > 0)
}

// suggestsSSE reports whether a refused POST is how an HTTP+SSE server would answer.
func suggestsSSE(err error) bool {
	if errors.Is(err, errSSEOnly) {
		return true
	}
	status, ok := errors.AsType[*statusError](err)
	if !ok || status.inSession || endsAttempts(err) {
		return false
	}
	modern := status.rpc != nil && status.rpc.Code >= codeUnsupportedVersion && status.rpc.Code <= codeHeaderMismatch
	return !modern &&
		(status.code == http.StatusBadRequest || status.code == http.StatusNotFound || status.code == http.StatusMethodNotAllowed)
}

// serverWords is everything that the server said in a refusal.
func serverWords(err error) string {
	if status, ok := errors.AsType[*statusError](err); ok {
		return string(status.body)
	}
	if rpc, ok := errors.AsType[*rpcError](err); ok {
		return rpc.Message + " " + string(rpc.Data)
	}
	return ""
}

// endsAttempts reports a refusal after which no other opening is tried, since one could take the server from a client that has it.
func endsAttempts(err error) bool {
	rpc, isRPC := errors.AsType[*rpcError](err)
	return isRPC && rpc.Code == CodeSessionNotFound || strings.Contains(strings.ToLower(serverWords(err)), "already ")
}

// excerpt is the part of a body worth showing: the title of a page, else the text.
func excerpt(body []byte) string {
	content := strings.TrimSpace(string(body[:min(len(body), tailBytes)]))
	if !strings.HasPrefix(content, "<") {
		return content
	}
	_, afterTag, _ := strings.Cut(content, "<title>")
	title, _, _ := strings.Cut(afterTag, "<")
	return strings.TrimSpace(title)
}

// shortages are the system's refusals that are about us, whatever we were trying to reach.
func shortages() []error {
	if runtime.GOOS == "windows" {
		const files, memory, resources, pagingFile, quota, sockets, buffers = 4, 8, 1450, 1455, 1816, 10024, 10055
		return []error{
			syscall.Errno(files), syscall.Errno(memory), syscall.Errno(resources), syscall.Errno(pagingFile), syscall.Errno(quota),
			syscall.Errno(sockets), syscall.Errno(buffers),
		}
	}
	return []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EAGAIN, syscall.ENOBUFS}
}

// shortageIn gives a zero reason for any other error.
func shortageIn(err error) health.Reason {
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	for _, shortage := range shortages() {
		// A failed lookup keeps only the text of its cause. There EAGAIN is the resolver's own "try again".
		inLookup := isLookup && !errors.Is(shortage, syscall.EAGAIN) && strings.HasSuffix(lookup.Err, shortage.Error())
		if inLookup || errors.Is(err, shortage) {
			return health.Reason{Cause: health.CauseShortage, Quote: shortage.Error()}
		}
	}
	return health.Reason{}
}
