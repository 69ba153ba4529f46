package check

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"mcptray/internal/health"
)

// An sseConn speaks the HTTP+SSE transport: replies come on one long GET.
type sseConn struct {
	*httpClient
	messages *messageStream
	endpoint string
	hangUp   context.CancelFunc
}

// openSSE opens the stream and waits for it to name the address to POST to.
func openSSE(ctx context.Context, target Target) (*sseConn, error) {
	// The stream serves every stage, so only its opening runs under this one's deadline.
	streamCtx, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, hangUp)()
	c := &sseConn{httpClient: newHTTPClient(target), messages: newMessageStream(), hangUp: hangUp}
	if err := c.open(streamCtx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *sseConn) open(ctx context.Context) error {
	request, err := c.newRequest(ctx, http.MethodGet, c.target.URL, nil)
	if err != nil {
		return err
	}
	response, err := c.roundTrip(request)
	if err != nil {
		return err
	}
	if err := refusal(response, http.MethodGet); err != nil {
		return err
	}
	if mediaType(response) != eventStreamType {
		discard(response)
		return notMCP(response, nil)
	}
	endpoints := make(chan string, 1)
	go c.readStream(response, endpoints)
	named, ok := <-endpoints
	if !ok {
		return c.messages.err
	}
	endpoint, err := response.Request.URL.Parse(strings.TrimSpace(named))
	if err != nil {
		return health.Reason{Cause: health.CauseNotMCP, Quote: "endpoint " + named}
	}
	if !SameOrigin(endpoint, request.URL) {
		origin := url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host}
		return health.CauseRedirect.With(origin.String(), response.StatusCode)
	}
	endpoint.User = request.URL.User
	c.endpoint = endpoint.String()
	return nil
}

func (c *sseConn) readStream(response *http.Response, endpoints chan<- string) {
	defer close(endpoints)
	defer discard(response)
	named := false
	for event, err := range readEvents(c.metered(response.Body)) {
		switch {
		case err != nil:
			c.messages.end(err)
			return
		case event.Type == "endpoint" && !named:
			named = true
			endpoints <- event.Data
		case named && carriesMessage(event):
			c.messages.deliver([]byte(event.Data))
		}
	}
	c.messages.end(nil)
}

func (c *sseConn) send(ctx context.Context, message outgoing) error {
	request, err := c.newRequest(ctx, http.MethodPost, c.endpoint, message.encode())
	if err != nil {
		return err
	}
	if message.revision != "" {
		request.Header.Set(versionHeader, message.revision)
	}
	response, err := c.roundTrip(request)
	if err != nil {
		return err
	}
	defer discard(response)
	return refusal(response, message.Method)
}

func (c *sseConn) call(ctx context.Context, request outgoing) (incoming, error) {
	// Some servers finish the POST only after its reply, so both are awaited at once.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	posted := make(chan struct{})
	go func() {
		defer close(posted)
		if err := c.send(ctx, request); err != nil {
			cancel(err)
		}
	}()
	reply, err := c.messages.await(ctx, c, request)
	if err == nil {
		within(drainWait, posted) // so that the POST is not cancelled halfway
	}
	return reply, err
}

func (c *sseConn) close() {
	close(c.messages.closed)
	c.hangUp()
	c.client.CloseIdleConnections()
}
