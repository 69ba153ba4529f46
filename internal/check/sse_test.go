package check_test

import (
	"net/http"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	. "mcptray/internal/testkit/mcptest"
)

func oldServer(t *testing.T, endpoint string) (server *Server, streamClosed chan struct{}) {
	hook, streamClosed := oldProtocol(endpoint)
	return NewServer(t, hook), streamClosed
}

// oldProtocol speaks HTTP+SSE, with keepalive events, and names the given endpoint.
func oldProtocol(endpoint string) (hook Hook, streamClosed chan struct{}) {
	replies, streamClosed := make(chan string, 4), make(chan struct{})
	return func(e Exchange) bool {
		switch {
		case e.Method == "GET":
			defer close(streamClosed)
			e.Stream("event: ping\ndata: {}\n\nevent: endpoint\ndata: " + endpoint + "\n\n")
			for {
				select {
				case reply := <-replies:
					e.Stream("event: keepalive\ndata: hi\n\nevent: message\ndata: " + reply + "\n\n")
				case <-e.HTTP.Context().Done():
					return true
				}
			}
		case e.HTTP.URL.Path == "/messages":
			replies <- e.Healthy(Tools(4))
			e.W.WriteHeader(http.StatusAccepted)
		default:
			e.W.WriteHeader(http.StatusMethodNotAllowed)
		}
		return true
	}, streamClosed
}

func TestSSETransport(t *testing.T) {
	server, streamClosed := oldServer(t, "messages?session=1")
	expect(t, check.Run(t.Context(), check.Target{Transport: health.SSE, URL: server.URL, Timeout: patient}), spec.Traits{}, ok(4))
	<-streamClosed
}

func TestSSEFallbackOnlyForClientsThatHaveIt(t *testing.T) {
	server, _ := oldServer(t, "/messages")
	expect(t, runHTTP(t, server.URL), spec.Traits{}, deadAtHandshake(health.CauseHTTP))
	got := check.Run(t.Context(), check.Target{Transport: health.HTTP, TrySSE: true, URL: server.URL, Timeout: patient})
	expect(t, got, spec.Traits{}, ok(4))
	expect(t, got, spec.Traits{NoSSEFallback: true}, outcome{health.Dead, health.CauseSSEOnly, health.StageHandshake, 4})
}

func TestFailedFallbackReportsTheFirstRefusal(t *testing.T) {
	server := NewServer(t, func(e Exchange) bool { return status("GET", 500, "")(e) || status(e.Method, 404, "")(e) })
	got := check.Run(t.Context(), check.Target{Transport: health.HTTP, TrySSE: true, URL: server.URL, Timeout: patient})
	if got.Failure.Number("status") != 404 {
		t.Errorf("failure: %#v", got.Failure)
	}
}

func TestSSEEndpointOnAnotherOriginIsNotContacted(t *testing.T) {
	other := NewServer(t, nil)
	server, _ := oldServer(t, other.URL)
	target := check.Target{Transport: health.SSE, URL: server.URL, Timeout: patient}
	expect(t, check.Run(t.Context(), target), spec.Traits{}, deadAtHandshake(health.CauseRedirect))
	if len(other.Methods()) > 0 {
		t.Errorf("the other origin received %v", other.Methods())
	}
}

func TestSSEStreamWithNoEndpointTimesOut(t *testing.T) {
	t.Parallel()
	server := NewServer(t, On("GET", func(e Exchange) { e.Stream(": hi\n\n"); e.Hang() }))
	target := check.Target{Transport: health.SSE, URL: server.URL, Timeout: brief}
	expect(t, check.Run(t.Context(), target), spec.Traits{}, deadAtHandshake(health.CauseTimeout))
}
