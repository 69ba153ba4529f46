package signin

import (
	"context"
	"errors"
	"net/url"

	"golang.org/x/oauth2"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

// Causes that only this package gives. Those that the monitor acts on are in package status.
const (
	CauseWrongIssuer   check.Cause = "login-issuer"    // Subject: the issuer expected
	CauseNoClient      check.Cause = "login-no-client" // Text
	CauseUnsafePage    check.Cause = "login-unsafe-page"
	CauseKeyringFailed check.Cause = "keyring-failed" // Text
)

func failed(text string) check.Reason {
	return check.Reason{Cause: status.CauseLoginFailed, Text: text}
}

// keyringReason explains a failure to reach a stored grant.
func keyringReason(err error) check.Reason {
	if reason, ok := errors.AsType[check.Reason](err); ok {
		return reason
	}
	if errors.Is(err, context.Canceled) {
		return check.Reason{Cause: check.CauseCancelled}
	}
	return check.Reason{Cause: CauseKeyringFailed, Text: err.Error()}
}

// tokenTrouble says why a token request failed. It leaves out the answer's body, which
// may echo the credentials.
func tokenTrouble(err error) string {
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return "HTTP " + answer.Response.Status
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err.Error()
	}
	return err.Error()
}
