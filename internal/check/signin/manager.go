// Package signin gives mcptray its own OAuth sign-in to a server. Tokens live only in
// the OS keyring; no other client's are ever read.
package signin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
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

// A Manager signs in and out, and hands out tokens. It is safe for concurrent use, also
// across processes.
type Manager struct {
	dir     string
	secrets secretStore

	mu      sync.Mutex
	unsaved map[string]rotation // by account
	offers  map[string]*offer   // by address
}

// A rotation is a refresh that the keyring has not taken yet. The refresh token that is
// stored meanwhile is spent, and sending it again could revoke the grant.
type rotation struct{ stored, current grant }

// NewManager keeps marker and lock files under the state folder. They hold no secret.
func NewManager(stateDir string) *Manager {
	return &Manager{
		dir: filepath.Join(stateDir, "signins"), secrets: systemKeyring{}, unsaved: map[string]rotation{}, offers: map[string]*offer{},
	}
}

// MarksDir has an empty marker file for each sign-in, so that the keyring is not asked about other servers.
// A running monitor watches it to notice a login or logout.
func (m *Manager) MarksDir() string { return filepath.Join(m.dir, "marks") }

func (m *Manager) grantStore(serverURL string) grantStore {
	sum := sha256.Sum256([]byte(serverURL)) // the URL itself may hold a secret
	return grantStore{secrets: m.secrets, account: hex.EncodeToString(sum[:16])}
}

func (m *Manager) mark(grants grantStore) string { return filepath.Join(m.MarksDir(), grants.account) }

func (m *Manager) marked(grants grantStore) bool {
	_, err := os.Stat(m.mark(grants))
	return err == nil
}

// withLock runs work while no other process can touch the grant.
func (m *Manager) withLock(ctx context.Context, grants grantStore, work func() error) error {
	if err := os.MkdirAll(m.MarksDir(), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(m.dir, grants.account+".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another mcptray: %w", err)
	}
	defer func() { _ = lock.Close() }()
	return work()
}

// Token gives an access token for a URL, refreshing it silently. It never prompts.
// Rejected is a token that the server has just refused. If there is no token, missing says why;
// it is zero if the user never signed in.
func (m *Manager) Token(ctx context.Context, serverURL, rejected string) (token string, missing health.Reason) {
	grants := m.grantStore(serverURL)
	if !m.marked(grants) {
		return "", health.Reason{}
	}
	// The grant is read under the lock, so two processes never spend one refresh token.
	err := m.withLock(ctx, grants, func() error {
		if !m.marked(grants) { // the user signed out while we waited
			return nil
		}
		if err := requireUnlocked(ctx, m.secrets); err != nil {
			return err
		}
		stored, err := grants.loadWithin(ctx, keyringWait)
		if err != nil {
			return err
		}
		// From here on Quit must wait: a rotated token that is not saved is lost.
		ctx := context.WithoutCancel(ctx)
		var g grant
		if g, missing = m.latest(grants, stored).renewed(ctx, rejected); missing.IsZero() {
			token = g.Access
		}
		if g != stored {
			m.saveRotation(ctx, grants, rotation{stored, g})
		}
		return nil
	})
	if err != nil {
		return "", keyringReason(err)
	}
	return token, missing
}

// latest prefers an unsaved rotation, unless the stored grant has been replaced since.
func (m *Manager) latest(grants grantStore, stored grant) grant {
	m.mu.Lock()
	defer m.mu.Unlock()
	r, ok := m.unsaved[grants.account]
	delete(m.unsaved, grants.account)
	if ok && r.stored.Refresh == stored.Refresh {
		return r.current
	}
	return stored
}

func (m *Manager) saveRotation(ctx context.Context, grants grantStore, r rotation) {
	err := requireUnlocked(ctx, m.secrets) // it may have been locked during the refresh
	if err == nil {
		err = withTimeout(ctx, keyringWait, func() error { return grants.save(r.current) })
	}
	if err != nil {
		log.Printf("saving a refreshed token: %v", err)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.unsaved[grants.account] = r
	}
}

func (m *Manager) store(ctx context.Context, grants grantStore, g grant) error {
	// Before the lock is taken, so that no check waits behind a prompt.
	if err := unlock(ctx, m.secrets); err != nil {
		return err
	}
	return m.withLock(ctx, grants, func() error {
		if err := withTimeout(ctx, userWait, func() error { return grants.save(g) }); err != nil {
			return err
		}
		// Replacing the mark changes its folder, which is how a running tray notices.
		err := atomic.WriteFile(m.mark(grants), strings.NewReader(""))
		if err != nil && !m.marked(grants) {
			_ = withTimeout(ctx, userWait, grants.delete)
			return err
		}
		return nil
	})
}

// Logout forgets a server's token, and reports whether there was one. It may prompt to
// unlock the keyring, and fails with a health.Reason.
func (m *Manager) Logout(ctx context.Context, serverURL string) (had bool, err error) {
	grants := m.grantStore(serverURL)
	m.clearClosed(serverURL)
	// A token can outlive its mark, but looking for one is not worth a prompt.
	if !m.marked(grants) && requireUnlocked(ctx, m.secrets) != nil {
		return false, nil
	}
	if err = unlock(ctx, m.secrets); err == nil {
		err = m.withLock(ctx, grants, func() error {
			err := withTimeout(ctx, userWait, grants.delete)
			if err != nil && !errors.Is(err, keyring.ErrNotFound) {
				return err
			}
			had = err == nil
			if !m.marked(grants) {
				return nil
			}
			had = true
			return os.Remove(m.mark(grants))
		})
	}
	if err != nil {
		return false, keyringReason(err)
	}
	return had, nil
}

// closedMark is the marker file for a server whose provider has refused to register mcptray.
func (m *Manager) closedMark(serverURL string) string {
	return m.mark(m.grantStore(serverURL)) + ".closed"
}

// IsClosed reports whether the last login found that the provider admits only the clients on its own list.
func (m *Manager) IsClosed(serverURL string) bool {
	_, err := os.Stat(m.closedMark(serverURL))
	return err == nil
}

func (m *Manager) markClosed(serverURL string) error {
	if err := os.MkdirAll(m.MarksDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(m.closedMark(serverURL), nil, 0o600)
}

func (m *Manager) clearClosed(serverURL string) {
	if err := os.Remove(m.closedMark(serverURL)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Printf("forgetting a refused registration: %v", err)
	}
}
