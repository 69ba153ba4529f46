package check_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

const sdkVariable = "CHECK_TEST_SDK"

func TestMain(m *testing.M) {
	mcptest.ServeIfChild()
	if era := os.Getenv(sdkVariable); era != "" {
		_ = sdkServer(era).Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	os.Exit(m.Run())
}

// Patient is never reached by a passing test; brief is for servers that hang.
const (
	patient = time.Minute
	brief   = 2 * time.Second
)

// An outcome is the expected verdict, and the tool count or -1 for "not listed".
type outcome struct {
	state health.State
	cause health.Cause
	stage health.Stage
	tools int
}

func ok(tools int) outcome { return outcome{state: health.OK, tools: tools} }

func deadAtHandshake(cause health.Cause) outcome {
	return outcome{health.Dead, cause, health.StageHandshake, -1}
}

func warnAtList(cause health.Cause, tools int) outcome {
	return outcome{health.Warn, cause, health.StageList, tools}
}

func (o outcome) timeout() time.Duration {
	if o.cause == health.CauseTimeout {
		return brief
	}
	return patient
}

func expect(t *testing.T, result check.Result, traits spec.Traits, want outcome) health.Verdict {
	t.Helper()
	verdict := diagnose.Entry(spec.Entry{Traits: traits}, diagnose.Facts{Check: &diagnose.Check{Result: result}})
	got := outcome{verdict.State, verdict.Reason.Cause, verdict.Reason.Stage, -1}
	if result.Listed {
		got.tools = len(result.Tools)
	}
	if got != want {
		t.Errorf("got %+v, want %+v; reason %#v", got, want, verdict.Reason)
	}
	return verdict
}

func runHTTP(t *testing.T, url string) check.Result {
	return check.Run(t.Context(), check.Target{Transport: health.HTTP, URL: url, Timeout: patient})
}
