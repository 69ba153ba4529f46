package signin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const maxMetadataBytes = 1 << 20

// errNoMetadata lets discovery go on to the next address.
var errNoMetadata = errors.New("no metadata there")

// errTakesNoGet is from an MCP endpoint that answers every path, the well-known ones too.
var errTakesNoGet = fmt.Errorf("%w", errNoMetadata)

// fetchMetadata reads a public JSON document. It sends no credentials.
func fetchMetadata[T any](ctx context.Context, address string, into *T) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !isSecure(address) {
		return errNoMetadata
	}
	response, err := newClient(ctx).Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	kind := response.Header.Get("Content-Type")
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError:
		return errors.New("HTTP " + response.Status)
	case status != http.StatusOK, strings.HasPrefix(kind, "text/event-stream"): // a stream would never end
		_, _ = io.CopyN(io.Discard, response.Body, min(response.ContentLength, maxMetadataBytes)) // so that the connection can be used again
		if status == http.StatusMethodNotAllowed {
			return errTakesNoGet
		}
		return errNoMetadata
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadataBytes))
	if err != nil {
		return err
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff")) // a static file, as a Windows editor saves it
	if isWebPage(kind, body) {                      // a web app answers every address with its own page
		return errNoMetadata
	}
	return json.Unmarshal(body, into)
}

func isWebPage(contentType string, body []byte) bool {
	return !json.Valid(body) && (strings.HasPrefix(contentType, "text/html") || bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")))
}
