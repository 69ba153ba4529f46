package check_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	. "mcptray/internal/testkit/mcptest"
)

func TestABOMBeforeACommandsReplyIsAWarning(t *testing.T) {
	got := check.Run(t.Context(), stdioTarget("bom"))
	for _, traits := range []spec.Traits{{}, {LenientReplies: true}} {
		expect(t, got, traits, outcome{health.Warn, health.CauseReplyBOM, health.StageHandshake, 3})
	}
}

func TestAnEmptyCursorIsFollowedOnce(t *testing.T) {
	page := func(next string, names ...string) string {
		for i, name := range names {
			names[i] = Tool(name, "")
		}
		return fmt.Sprintf(`{"tools":[%s],"nextCursor":%q}`, strings.Join(names, ","), next)
	}
	for name, c := range map[string]struct {
		pages []string // in the order asked; "" is a refusal
		tools int
	}{
		"to a real page":           {[]string{page("", "a"), page("", "b")}, 2},
		"and on from there":        {[]string{page("", "a"), page("x", "b"), page("", "c")}, 3},
		"to the same page":         {[]string{page("", "a", "b"), page("", "a", "b")}, 2},
		"back to the first of two": {[]string{page("x", "a"), page("", "b"), page("x", "a")}, 2},
		"to a refusal":             {[]string{page("", "a"), ""}, 1},
		"to no list":               {[]string{page("", "a"), "{}"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			pages := make(chan string, len(c.pages))
			for _, page := range c.pages {
				pages <- page
			}
			close(pages)
			server := NewServer(t, On("tools/list", func(e Exchange) {
				switch page, left := <-pages; {
				case !left:
					t.Error("asked for one page too many")
				case page == "":
					e.JSON(e.Refuse(-32602, "Invalid cursor"))
				default:
					e.JSON(e.Reply(page))
				}
			}))
			expect(t, runHTTP(t, server.URL), spec.Traits{RejectsDuplicates: true}, ok(c.tools))
			if len(pages) > 0 {
				t.Errorf("%d pages were not asked for", len(pages))
			}
		})
	}
}

func TestAnEndpointEventInAnswerToThePOSTMeansSSE(t *testing.T) {
	old, _ := oldProtocol("/messages")
	server := NewServer(t, func(e Exchange) bool {
		if e.HTTP.Method == http.MethodPost && e.HTTP.URL.Path == "/mcp" {
			e.Stream("event: endpoint\ndata: /messages\n\n")
			e.Hang()
			return true
		}
		return old(e)
	})
	expect(t, runHTTP(t, server.URL), spec.Traits{}, deadAtHandshake(health.CauseSSEOnly))
	either := check.Target{Transport: health.HTTP, TrySSE: true, URL: server.URL, Timeout: patient}
	expect(t, check.Run(t.Context(), either), spec.Traits{}, ok(4))
}

func TestAReplyAfterAnEndpointEventStillCounts(t *testing.T) {
	server := NewServer(t, On("initialize", func(e Exchange) { e.Stream("event: endpoint\ndata: /m\n\ndata: " + e.Reply(Greeting) + "\n\n") }))
	expect(t, runHTTP(t, server.URL), spec.Traits{}, ok(3))
}
