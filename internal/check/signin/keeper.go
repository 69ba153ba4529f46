// Package signin gives mcptray its own OAuth sign-in to a server. Tokens live only in
// the OS keyring; no other client's are ever read.
package signin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/zalando/go-keyring"

	"mcptray/internal/health"
)

// lockWait outlasts another process's slowest refresh.
const lockWait = requestWait + 4*keyringWait

// A Keeper signs in and out, and hands out tokens. It is safe for concurrent use, also
// across processes.
type Keeper struct {
	dir  string
	ring ring

	mu      sync.Mutex
	unsaved map[string]rotation // by account
	offers  map[string]*offer   // by address
}

// A rotation is a refresh that the keyring has not taken yet. The refresh token that is
// stored meanwhile is spent, and sending it again could revoke the grant.
type rotation struct{ stored, current grant }

// NewKeeper keeps its marks and locks, which hold no secret, under the state folder.
func NewKeeper(stateDir string) *Keeper {
	return &Keeper{dir: filepath.Join(stateDir, "signins"), ring: systemRing{}, unsaved: map[string]rotation{}, offers: map[string]*offer{}}
}

// MarksDir changes whenever the user signs in or out. It has an empty file for each
// sign-in, so that the keyring is left alone for all other servers.
func (k *Keeper) MarksDir() string { return filepath.Join(k.dir, "marks") }

func (k *Keeper) grantStore(serverURL string) grantStore {
	sum := sha256.Sum256([]byte(serverURL)) // the URL itself may hold a secret
	return grantStore{ring: k.ring, account: hex.EncodeToString(sum[:16])}
}

func (k *Keeper) mark(v grantStore) string { return filepath.Join(k.MarksDir(), v.account) }

func (k *Keeper) marked(v grantStore) bool {
	_, err := os.Stat(k.mark(v))
	return err == nil
}

// exclusively runs work while no other process can touch the grant.
func (k *Keeper) exclusively(ctx context.Context, v grantStore, work func() error) error {
	if err := os.MkdirAll(k.MarksDir(), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(k.dir, v.account+".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another mcptray: %w", err)
	}
	defer func() { _ = lock.Close() }()
	return work()
}

// Token gives an access token for a URL, refreshing it silently. It never prompts.
// Rejected is a token that the server has just refused. With no token, the reason says
// why, unless the user has not signed in.
func (k *Keeper) Token(ctx context.Context, serverURL, rejected string) (token string, missing health.Reason) {
	v := k.grantStore(serverURL)
	if !k.marked(v) {
		return "", health.Reason{}
	}
	// The grant is read under the lock, so two processes never spend one refresh token.
	err := k.exclusively(ctx, v, func() error {
		if !k.marked(v) { // the user signed out while we waited
			return nil
		}
		if err := open(ctx, k.ring); err != nil {
			return err
		}
		stored, err := v.loadWithin(ctx, keyringWait)
		if err != nil {
			return err
		}
		// From here on Quit must wait: a rotated token that is not saved is lost.
		ctx := context.WithoutCancel(ctx)
		var g grant
		if g, missing = k.latest(v, stored).renewed(ctx, rejected); missing.IsZero() {
			token = g.Access
		}
		if g != stored {
			k.saveQuietly(ctx, v, rotation{stored, g})
		}
		return nil
	})
	if err != nil {
		return "", keyringReason(err)
	}
	return token, missing
}

// latest takes up an unsaved rotation, unless the stored grant has been replaced since.
func (k *Keeper) latest(v grantStore, stored grant) grant {
	k.mu.Lock()
	defer k.mu.Unlock()
	r, ok := k.unsaved[v.account]
	delete(k.unsaved, v.account)
	if ok && r.stored.Refresh == stored.Refresh {
		return r.current
	}
	return stored
}

func (k *Keeper) saveQuietly(ctx context.Context, v grantStore, r rotation) {
	err := open(ctx, k.ring) // it may have been locked during the refresh
	if err == nil {
		err = bounded(ctx, keyringWait, func() error { return v.save(r.current) })
	}
	if err != nil {
		log.Printf("saving a refreshed token: %v", err)
		k.mu.Lock()
		defer k.mu.Unlock()
		k.unsaved[v.account] = r
	}
}

func (k *Keeper) store(ctx context.Context, v grantStore, g grant) error {
	// Before the lock is taken, so that no check waits behind a prompt.
	if err := unlock(ctx, k.ring); err != nil {
		return err
	}
	return k.exclusively(ctx, v, func() error {
		if err := bounded(ctx, userWait, func() error { return v.save(g) }); err != nil {
			return err
		}
		// Replacing the mark changes its folder, which is how a running tray notices.
		err := atomic.WriteFile(k.mark(v), strings.NewReader(""))
		if err != nil && !k.marked(v) {
			_ = bounded(ctx, userWait, v.delete)
			return err
		}
		return nil
	})
}

// Logout forgets a server's token, and reports whether there was one. It may prompt to
// unlock the keyring, and fails with a health.Reason.
func (k *Keeper) Logout(ctx context.Context, serverURL string) (had bool, err error) {
	v := k.grantStore(serverURL)
	k.reopen(serverURL)
	// A token can outlive its mark, but looking for one is not worth a prompt.
	if !k.marked(v) && open(ctx, k.ring) != nil {
		return false, nil
	}
	if err = unlock(ctx, k.ring); err == nil {
		err = k.exclusively(ctx, v, func() error {
			err := bounded(ctx, userWait, v.delete)
			if err != nil && !errors.Is(err, keyring.ErrNotFound) {
				return err
			}
			had = err == nil
			if !k.marked(v) {
				return nil
			}
			had = true
			return os.Remove(k.mark(v))
		})
	}
	if err != nil {
		return false, keyringReason(err)
	}
	return had, nil
}
