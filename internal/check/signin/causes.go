package signin

import (
	"context"
	"errors"
	"net/url"

	"golang.org/x/oauth2"

	"mcptray/internal/health"
)

func failed(text string) health.Reason {
	return health.Reason{Cause: health.CauseLoginFailed, Text: text}
}

// keyringReason explains a failure to reach a stored grant.
func keyringReason(err error) health.Reason {
	if reason, ok := errors.AsType[health.Reason](err); ok {
		return reason
	}
	if errors.Is(err, context.Canceled) {
		return health.Reason{Cause: health.CauseCancelled}
	}
	return health.Reason{Cause: health.CauseKeyringFailed, Text: err.Error()}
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
