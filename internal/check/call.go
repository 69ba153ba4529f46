package check

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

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
	listed := slices.IndexFunc(s.result.Tools, func(tool Tool) bool { return tool.Name == call.Tool })
	if listed < 0 {
		return health.CauseCallUnknown.With(call.Tool)
	}
	failed := func(said string) error {
		return health.CauseCallFailed.With(call.Tool).Quoting(said)
	}
	if process, isCommand := s.conn.(*stdioConn); isCommand {
		process.beforeCall = new(process.stderr.String())
	}
	headers := map[string]string{"Mcp-Name": headerValue(call.Tool)}
	addParamHeaders(headers, members(s.result.Tools[listed].Definition).get("inputSchema"), call.Arguments)
	raw, err := s.call(ctx, callMethod, params{Name: call.Tool, Arguments: call.Arguments, headers: headers})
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

// addParamHeaders adds the arguments that a schema marks with x-mcp-header, at any depth.
func addParamHeaders(headers map[string]string, schema, arguments json.RawMessage) {
	properties := members(members(schema).get("properties"))
	for name, value := range members(arguments).all {
		property := properties.get(text(name))
		header := text(members(property).get("x-mcp-header"))
		switch {
		case isObject(value):
			addParamHeaders(headers, property, value)
		case !httpguts.ValidHeaderFieldName(header), isNull(value), isArray(value):
		case isString(value):
			headers["Mcp-Param-"+header] = headerValue(text(value))
		default:
			headers["Mcp-Param-"+header] = string(value)
		}
	}
}

// headerValue wraps in Base64 what a header cannot carry as it is, and what looks wrapped already.
func headerValue(value string) string {
	const prefix, suffix = "=?base64?", "?="
	plain := value == strings.TrimSpace(value) && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if plain && !strings.HasPrefix(value, prefix) {
		return value
	}
	return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix
}
