package check

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
)

// siblingWait bounds the whole search, which only improves a hint.
const siblingWait = 3 * time.Second

// A Sibling is an address on the same origin at which an MCP server answers.
type Sibling struct {
	URL       string // without a user or a query
	Transport health.Transport
	SamePath  bool // only the transport differs
}

// FindSibling tries the usual other paths of a target whose own has failed, and gives the first that answers, if any.
// Credentials were meant for the configured address, so none is sent: no header, user or query.
func FindSibling(ctx context.Context, target Target, failure health.Reason) Sibling {
	address, err := url.Parse(target.URL)
	if err != nil || target.Transport == health.Stdio || !suggestsWrongPath(failure) {
		return Sibling{}
	}
	ctx, cancel := context.WithTimeout(ctx, min(target.Timeout, siblingWait))
	defer cancel()
	probe := target
	probe.Headers, probe.Call, probe.TrySSE, probe.HandshakeOnly = nil, nil, false, true
	try := func(at string, transport health.Transport) health.Reason {
		probe.URL, probe.Transport = (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: at}).String(), transport
		return Run(ctx, probe).Failure
	}
	for _, other := range siblingsOf(address.Path, target) {
		failure := try(other.path, other.transport)
		found := Sibling{URL: probe.URL, Transport: other.transport, SamePath: other.path == address.Path}
		if failure.IsZero() {
			return found
		}
		// A 401 marks the right path only where the wrong one gets none.
		if failure.Cause == health.CauseUnauthorized && !found.SamePath {
			if suggestsWrongPath(try(address.Path, target.Transport)) {
				return found
			}
			break
		}
	}
	return Sibling{}
}

func suggestsWrongPath(failure health.Reason) bool {
	wrongPlace := []int{
		http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone,
		http.StatusUnprocessableEntity, http.StatusNotImplemented,
	}
	return failure.Stage == health.StageHandshake &&
		(failure.Cause == health.CauseNotMCP || failure.Cause == health.CauseHTTP && slices.Contains(wrongPlace, failure.Number("status")))
}

type place struct {
	path      string
	transport health.Transport
}

// siblingsOf lists the places to try, the likeliest first, and none that the check itself has tried.
func siblingsOf(own string, target Target) []place {
	trimmed := strings.TrimSuffix(own, "/")
	base, last := path.Split(trimmed)
	places := []place{{own, health.HTTP}}
	switch last {
	case "sse", "messages", "message":
		places = append(places, place{base + "mcp", health.HTTP}, place{base + "sse", health.SSE})
		if parent := strings.TrimSuffix(base, "/"); path.Base(parent) == "mcp" {
			places[1].path = parent
		}
	case "mcp":
		places = append(places, place{trimmed, health.HTTP}, place{trimmed + "/", health.HTTP}, place{base + "sse", health.SSE})
	default:
		places = append(places, place{trimmed + "/mcp", health.HTTP}, place{trimmed + "/sse", health.SSE})
	}
	places = append(places, place{own, health.SSE})
	for _, usual := range []place{{"/mcp", health.HTTP}, {"/api/mcp", health.HTTP}} {
		if !slices.Contains(places, usual) {
			places = append(places, usual)
		}
	}
	return slices.DeleteFunc(places, func(p place) bool {
		return p.path == own && (p.transport == target.Transport || target.Transport == health.HTTP && target.TrySSE)
	})
}
