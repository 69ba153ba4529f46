package clients

import (
	"testing"

	"mcptray/internal/health"
)

func TestAnEntryKnowsItsTimeoutKey(t *testing.T) {
	for _, c := range []struct {
		client       health.Client
		fields, want string
	}{
		{"codex", "command = 'x'", "startup_timeout_sec"},
		{"codex", "command = 'x'\nstartup_timeout_ms = 5", "startup_timeout_ms"},
		{"codex", "command = 'x'\nstartup_timeout_ms = 5\nstartup_timeout_sec = 5", "startup_timeout_sec"},
		{"claude-code", `"command": "x", "timeout": 5`, "MCP_TIMEOUT"},
		{"cursor", `"command": "x"`, ""},
	} {
		equal(t, withServer(t, c.client, c.fields).only().TimeoutKey.Key, c.want)
	}
}

func TestCredentialsThatTheClientDoesNotSendAreKnown(t *testing.T) {
	for fields, want := range map[string]string{
		`"httpHeaders": {"X-API-Key": "made-up"}`:                    "httpHeaders",
		`"apiKey": "made-up"`:                                        "apiKey",
		`"httpHeaders": {"Accept-Language": "en"}`:                   "",
		`"token": "old", "headers": {"Authorization": "Bearer new"}`: "",
	} {
		equal(t, withServer(t, "cursor", `"url": "http://h", `+fields).only().IgnoredCredentials.Arg("key"), want)
	}
}

func TestOnlyANumberIsToldToTakeQuotes(t *testing.T) {
	equal(t, withServer(t, "codex", "command = 'x'\nargs = [8080]").only().Mistake.Cause, health.CauseBareNumber)
	equal(t, withServer(t, "codex", "command = 'x'\nargs = [[]]").only().Mistake.Cause, "")
}

func TestAnEmptyListIsNoMapForAClientThatChecksTypes(t *testing.T) {
	equal(t, withServer(t, "claude-code", `"command": "x", "env": []`).only().Reason.Cause, health.CauseWantMap)
	equal(t, withServer(t, "gemini", `"command": "x", "env": []`).only().Reason.Cause, "")
	equal(t, withServer(t, "cursor", `"command": "x", "env": []`).only().Reason.Cause, "")
}
