package signin

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"github.com/zalando/go-keyring"
)

// windowsCredentialBytes is CRED_MAX_CREDENTIAL_BLOB_SIZE.
const windowsCredentialBytes = 2560

// A fileKeyring is a keyring in a folder, so that processes can share it. It is as strict as
// the strictest real ones: it takes only text, and no more than Windows does.
type fileKeyring struct {
	dir string

	mu sync.Mutex
	keyringState
}

type keyringState struct {
	absent    bool
	shut      bool
	dismisses bool          // the user refuses to unlock it
	prompting chan struct{} // if set, a prompt sends on it, and then waits for it to close
	prompts   int
	calls     int
	failSet   func(name string) bool
}

func (r *fileKeyring) change(do func(*keyringState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do(&r.keyringState)
}

func (r *fileKeyring) state() (s keyringState) {
	r.change(func(now *keyringState) { s = *now })
	return s
}

func (r *fileKeyring) locked() (bool, error) {
	r.change(func(s *keyringState) { s.calls++ })
	if r.state().absent {
		return false, errors.New("no Secret Service")
	}
	return r.state().shut, nil
}

// reach unlocks the keyring as go-keyring does, and gives an item's file.
func (r *fileKeyring) reach(name string) (string, error) {
	shut, err := r.locked()
	if shut {
		r.change(func(s *keyringState) { s.prompts++ })
		if prompting := r.state().prompting; prompting != nil {
			prompting <- struct{}{}
			<-prompting
		}
		if r.state().dismisses {
			return "", errors.New("failed to unlock")
		}
		r.change(func(s *keyringState) { s.shut = false })
	}
	return filepath.Join(r.dir, url.QueryEscape(name)), err
}

func notFound(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return keyring.ErrNotFound
	}
	return err
}

func (r *fileKeyring) get(name string) (string, error) {
	path, err := r.reach(name)
	if err != nil {
		return "", err
	}
	value, err := os.ReadFile(path)
	return string(value), notFound(err)
}

func (r *fileKeyring) set(name, value string) error {
	path, err := r.reach(name)
	switch fail := r.state().failSet; {
	case err != nil:
		return err
	case len(value) > windowsCredentialBytes:
		return keyring.ErrSetDataTooBig
	case !utf8.ValidString(value):
		return errors.New("not text")
	case fail != nil && fail(name):
		return errors.New("disk full")
	}
	return os.WriteFile(path, []byte(value), 0o600)
}

func (r *fileKeyring) delete(name string) error {
	path, err := r.reach(name)
	if err != nil {
		return err
	}
	return notFound(os.Remove(path))
}

func always(string) bool { return true }
