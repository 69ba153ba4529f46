package check

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"mcptray/internal/health"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// deleteWait bounds the DELETE that ends a session, whose outcome does not matter.
	deleteWait = 1500 * time.Millisecond
	// defaultRetry is the pause before resuming a stream that named none.
	defaultRetry = 250 * time.Millisecond
)

// A streamableConn speaks Streamable HTTP: one POST for each message.
type streamableConn struct {
	*httpClient
	session  string
	revision string // the last legacy revision used, for the DELETE
}

func (c *streamableConn) request(ctx context.Context, method string, message outgoing, body []byte) (*http.Request, error) {
	request, err := c.newRequest(ctx, method, c.target.URL, body)
	if err != nil {
		return nil, err
	}
	if message.revision != "" {
		request.Header.Set(versionHeader, message.revision)
	}
	if message.revision == modernRevision {
		request.Header.Set("Mcp-Method", message.Method)
		if message.Params != nil {
			for name, value := range message.Params.headers {
				request.Header.Set(name, value)
			}
		}
	} else if c.session != "" {
		request.Header.Set(sessionHeader, c.session)
		c.revision = message.revision
	}
	return request, nil
}

func (c *streamableConn) do(request *http.Request, name string) (*http.Response, error) {
	response, err := c.roundTrip(request)
	if err != nil {
		return nil, err
	}
	// Some servers issue a session even with a refusal, and it must be ended too.
	if id := response.Header.Get(sessionHeader); id != "" && id != c.session {
		c.endSession()
		c.session = id
	}
	return response, refusal(response, name)
}

func (c *streamableConn) post(ctx context.Context, message outgoing) (*http.Response, error) {
	if message.Method == "initialize" {
		c.endSession() // left by an opening that was refused
	}
	request, err := c.request(ctx, http.MethodPost, message, message.encode())
	if err != nil {
		return nil, err
	}
	return c.do(request, message.Method)
}

func (c *streamableConn) send(ctx context.Context, message outgoing) error {
	response, err := c.post(ctx, message)
	if err == nil {
		discard(response)
	}
	return err
}

func (c *streamableConn) call(ctx context.Context, request outgoing) (incoming, error) {
	response, err := c.post(ctx, request)
	if err != nil {
		return incoming{}, err
	}
	defer discard(response)
	if mediaType(response) == eventStreamType {
		return c.awaitInStream(ctx, request, response)
	}
	if mediaType(response) != jsonType {
		sample := make([]byte, tailBytes)
		n, _ := io.ReadFull(response.Body, sample)
		return incoming{}, notMCP(response, sample[:n])
	}
	body, err := io.ReadAll(c.metered(response.Body))
	if err != nil {
		return incoming{}, err
	}
	body = bytes.TrimPrefix(body, []byte(byteOrderMark)) // as fetch does; .NET and 1C servers write one
	if reply, ok := pick(ctx, c, request, parseMessages(body)); ok {
		return reply, nil
	}
	return incoming{}, notMCP(response, body)
}

var errSSEOnly = health.Reason{Cause: health.CauseSSEOnly}

// A streamPosition is where a reply's stream may be taken up again.
type streamPosition struct {
	lastEventID string
	retry       time.Duration
}

// awaitInStream reads events until the reply, resuming a stream that the server closed early.
func (c *streamableConn) awaitInStream(ctx context.Context, request outgoing, response *http.Response) (incoming, error) {
	position := streamPosition{retry: defaultRetry}
	for {
		reply, err := c.readStream(ctx, request, response, &position)
		resumable := position.lastEventID != "" && request.revision != modernRevision
		if err == nil || !resumable || isAny(err, errTooLarge, errSlotTaken, errSSEOnly) {
			return reply, err
		}
		sleep(ctx, position.retry)
		resume, err := c.request(ctx, http.MethodGet, request, nil)
		if err != nil {
			return incoming{}, err
		}
		resume.Header.Set("Last-Event-ID", position.lastEventID)
		if response, err = c.do(resume, http.MethodGet); err != nil { //nolint:bodyclose // readStream closes it, on the next turn
			return incoming{}, err
		}
	}
}

// retryField finds what the SSE library reads but does not report.
var retryField = regexp.MustCompile(`(?m)^retry: ?(\d{1,9})\r?$`)

func (c *streamableConn) readStream(
	ctx context.Context, request outgoing, response *http.Response, position *streamPosition,
) (incoming, error) {
	defer discard(response)
	var seen tail
	failure := io.EOF
	var hangUp *time.Timer
	for event, err := range readEvents(io.TeeReader(c.metered(response.Body), &seen)) {
		if err != nil {
			failure = err
			break
		}
		if event.LastEventID != "" {
			position.lastEventID = event.LastEventID
		}
		if event.Type == "endpoint" && request.Method == "initialize" && hangUp == nil {
			// An HTTP+SSE server has taken the POST for its GET. One that speaks both transports replies at once.
			hangUp = time.AfterFunc(drainWait, func() { discard(response) })
		}
		if !carriesMessage(event) {
			continue
		}
		if reply, ok := pick(ctx, c, request, parseMessages([]byte(event.Data))); ok {
			return reply, nil
		}
	}
	if hangUp != nil {
		return incoming{}, errSSEOnly
	}
	for _, field := range retryField.FindAllStringSubmatch(seen.String(), -1) {
		milliseconds, _ := strconv.Atoi(field[1])
		// The floor keeps "retry: 0" from turning into a flood of requests.
		position.retry = time.Duration(max(milliseconds, 10)) * time.Millisecond
	}
	return incoming{}, failure
}

// endSession has its own deadline: it must run after a timeout or Quit too.
func (c *streamableConn) endSession() {
	if c.session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), deleteWait)
	defer cancel()
	request, err := c.request(ctx, http.MethodDelete, outgoing{revision: c.revision}, nil)
	c.session = ""
	if err != nil {
		return
	}
	request.Header.Set("Accept", jsonType+", "+eventStreamType)
	if response, err := c.client.Do(request); err == nil {
		discard(response)
	}
}

func (c *streamableConn) close() {
	c.endSession()
	c.client.CloseIdleConnections()
}
