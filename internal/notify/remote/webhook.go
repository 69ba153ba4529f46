package remote

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/sys/build"
)

func eventLine(alert health.Alert) (*bytes.Buffer, error) {
	var line bytes.Buffer
	return &line, output.WriteJSONLine(&line, output.NewEvent(alert, time.Now()))
}

func (d *Destination) post(ctx context.Context, alert health.Alert) error {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	event, err := eventLine(alert)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.words[0], event)
	if err != nil {
		return errBadAddress
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "mcptray/"+build.Version())
	client := http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		// Following a redirect would lose the body, or take it to a place that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusal{i18n.AlertHTTPStatus, response.StatusCode}
	}
	return nil
}
