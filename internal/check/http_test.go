package check_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
	. "mcptray/internal/testkit/mcptest"
)

func status(method string, code int, body string, headers ...string) Hook {
	return On(method, func(e Exchange) {
		for i := 0; i < len(headers); i += 2 {
			e.W.Header().Set(headers[i], headers[i+1])
		}
		e.Send(code, "text/plain", body)
	})
}

func result(method, value string) Hook {
	return On(method, func(e Exchange) { e.JSON(e.Reply(value)) })
}

func listing(tools ...string) Hook {
	return result("tools/list", `{"tools":[`+strings.Join(tools, ",")+`]}`)
}

func greeting(old, replacement string) Hook {
	return result("initialize", strings.Replace(Greeting, old, replacement, 1))
}

func refusing(method string, code int, message string) Hook {
	return On(method, func(e Exchange) { e.JSON(e.Refuse(code, message)) })
}

func moved(code int) Hook {
	return func(e Exchange) bool {
		if e.HTTP.URL.Path == "/mcp" {
			http.Redirect(e.W, e.HTTP, "/mcp/", code)
		}
		return e.HTTP.URL.Path == "/mcp"
	}
}

func pages(next func(cursor string) string) Hook {
	return On("tools/list", func(e Exchange) {
		cursor := ""
		if following := next(e.Params.Cursor); following != "" {
			cursor = `,"nextCursor":` + Quote(following)
		}
		e.JSON(e.Reply(`{"tools":[` + Tool("t"+e.Params.Cursor, "") + `]` + cursor + `}`))
	})
}

func TestHTTPBehaviours(t *testing.T) {
	const notFound = `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`
	skipped := func(cause health.Cause, stage health.Stage) outcome { return outcome{health.Skipped, cause, stage, -1} }
	warnAtHandshake := func(cause health.Cause, tools int) outcome {
		return outcome{health.Warn, cause, health.StageHandshake, tools}
	}
	cases := map[string]struct {
		hook Hook
		want outcome
	}{
		"healthy": {nil, ok(3)},
		"noisy stream left open": {On("tools/list", func(e Exchange) {
			e.Stream(": hello\r\n\r\nid: 1\ndata:\n\nevent: ping\ndata: alive\n\n" +
				`data: {"jsonrpc":"2.0","method":"notifications/progress"}` + "\n\n" +
				`data: {"jsonrpc":"2.0","id":` + string(e.ID) + `,"method":"roots/list"}` + "\n\n" +
				"event: message\ndata: " + strings.Replace(e.Healthy(Tools(2)), ",", ",\ndata: ", 1) + "\n\n")
			e.Hang()
		}), ok(2)},
		"large event": {On("tools/list", func(e Exchange) {
			e.Stream("data: " + e.Healthy("["+Tool("big", strings.Repeat("x", 5<<20))+"]") + "\n\n")
		}), ok(1)},
		"batch reply":            {On("tools/list", func(e Exchange) { e.JSON("[" + e.Healthy(Tools(2)) + "]") }), ok(2)},
		"200 to a notification":  {status("notifications/initialized", 200, "OK"), ok(3)},
		"204 to a notification":  {status("notifications/initialized", 204, ""), ok(3)},
		"DELETE refused":         {status("DELETE", 405, ""), ok(3)},
		"DELETE hangs":           {On("DELETE", Exchange.Hang), ok(3)},
		"307":                    {moved(307), ok(3)},
		"308":                    {moved(308), ok(3)},
		"301":                    {moved(301), deadAtHandshake(health.CauseRedirect)},
		"302":                    {moved(302), deadAtHandshake(health.CauseRedirect)},
		"redirect loop":          {status("initialize", 307, "", "Location", "/mcp"), deadAtHandshake(health.CauseRedirect)},
		"pages":                  {pages(func(c string) string { return map[string]string{"": "a", "a": "b"}[c] }), ok(3)},
		"cursor loop":            {pages(func(string) string { return "a" }), warnAtList(health.CauseCursorLoop, -1)},
		"endless pages":          {pages(func(c string) string { return c + "a" }), warnAtList(health.CauseTooManyPages, -1)},
		"no tools capability":    {greeting(`"tools":{}`, ""), ok(0)},
		"empty list":             {listing(), ok(0)},
		"duplicate name":         {listing(Tool("a", ""), Tool("a", "")), ok(1)},
		"revision 2024-10-07":    {greeting("2025-11-25", "2024-10-07"), ok(3)},
		"revision 2024-11-05":    {greeting("2025-11-25", "2024-11-05"), ok(3)},
		"revision 2025-03-26":    {greeting("2025-11-25", "2025-03-26"), ok(3)},
		"revision 2025-06-18":    {greeting("2025-11-25", "2025-06-18"), ok(3)},
		"unknown revision":       {greeting("2025-11-25", "2099-01-01"), warnAtHandshake(health.CauseNewProtocol, -1)},
		"no protocolVersion":     {greeting("protocolVersion", "other"), deadAtHandshake(health.CauseNotMCP)},
		"no serverInfo":          {greeting("serverInfo", "other"), warnAtHandshake(health.CauseMalformed, 3)},
		"initialize errors":      {refusing("initialize", -32603, "boom"), deadAtHandshake(health.CauseRPC)},
		"list errors":            {refusing("tools/list", -32603, "boom"), warnAtList(health.CauseRPC, -1)},
		"list hangs":             {On("tools/list", Exchange.Hang), warnAtList(health.CauseTimeout, -1)},
		"list 500":               {status("tools/list", 500, ""), warnAtList(health.CauseHTTP, -1)},
		"list without an array":  {result("tools/list", `{}`), warnAtList(health.CauseNoToolsArray, -1)},
		"list with a null array": {result("tools/list", `{"tools":null}`), warnAtList(health.CauseNoToolsArray, -1)},
		"null cursor":            {result("tools/list", `{"tools":[],"nextCursor":null}`), warnAtList(health.CauseMalformed, 0)},
		"null tool":              {listing("null", Tool("a", "")), warnAtList(health.CauseBadTool, 1)},
		"schema without a type":  {listing(`{"name":"a","inputSchema":{}}`), warnAtList(health.CauseBadTool, 1)},
		"no schema":              {listing(`{"name":"a"}`), warnAtList(health.CauseBadTool, 1)},
		"null description": {
			listing(`{"name":"a","description":null,"inputSchema":{"type":"object"}}`), warnAtList(health.CauseBadTool, 1),
		},
		"null required": {
			listing(`{"name":"a","inputSchema":{"type":"object","required":null}}`), warnAtList(health.CauseBadTool, 1),
		},
		"over the size limit": {listing(Tool("a", strings.Repeat("x", check.MaxReplyBytes))), warnAtList(health.CauseTooLarge, -1)},
		"session expired":     {status("tools/list", 404, ""), warnAtList(health.CauseSessionLost, -1)},
		"401":                 {status("initialize", 401, ""), skipped(health.CauseSignIn, health.StageHandshake)},
		"401 at listing":      {status("tools/list", 401, ""), skipped(health.CauseSignIn, health.StageList)},
		"403 with a challenge": {
			status("initialize", 403, "", "WWW-Authenticate", "Bearer"), skipped(health.CauseSignIn, health.StageHandshake),
		},
		"plain 403": {status("initialize", 403, ""), deadAtHandshake(health.CauseHTTP)},
		"429":       {status("initialize", 429, ""), warnAtHandshake(health.CauseRateLimited, -1)},
		"503":       {status("initialize", 503, ""), deadAtHandshake(health.CauseHTTP)},
		"already initialized": {
			refusing("initialize", -32600, "Invalid Request: Server already initialized"), skipped(health.CauseInUse, health.StageHandshake),
		},
		"its logger is initialized": {refusing("initialize", -32603, "logger already initialized"), deadAtHandshake(health.CauseRPC)},
		"already connected": {
			status("initialize", 500, "<pre>Error: Already connected to a transport.</pre>"), skipped(health.CauseInUse, health.StageHandshake),
		},
		"its one session spent": {status("initialize", 404, notFound), skipped(health.CauseInUse, health.StageHandshake)},
		"HTML page": {
			On("initialize", func(e Exchange) { e.Send(200, "text/html", "<html><title>Hi</title>") }), deadAtHandshake(health.CauseNotMCP),
		},
		"other JSON":         {On("initialize", func(e Exchange) { e.JSON(`{"status":"ok"}`) }), deadAtHandshake(health.CauseNotMCP)},
		"silence":            {On("initialize", Exchange.Hang), deadAtHandshake(health.CauseTimeout)},
		"stream ends early":  {On("initialize", func(e Exchange) { e.Stream(": bye\n\n") }), deadAtHandshake(health.CauseClosed)},
		"connection dropped": {On("initialize", func(Exchange) { panic(http.ErrAbortHandler) }), deadAtHandshake(health.CauseClosed)},
		"accepts only an older revision": {func(e Exchange) bool {
			if e.Method != "initialize" {
				return false
			}
			if e.Params.ProtocolVersion == "2024-11-05" {
				return greeting("2025-11-25", "2024-11-05")(e)
			}
			e.JSON(`{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Unsupported","data":{"supported":["2024-11-05"]}}}`)
			return true
		}, warnAtHandshake(health.CauseOldProtocol, -1)},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := NewServer(t, c.hook)
			got := check.Run(t.Context(), check.Target{Transport: health.HTTP, URL: server.URL, Timeout: c.want.timeout()})
			expect(t, got, spec.Traits{}, c.want)
			if open := server.OpenSessions(); open > 0 && !strings.HasPrefix(name, "DELETE") {
				t.Errorf("%d sessions left open", open)
			}
			if !got.OffersTools && slices.Contains(server.Methods(), "tools/list") {
				t.Error("listed the tools of a server that offers none")
			}
		})
	}
}

func TestMessagesAndHeadersOfALegacyCheck(t *testing.T) {
	var seen []string
	server := NewServer(t, func(e Exchange) bool {
		if e.HTTP.URL.Path == "/mcp" {
			return moved(307)(e)
		}
		h := e.HTTP.Header
		sent := []string{e.Method, h.Get("Mcp-Protocol-Version"), h.Get("Mcp-Session-Id"), h.Get("Authorization"), h.Get("Origin")}
		seen = append(seen, strings.Join(sent, "|"))
		if !strings.HasPrefix(h.Get("User-Agent"), "mcptray/") || h.Get("Accept") != "application/json, text/event-stream" {
			t.Errorf("headers: %v", h)
		}
		return false
	})
	got := check.Run(t.Context(), check.Target{
		Transport: health.HTTP, URL: server.URL, Timeout: patient, Headers: map[string]string{"authorization": "Bearer k"},
	})
	server.Stop()
	want := []string{
		"initialize|||Bearer k|", "notifications/initialized|2025-11-25|1|Bearer k|",
		"tools/list|2025-11-25|1|Bearer k|", "DELETE|2025-11-25|1|Bearer k|",
	}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
	if got.ServerName != "mock" || got.ServerVersion != "1.2.3" || got.Protocol != "2025-11-25" {
		t.Errorf("identity: %+v", got)
	}
}

func TestOnlyAServersOwnWordsShowThatItHasAClient(t *testing.T) {
	for _, c := range []struct {
		hook Hook
		want bool
	}{
		{refusing("initialize", -32600, "Invalid Request: Server already initialized"), true},
		{status("initialize", 500, "<pre>Error: Already connected to a transport.</pre>"), true},
		{status("initialize", 404, `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`), true},
		{status("initialize", 500, "database is locked"), false},
		{status("tools/list", 500, "listen EADDRINUSE: address already in use"), false},
		{refusing("initialize", -32603, "another instance is running"), false},
	} {
		got := runHTTP(t, NewServer(t, c.hook).URL)
		verdict := expect(t, got, spec.Traits{}, outcome{health.Skipped, health.CauseInUse, got.Failure.Stage, -1})
		if (verdict.Remedy.Advice == health.AdviceOneClient) != c.want || diagnose.Harm(got).IsZero() == c.want {
			t.Errorf("%#v: got %+v, and the harm %v", got.Failure, verdict, diagnose.Harm(got))
		}
	}
}

func TestAnotherOriginGetsNothing(t *testing.T) {
	other := NewServer(t, nil)
	server := NewServer(t, status("initialize", 307, "", "Location", other.URL+"?key=secret"))
	verdict := expect(t, runHTTP(t, server.URL), spec.Traits{}, deadAtHandshake(health.CauseRedirect))
	if healthtest.FirstArg(verdict.Reason) != other.URL || len(other.Methods()) > 0 {
		t.Errorf("named %q; the other origin received %v", healthtest.FirstArg(verdict.Reason), other.Methods())
	}
}

func TestClosedStreamIsResumedAfterItsRetryTime(t *testing.T) {
	var request Request
	var closedAt time.Time
	server := NewServer(t, func(e Exchange) bool {
		switch e.Method {
		case "tools/list":
			request, closedAt = e.Request, time.Now()
			e.Stream("id: e1\nretry: 600\ndata:\n\n")
		case "GET":
			if e.HTTP.Header.Get("Last-Event-ID") == "e1" && time.Since(closedAt) >= 600*time.Millisecond {
				e.Stream("id: e2\ndata: " + request.Healthy(Tools(5)) + "\n\n")
			} else {
				e.Send(400, "text/plain", "too soon")
			}
		default:
			return false
		}
		return true
	})
	expect(t, runHTTP(t, server.URL), spec.Traits{}, ok(5))
}

func TestEachStageHasItsOwnTimeout(t *testing.T) {
	t.Parallel()
	server := NewServer(t, func(e Exchange) bool {
		if e.Method == "initialize" || e.Method == "tools/list" {
			time.Sleep(2500 * time.Millisecond)
		}
		return false
	})
	got := check.Run(t.Context(), check.Target{Transport: health.HTTP, URL: server.URL, Timeout: 4500 * time.Millisecond})
	expect(t, got, spec.Traits{}, ok(3))
	expect(t, got, spec.Traits{StartupTimeout: time.Second}, outcome{health.Warn, health.CauseSlow, health.StageHandshake, 3})
}

func TestCancellingEndsTheSession(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := NewServer(t, On("tools/list", func(e Exchange) { cancel(); e.Hang() }))
	got := check.Run(ctx, check.Target{Transport: health.HTTP, URL: server.URL, Timeout: patient})
	if got.Failure.Cause != health.CauseCancelled || server.OpenSessions() != 0 {
		t.Errorf("failure %v, %d sessions open", got.Failure, server.OpenSessions())
	}
}

func TestSessionIssuedWithARefusalIsEnded(t *testing.T) {
	var deleted atomic.Int32
	server := NewServer(t, func(e Exchange) bool {
		if e.Method == "DELETE" {
			deleted.Add(1)
			return true
		}
		return status(e.Method, 400, "no", "Mcp-Session-Id", "for-"+e.Method)(e)
	})
	expect(t, runHTTP(t, server.URL), spec.Traits{}, deadAtHandshake(health.CauseHTTP))
	if deleted.Load() != 2 {
		t.Errorf("ended %d of the sessions of %v", deleted.Load(), server.Methods())
	}
}

func TestVerdictDependsOnTheClient(t *testing.T) {
	refused := runHTTP(t, NewServer(t, status("initialize", 401, "")).URL)
	expect(t, refused, spec.Traits{NoSignIn: true}, deadAtHandshake(health.CauseUnauthorized))
	expect(t, refused, spec.Traits{OwnCredentials: true}, deadAtHandshake(health.CauseUnauthorized))
	refused = runHTTP(t, NewServer(t, status("tools/list", 401, "")).URL)
	expect(t, refused, spec.Traits{NoSignIn: true}, warnAtList(health.CauseUnauthorized, -1))

	twice := runHTTP(t, NewServer(t, listing(Tool("a", ""), Tool("a", ""))).URL)
	expect(t, twice, spec.Traits{RejectsDuplicates: true}, warnAtList(health.CauseDuplicateTool, 1))

	flawed := runHTTP(t, NewServer(t, listing(`{"name":"odd","inputSchema":{}}`)).URL)
	expect(t, flawed, spec.Traits{TakesFlaws: spec.NullField}, warnAtList(health.CauseBadTool, 1))
	if notes := expect(t, flawed, spec.Traits{TakesFlaws: spec.UntypedInput}, ok(1)).Notes; len(notes) != 0 {
		t.Errorf("notes: %v", notes)
	}
	notes := expect(t, runHTTP(t, NewServer(t, listing()).URL), spec.Traits{}, ok(0)).Notes
	if len(notes) != 1 || notes[0].Cause != health.CauseNoTools {
		t.Errorf("notes: %v", notes)
	}
}

func TestRetryAfterIsReported(t *testing.T) {
	got := runHTTP(t, NewServer(t, status("initialize", 429, "", "Retry-After", "120")).URL)
	if got.Failure.Wait != 2*time.Minute {
		t.Errorf("wait = %v", got.Failure.Wait)
	}
}

func TestConnectionFailures(t *testing.T) {
	plain, stopped := NewServer(t, nil), NewServer(t, nil)
	stopped.Stop()
	selfSigned := httptest.NewTLSServer(plain)
	defer selfSigned.Close()
	for url, want := range map[string]outcome{
		stopped.URL:                deadAtHandshake(health.CauseRefused),
		selfSigned.URL:             deadAtHandshake(health.CauseTLS),
		"https://" + plain.Address: deadAtHandshake(health.CauseTLS),
		"http://no..such..host/":   deadAtHandshake(health.CauseDNS), // invalid, so no query is sent
		"ftp://127.0.0.1/":         {health.Dead, health.CauseBadRequest, health.StageStart, -1},
		"127.0.0.1:1/mcp":          {health.Dead, health.CauseBadRequest, health.StageStart, -1},
	} {
		if request, err := http.NewRequest(http.MethodGet, url, nil); err == nil {
			if proxy, _ := check.NewTransport(nil).Proxy(request); proxy != nil {
				continue // it would leave this machine
			}
		}
		t.Run(url, func(t *testing.T) { expect(t, runHTTP(t, url), spec.Traits{}, want) })
	}
}

func TestLocalhostIsBothFamiliesAndNeverProxied(t *testing.T) {
	addresses := []string{"127.0.0.1:0"}
	if listener, err := net.Listen("tcp", "[::1]:0"); err == nil {
		_ = listener.Close()
		addresses = append(addresses, "[::1]:0")
	}
	for _, address := range addresses {
		_, port, _ := net.SplitHostPort(NewServerAt(t, address, nil).Address)
		expect(t, runHTTP(t, fmt.Sprintf("http://localhost:%s/mcp", port)), spec.Traits{}, ok(3))
	}
}
