package check

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"mcptray/internal/health"
)

// A session is one check in progress.
type session struct {
	target   Target
	conn     conn
	lastID   int
	revision string // the agreed protocol revision
	result   Result
}

// Run checks one server. It returns once the session is ended and the processes that
// it started are gone; once cancelled, it does not wait for an installer. It calls no tool but the target's Call.
func Run(ctx context.Context, target Target) Result {
	s := &session{target: target, result: Result{Transport: target.Transport}}
	s.run(ctx)
	if s.conn != nil {
		s.conn.close()
		s.conn.report(&s.result)
	}
	return s.result
}

func (s *session) run(ctx context.Context) {
	awaitLingering(ctx, s.target)
	if ctx.Err() != nil { // or a command would be started only to be stopped
		s.result.Failure = health.Reason{Cause: health.CauseCancelled, Stage: health.StageStart}
		return
	}
	connect := func(stageCtx context.Context) error { return s.connect(stageCtx, ctx) }
	if !s.stage(ctx, health.StageHandshake, &s.result.Handshake, connect) || s.target.HandshakeOnly {
		return
	}
	if s.result.OffersTools && !s.stage(ctx, health.StageList, &s.result.List, s.list) {
		s.result.Tools = nil
		return
	}
	s.result.Listed = true
	if s.target.Call != nil {
		s.stage(ctx, health.StageCall, new(time.Duration), s.callTool)
	}
}

// stage runs one step under its own deadline and records how it failed.
func (s *session) stage(ctx context.Context, stage health.Stage, took *time.Duration, step func(context.Context) error) bool {
	stageCtx, cancel := context.WithTimeout(ctx, s.target.Timeout)
	defer cancel()
	began := time.Now()
	err := step(stageCtx)
	*took = time.Since(began)
	if err == nil {
		return true
	}
	var failure health.Reason
	switch {
	case ctx.Err() != nil:
		failure = health.Reason{Cause: health.CauseCancelled}
	case stageCtx.Err() != nil && !isAnswer(err):
		failure = health.CauseTimeout.With(string(s.target.Transport)).After(s.target.Timeout)
	default:
		failure = classify(err, s.target)
	}
	if failure.Stage == "" {
		failure.Stage = stage
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		s.result.Challenge, s.result.Body, s.result.Refusal = status.challenge, string(status.body), status.Refusal
	}
	if page, ok := errors.AsType[*notMCPError](err); ok {
		s.result.Body = page.body
	}
	s.result.Failure = failure
	return false
}

func (s *session) connect(ctx, whole context.Context) error {
	switch s.target.Transport {
	case health.Stdio:
		process, err := startStdio(whole, s.target)
		if err != nil {
			return err
		}
		s.conn = process
		return s.handshake(ctx)
	case health.SSE:
		return s.connectSSE(ctx)
	}
	s.conn = &streamableConn{httpClient: newHTTPClient(s.target)}
	err := s.handshake(ctx)
	if err == nil || !s.target.TrySSE || !suggestsSSE(err) {
		return err
	}
	s.conn.close()
	sseErr := s.connectSSE(ctx)
	if s.conn == nil && !needsCredentials(sseErr) {
		return err // no SSE stream either, so the first refusal explains more
	}
	s.result.UsedSSE = true
	return sseErr
}

func (s *session) connectSSE(ctx context.Context) error {
	s.conn = nil
	stream, err := openSSE(ctx, s.target)
	if err != nil {
		return err
	}
	s.conn = stream
	return s.handshake(ctx)
}

// call makes one request and returns its result, or the server's error.
func (s *session) call(ctx context.Context, method string, p params) (json.RawMessage, error) {
	if s.revision == modernRevision {
		p.Meta = &modernMeta{ProtocolVersion: modernRevision, ClientInfo: clientInfo()}
	}
	s.lastID++
	id := json.RawMessage(strconv.Itoa(s.lastID))
	reply, err := s.conn.call(ctx, outgoing{ID: id, Method: method, Params: &p, revision: s.revision})
	if err != nil {
		return nil, err
	}
	s.result.BOM = s.result.BOM || reply.afterBOM
	if reply.Error != nil {
		return nil, reply.Error
	}
	switch method {
	case callMethod: // nothing of its reply is kept
	case "tools/list":
		s.noteMalformed(health.StageList, reply.stray)
	default:
		s.noteMalformed(health.StageHandshake, reply.stray)
	}
	return reply.Result, nil
}

// noteMalformed records the first field that is out of shape, unless its name is "".
func (s *session) noteMalformed(stage health.Stage, name string) {
	if name != "" && s.result.Flaw.IsZero() {
		s.result.Flaw = health.CauseMalformed.With(name).At(stage)
	}
}
