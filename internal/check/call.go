package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"mcptray/internal/health"
)

const callMethod = "tools/call"

// A Call is the one tool that the user wants called, to see that the server can do more than list.
type Call struct {
	Tool      string
	Arguments json.RawMessage // an object
}

// callTool keeps nothing of a result but the text of an error.
func (s *session) callTool(ctx context.Context) error {
	call := s.target.Call
	if !slices.ContainsFunc(s.result.Tools, func(tool Tool) bool { return tool.Name == call.Tool }) {
		return health.CauseCallUnknown.With(call.Tool)
	}
	failed := func(said string) error {
		return health.CauseCallFailed.With(call.Tool).Quoting(said)
	}
	if process, isCommand := s.conn.(*stdioConn); isCommand {
		process.beforeCall = new(process.stderr.String())
	}
	raw, err := s.call(ctx, callMethod, params{Name: call.Tool, Arguments: call.Arguments})
	if refusal, refused := errors.AsType[*rpcError](err); refused && !needsCredentials(err) {
		return failed(refusal.Message)
	}
	if reason, explained := errors.AsType[health.Reason](err); explained && reason.Cause == health.CauseNotMCP {
		return health.Reason{Cause: health.CauseNotMCP} // its text could be the result
	}
	if err != nil {
		return err
	}
	result := members(raw)
	if kind := text(result.get("resultType")); !isComplete(kind) {
		return failed(kind)
	}
	if string(result.get("isError")) != "true" {
		return nil
	}
	said := ""
	if content := result.get("content"); isArray(content) {
		for _, item := range split(content) {
			said = cmp.Or(said, text(members(item).get("text")))
		}
	}
	return failed(said[:min(len(said), tailBytes)])
}
