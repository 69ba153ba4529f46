package check

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A statusError is an HTTP refusal.
type statusError struct {
	Refusal
	code       int
	challenge  []string // WWW-Authenticate
	inSession  bool     // the request bore a session id
	retryAfter time.Duration
	body       []byte
	rpc        *rpcError // the error in the body, if any
}

func (e *statusError) Error() string { return "HTTP " + strconv.Itoa(e.code) }

func (e *statusError) Unwrap() error {
	if e.rpc == nil {
		return nil
	}
	return e.rpc
}

// refusal turns a response outside 2xx into an error, and closes it.
func refusal(response *http.Response, request string) error {
	if response.StatusCode/100 == 2 {
		return nil
	}
	defer time.AfterFunc(errorBodyWait, func() { discard(response) }).Stop()
	defer discard(response)
	body, _ := io.ReadAll(io.LimitReader(response.Body, tailBytes))
	var envelope struct {
		Error *rpcError `json:"error"`
	}
	if json.Unmarshal(body, &envelope) != nil {
		envelope.Error = nil
	}
	described := Refusal{Request: request, MediaType: mediaType(response), Software: response.Header.Get("Server")}
	if envelope.Error != nil && envelope.Error.Code < 0 { // other APIs repeat the status in such an object
		described.RPCCode = envelope.Error.Code
	}
	return &statusError{
		Refusal: described,
		code:    response.StatusCode, body: body, rpc: envelope.Error,
		challenge:  response.Header.Values("WWW-Authenticate"),
		inSession:  response.Request.Header.Get(sessionHeader) != "",
		retryAfter: parseRetryAfter(response.Header.Get("Retry-After")),
	}
}

func parseRetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at).Round(time.Second))
	}
	return 0
}

var challengeReason = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(error|error_description)="((?:[^"\\]|\\.)*)"`) })

// ownReason is why the server says that it wants other credentials, such as "token expired". It is "" if the
// server says no more than its status does.
func ownReason(status *statusError) string {
	challenge := map[string]string{}
	for _, parameter := range challengeReason().FindAllStringSubmatch(strings.Join(status.challenge, ", "), -1) {
		challenge[parameter[1]] = parameter[2]
	}
	for _, said := range []string{challenge["error_description"], reasonInBody(status.body), challenge["error"]} {
		bare := strings.Trim(strings.ToLower(said), "0134 :.!")
		if bare != "" && bare != strings.ToLower(http.StatusText(status.code)) {
			return said
		}
	}
	return ""
}

// reasonInBody reads the usual error objects of OAuth, JSON-RPC and web frameworks, or else plain text.
func reasonInBody(body json.RawMessage) string {
	said := excerpt(body)
	fields := members(json.RawMessage(said))
	if len(fields) == 0 {
		return strings.TrimSuffix(said, "{}")
	}
	failure := fields.get("error")
	if list := fields.get("errors"); isArray(list) { // as GraphQL and JSON:API have it
		for _, item := range split(list) {
			if reason := cmp.Or(text(members(item).get("message")), text(members(item).get("detail"))); reason != "" {
				return reason
			}
		}
	}
	return cmp.Or(text(fields.get("error_description")), text(members(failure).get("message")),
		text(fields.get("message")), text(fields.get("detail")), text(failure))
}
