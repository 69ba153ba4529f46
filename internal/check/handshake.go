package check

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/build"
)

const (
	offeredRevision = "2025-11-25"
	modernRevision  = "2026-07-28" // has server/discover in place of initialize
)

// legacyRevisions open with initialize; newest first. "Legacy" and "modern" are the specification's terms.
var legacyRevisions = []string{offeredRevision, "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"}

func isLegacy(revision string) bool { return slices.Contains(legacyRevisions, revision) }

func clientInfo() implementation { return implementation{Name: "mcptray", Version: build.Version()} }

// handshakeResult is the result of initialize or of server/discover.
type handshakeResult struct {
	ProtocolVersion   json.RawMessage `json:"protocolVersion"`
	SupportedVersions []string        `json:"supportedVersions"`
	ResultType        string          `json:"resultType"`
	Capabilities      *struct {
		Tools json.RawMessage `json:"tools"`
	} `json:"capabilities"`
	ServerInfo serverInfo `json:"serverInfo"`
	Meta       struct {
		ServerInfo serverInfo `json:"io.modelcontextprotocol/serverInfo"`
	} `json:"_meta"`
}

type serverInfo struct {
	Name    json.RawMessage `json:"name"`
	Version json.RawMessage `json:"version"`
}

// handshake opens with initialize, against the specification's advice: some legacy
// servers exit or go mute on server/discover, while modern ones refuse initialize cleanly.
func (s *session) handshake(ctx context.Context) error {
	if s.target.Modern {
		if err := s.discover(ctx); err == nil || !isRefusal(err) {
			return err
		}
	}
	first := s.initialize(ctx, offeredRevision)
	if first == nil || !isRefusal(first) || endsAttempts(first) {
		return first
	}
	named := namedRevisions(first)
	older := slices.IndexFunc(legacyRevisions[1:], func(r string) bool { return slices.Contains(named, r) })
	if !s.target.Modern && (older < 0 || slices.Contains(named, modernRevision)) {
		err := s.discover(ctx)
		if err == nil {
			s.result.Modern = true
		}
		if err == nil || needsCredentials(err) {
			return err
		}
	}
	if older >= 0 && s.initialize(ctx, legacyRevisions[1+older]) == nil {
		return health.CauseOldProtocol.With(s.revision)
	}
	if len(named) > 0 && !slices.ContainsFunc(named, func(r string) bool { return r <= modernRevision }) {
		return health.CauseNewProtocol.With(strings.Join(named, ", "))
	}
	return first
}

func (s *session) initialize(ctx context.Context, revision string) error {
	s.revision = ""
	info := clientInfo()
	opened, raw, err := s.open(ctx, "initialize", params{ProtocolVersion: revision, Capabilities: &struct{}{}, ClientInfo: &info})
	if err != nil {
		return err
	}
	agreed := text(opened.ProtocolVersion)
	if agreed == "" {
		return health.Reason{Cause: health.CauseNotMCP, Quote: excerpt(raw)}
	}
	if !isLegacy(agreed) {
		return health.CauseNewProtocol.With(agreed)
	}
	s.accept(agreed, opened, opened.ServerInfo)
	reply := members(raw)
	s.noteMalformed(health.StageHandshake, reply.invalid(handshakeFields))
	if name := members(reply.get("capabilities")).invalid(capabilityFields); name != "" {
		s.noteMalformed(health.StageHandshake, "capabilities."+name)
	}
	return s.conn.send(ctx, outgoing{Method: "notifications/initialized", revision: agreed})
}

func (s *session) discover(ctx context.Context) error {
	s.revision = modernRevision
	opened, raw, err := s.open(ctx, "server/discover", params{})
	if err != nil {
		return err
	}
	if !isComplete(opened.ResultType) || len(opened.SupportedVersions) == 0 {
		return health.Reason{Cause: health.CauseNotMCP, Quote: excerpt(raw)}
	}
	if !slices.Contains(opened.SupportedVersions, modernRevision) {
		return health.CauseNewProtocol.With(strings.Join(opened.SupportedVersions, ", "))
	}
	s.accept(modernRevision, opened, opened.Meta.ServerInfo)
	s.result.Modern = !slices.ContainsFunc(opened.SupportedVersions, isLegacy)
	return nil
}

func (s *session) open(ctx context.Context, method string, p params) (opened handshakeResult, raw json.RawMessage, err error) {
	s.result.Flaw = health.Reason{} // of an earlier opening
	if raw, err = s.call(ctx, method, p); err == nil {
		_ = json.Unmarshal(raw, &opened) // a field of the wrong type stays empty, and the caller judges that
	}
	return opened, raw, err
}

func (s *session) accept(revision string, opened handshakeResult, info serverInfo) {
	s.revision = revision
	s.result.Protocol = revision
	s.result.ServerName, s.result.ServerVersion = text(info.Name), text(info.Version)
	s.result.OffersTools = opened.Capabilities != nil && (isCompound(opened.Capabilities.Tools) || string(opened.Capabilities.Tools) == "true")
}

func isComplete(resultType string) bool { return resultType == "" || resultType == "complete" }

// isRefusal reports whether the server understood the opening and turned it down, so
// that another opening might work.
func isRefusal(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code == http.StatusBadRequest ||
			status.code == http.StatusNotFound && status.rpc != nil && status.rpc.Code == codeUnknownMethod
	}
	if reason, ok := errors.AsType[health.Reason](err); ok {
		return reason.Cause == health.CauseNewProtocol
	}
	_, ok := errors.AsType[*rpcError](err)
	return ok
}

// refusesVersion reports whether a later message was turned down for its revision.
// Some servers say so only in prose.
func refusesVersion(err error) bool {
	if rpc, ok := errors.AsType[*rpcError](err); ok && rpc.Code == codeUnsupportedVersion {
		return true
	}
	return strings.Contains(strings.ToLower(serverWords(err)), "protocol version")
}

var revisionPattern = regexp.MustCompile(`\b20\d\d-\d\d-\d\d\b`)

// namedRevisions are those, other than ours, that a refusal mentions in its data or prose.
func namedRevisions(err error) []string {
	named := revisionPattern.FindAllString(serverWords(err), 20)
	slices.Sort(named)
	return slices.DeleteFunc(slices.Compact(named), func(r string) bool { return r == offeredRevision })
}
