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
	// offerWait is short, since a check waits for what is only a note.
	offerWait = 2 * time.Second
	// offerLife keeps the question out of nearly every check.
	offerLife = 24 * time.Hour
	// offerRetry is for a server that failed to answer it.
	offerRetry = time.Hour
)

// An offer is what one well-known address held when it was last read. Servers of one origin share the address at its root.
type offer struct {
	mu       sync.Mutex
	metadata oauthex.ProtectedResourceMetadata
	found    bool
	staleAt  time.Time
}

// OffersSignIn reports whether a server publishes OAuth metadata for itself. For one that lists
// its tools to anyone, nothing else tells that it guards its calls, short of calling a tool.
func (k *Keeper) OffersSignIn(ctx context.Context, serverURL string) bool {
	return k.offersSignIn(ctx, serverURL, offerWait)
}

func (k *Keeper) offersSignIn(ctx context.Context, serverURL string, wait time.Duration) bool {
	server, err := url.Parse(serverURL)
	if err != nil {
		return false
	}
	for _, place := range resourcePlaces(server) {
		if metadata, found := k.offerAt(place).read(ctx, place, wait); found {
			return describes(metadata, server)
		}
	}
	return false
}

func (k *Keeper) offerAt(place string) *offer {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.offers[place] == nil {
		k.offers[place] = &offer{}
	}
	return k.offers[place]
}

// forgetOffers makes the next question about a server reach it.
func (k *Keeper) forgetOffers(serverURL string) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, place := range resourcePlaces(server) {
		delete(k.offers, place)
	}
}

func (o *offer) read(ctx context.Context, place string, wait time.Duration) (oauthex.ProtectedResourceMetadata, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Now().Before(o.staleAt) {
		return o.metadata, o.found
	}
	brief, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	switch metadata, err := fetchResource(brief, place); {
	case err == nil || errors.Is(err, errMissing):
		o.metadata, o.found, o.staleAt = metadata, err == nil, time.Now().Add(offerLife)
	case ctx.Err() == nil:
		o.staleAt = time.Now().Add(offerRetry)
	}
	return o.metadata, o.found
}
