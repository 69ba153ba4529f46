package signin

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const (
	// offerWait is short: it delays a check, and the answer only adds a note.
	offerWait = 2 * time.Second
	// offerTTL is how long an answer is cached.
	offerTTL = 24 * time.Hour
	// offerRetry is how long a failed request is not repeated.
	offerRetry = time.Hour
)

// An offer is the cached OAuth metadata of one well-known address. Servers of one origin share the address at its root.
type offer struct {
	mu       sync.Mutex
	metadata oauthex.ProtectedResourceMetadata
	err      error
	staleAt  time.Time
}

// OffersSignIn reports whether a server publishes OAuth metadata for itself. For one that lists
// its tools to anyone, nothing else tells that it guards its calls, short of calling a tool.
func (m *Manager) OffersSignIn(ctx context.Context, serverURL string) bool {
	return m.offersSignIn(ctx, serverURL, offerWait)
}

func (m *Manager) offersSignIn(ctx context.Context, serverURL string, wait time.Duration) bool {
	server, err := url.Parse(serverURL)
	if err != nil {
		return false
	}
	for _, address := range resourceMetadataURLs(server) {
		switch metadata, err := m.offerAt(address).read(ctx, address, wait); {
		case err == nil:
			return describes(metadata, server)
		case errors.Is(err, errTakesNoGet):
			return false
		}
	}
	return false
}

func (m *Manager) offerAt(address string) *offer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.offers[address] == nil {
		m.offers[address] = &offer{err: errNoMetadata}
	}
	return m.offers[address]
}

// forgetOffers drops a server's cached metadata.
func (m *Manager) forgetOffers(serverURL string) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, address := range resourceMetadataURLs(server) {
		delete(m.offers, address)
	}
}

func (o *offer) read(ctx context.Context, address string, wait time.Duration) (oauthex.ProtectedResourceMetadata, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Now().Before(o.staleAt) {
		return o.metadata, o.err
	}
	brief, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	switch metadata, err := fetchResource(brief, address); {
	case err == nil || errors.Is(err, errNoMetadata):
		o.metadata, o.err, o.staleAt = metadata, err, time.Now().Add(offerTTL)
	case ctx.Err() == nil:
		o.staleAt = time.Now().Add(offerRetry)
	}
	return o.metadata, o.err
}
