package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mcptray/internal/health/i18n"
	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

// A failure is what went wrong with an attempt, in a form that the child of a service can print.
type failure struct {
	Phrase i18n.Phrase // "" if there is only Text
	Code   int         // the HTTP status or exit code that Phrase names
	Text   string      // it may quote the address

	BadAddress bool // a service cannot use its URL
	RetryAfter time.Duration
	Unanswered bool
}

var errBadAddress = failure{BadAddress: true}

func (f failure) Error() string { return cmp.Or(string(f.Phrase), f.Text, "bad address") }

func failureFrom(err error) failure {
	if known, ok := errors.AsType[failure](err); ok {
		return known
	}
	const longest = 1000 // so that a child's output is not cut short
	return failure{Phrase: commonFailure(err), Text: safetext.Cut(rootCause(err), longest)}
}

// describe says what went wrong, and nothing of where.
func (d *Destination) describe(f failure) string {
	if f.Phrase != "" {
		return d.language.Say(f.Phrase, "n", strconv.Itoa(f.Code))
	}
	const longest = 200
	return safetext.Line(d.hideAddress(f.Text), longest)
}

// commonFailure gives "" for an error that has no wording of ours.
func commonFailure(err error) i18n.Phrase {
	const windowsRefused = syscall.Errno(10061)
	lookUp, _ := errors.AsType[*net.DNSError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return i18n.DestinationTimedOut
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, windowsRefused):
		return i18n.DestinationRefused
	case lookUp != nil && lookUp.IsNotFound:
		return i18n.DestinationNoHost
	case notTLS, errors.Is(err, http.ErrSchemeMismatch):
		return i18n.DestinationNoTLS
	case errors.Is(err, proc.ErrNotFound):
		return i18n.DestinationNoProgram
	}
	return ""
}

// rootCause drops the layers of a network error that only repeat the address.
func rootCause(err error) string {
	if lookUp, ok := errors.AsType[*net.DNSError](err); ok {
		return lookUp.Err
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return operation.Err.Error()
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err.Error()
	}
	return err.Error()
}

// hideAddress hides each piece of the address, since a service builds its own URL from them and may quote any one.
func (d *Destination) hideAddress(text string) string {
	text = regexp.MustCompile(`"?[\w+]+://\S+|\b\d+(\.\d+){3}(:\d+)?`).ReplaceAllString(text, safetext.Hidden)
	var pieces []string
	for _, word := range slices.Concat(d.words, d.values) {
		if _, afterScheme, isURL := strings.Cut(word, "://"); isURL {
			word = afterScheme
		}
		decoded, _ := url.PathUnescape(word)
		pieces = append(pieces, strings.FieldsFunc(word+"/"+decoded, func(r rune) bool { return strings.ContainsRune("/:@?&=,#", r) })...)
	}
	slices.SortFunc(pieces, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	for _, piece := range pieces {
		pattern := regexp.QuoteMeta(safetext.Text(piece))
		const shortestInsideWords = 6
		if len(piece) < shortestInsideWords {
			pattern = `\b` + pattern + `\b`
		}
		text = regexp.MustCompile("(?i)"+pattern).ReplaceAllLiteralString(text, safetext.Hidden)
	}
	return secret.Mask{}.Text(text)
}
