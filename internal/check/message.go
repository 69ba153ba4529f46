package check

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strconv"
)

// A conn carries JSON-RPC messages over one transport.
type conn interface {
	// call sends a request and waits for its reply.
	call(ctx context.Context, request outgoing) (incoming, error)
	// send delivers a message that has no reply.
	send(ctx context.Context, message outgoing) error
	// close ends the session or process, within a bounded time.
	close()
	// report adds what only this transport can tell.
	report(result *Result)
}

type outgoing struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  *params         `json:"params,omitempty"`
	Result  *struct{}       `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`

	revision string // for the HTTP header; "" before one is agreed
}

func (m outgoing) encode() []byte {
	m.JSONRPC = "2.0"
	data, _ := json.Marshal(m) // cannot fail: the only raw part, an id, was parsed as JSON
	return data
}

type params struct {
	ProtocolVersion string          `json:"protocolVersion,omitempty"`
	Capabilities    *struct{}       `json:"capabilities,omitempty"`
	ClientInfo      *implementation `json:"clientInfo,omitempty"`
	Cursor          *string         `json:"cursor,omitempty"`
	Name            string          `json:"name,omitempty"`
	Arguments       json.RawMessage `json:"arguments,omitempty"`
	Meta            *modernMeta     `json:"_meta,omitempty"`

	headers map[string]string // what the modern revision repeats of them over HTTP
}

type modernMeta struct {
	ProtocolVersion string         `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities    struct{}       `json:"io.modelcontextprotocol/clientCapabilities"`
	ClientInfo      implementation `json:"io.modelcontextprotocol/clientInfo"`
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type incoming struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  *rpcError
	// stray is a member that has no place beside a result, such as "error": null.
	// TypeScript clients drop such a reply.
	stray string
	// afterBOM is set if a byte order mark came before it.
	afterBOM bool
}

type rpcError struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *rpcError) Error() string { return strconv.Itoa(e.Code) + " " + e.Message }

// JSON-RPC error codes.
const (
	codeUnknownMethod      = -32601
	codeHeaderMismatch     = -32020
	codeUnsupportedVersion = -32022
)

// CodeSessionNotFound is the TypeScript SDK's own error code.
const CodeSessionNotFound = -32001

const byteOrderMark = "\uFEFF"

// parseMessages returns the JSON-RPC messages in one line, event or body: none for a
// banner or a JSON log line, several for a batch.
func parseMessages(data []byte) []incoming {
	data, afterBOM := bytes.CutPrefix(data, []byte(byteOrderMark))
	batch := []json.RawMessage{bytes.Clone(bytes.TrimSpace(data))} // the caller may reuse data
	if isArray(batch[0]) {
		batch = split(batch[0])
	}
	var messages []incoming
	for _, item := range batch {
		fields := members(item)
		message := incoming{ID: fields.get("id"), Method: text(fields.get("method")), Result: fields.get("result"), afterBOM: afterBOM}
		failure := fields.get("error")
		if text(fields.get("jsonrpc")) != "2.0" || failure != nil && json.Unmarshal(failure, &message.Error) != nil {
			continue
		}
		for name := range fields.all {
			if name := text(name); name != "jsonrpc" && name != "id" && name != "result" {
				message.stray = max(message.stray, name)
			}
		}
		messages = append(messages, message)
	}
	return messages
}

func (m incoming) hasID() bool { return len(m.ID) > 0 && !isNull(m.ID) }

// answers reports whether m is the reply to request. An id echoed as a string counts,
// and so does an error with no id: only one request is ever open.
func (m incoming) answers(request outgoing) bool {
	if m.Method != "" || m.Result == nil && m.Error == nil {
		return false
	}
	if !m.hasID() {
		return m.Error != nil
	}
	return bytes.Equal(bytes.Trim(m.ID, `"`), request.ID)
}

// pick finds the reply to request among messages, and answers the server's own
// requests on the way, since it may be waiting for that before it replies.
func pick(ctx context.Context, c conn, request outgoing, messages []incoming) (incoming, bool) {
	for _, message := range messages {
		if message.answers(request) {
			return message, true
		}
		if message.Method == "" || !message.hasID() {
			continue
		}
		answer := outgoing{ID: message.ID, revision: request.revision}
		if message.Method == "ping" {
			answer.Result = &struct{}{}
		} else {
			answer.Error = &rpcError{Code: codeUnknownMethod, Message: "Method not found"}
		}
		_ = c.send(ctx, answer) // if this matters, the reply will not come
	}
	return incoming{}, false
}

// A messageStream hands the messages of one long-lived stream to whoever awaits a reply.
type messageStream struct {
	batches chan []incoming // closed when the stream ends
	closed  chan struct{}
	err     error // why it ended; read it after batches is closed
}

func newMessageStream() *messageStream {
	return &messageStream{batches: make(chan []incoming), closed: make(chan struct{})}
}

// deliver passes on the messages in data, or drops them once nobody listens.
func (s *messageStream) deliver(data []byte) {
	if messages := parseMessages(data); len(messages) > 0 {
		select {
		case s.batches <- messages:
		case <-s.closed:
		}
	}
}

func (s *messageStream) end(err error) {
	if err == nil {
		err = io.EOF
	}
	s.err = err
	close(s.batches)
}

func (s *messageStream) await(ctx context.Context, c conn, request outgoing) (incoming, error) {
	for {
		select {
		case messages, open := <-s.batches:
			if !open {
				return incoming{}, s.err
			}
			// Many hand-written servers refuse notifications/initialized with an error that
			// has no id. It arrives during the listing, and clients ignore it.
			if reply, ok := pick(ctx, c, request, messages); ok && (reply.hasID() || request.Method != "tools/list") {
				return reply, nil
			}
		case <-ctx.Done():
			return incoming{}, context.Cause(ctx)
		}
	}
}
