package signin

import (
	"context"
	"errors"
	"time"

	"github.com/zalando/go-keyring"

	"mcptray/internal/health"
)

const (
	service     = "mcptray"
	keyringWait = 5 * time.Second
)

// A secretStore is a keyring. A missing item is keyring.ErrNotFound. Every method but locked
// prompts the user if the keyring is locked.
type secretStore interface {
	// locked fails if there is no keyring.
	locked() (bool, error)
	get(name string) (string, error)
	set(name, value string) error
	delete(name string) error
}

type systemKeyring struct{}

func (systemKeyring) locked() (bool, error)           { return keyringLocked() }
func (systemKeyring) get(name string) (string, error) { return keyring.Get(service, name) }
func (systemKeyring) set(name, value string) error    { return keyring.Set(service, name, value) }
func (systemKeyring) delete(name string) error        { return keyring.Delete(service, name) }

var errLocked = health.Reason{Cause: health.CauseKeyringLocked}

// requireUnlocked fails unless the keyring can be used without a prompt.
func requireUnlocked(ctx context.Context, secrets secretStore) error {
	return withTimeout(ctx, keyringWait, func() error {
		locked, err := secrets.locked()
		if err != nil {
			return health.Reason{Cause: health.CauseNoKeyring, Quote: err.Error()}
		}
		if locked {
			return errLocked
		}
		return nil
	})
}

// unlock opens the keyring, with a prompt if need be. It is only for what the user has asked for.
func unlock(ctx context.Context, secrets secretStore) error {
	if err := requireUnlocked(ctx, secrets); !errors.Is(err, errLocked) {
		return err
	}
	// Any read prompts. Its error does not tell a dismissed prompt from a fault, so ask again.
	_ = withTimeout(ctx, userWait, func() error {
		_, err := secrets.get("unlock")
		return err
	})
	return requireUnlocked(ctx, secrets)
}

// withTimeout gives up on a keyring that does not answer; its calls cannot be cancelled. What
// call writes may be read only if the result is nil.
func withTimeout(ctx context.Context, limit time.Duration, call func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(limit):
		return errors.New("the keyring does not answer")
	}
}

// keyringReason explains a failure to reach a stored grant.
func keyringReason(err error) health.Reason {
	if reason, ok := errors.AsType[health.Reason](err); ok {
		return reason
	}
	if errors.Is(err, context.Canceled) {
		return health.Reason{Cause: health.CauseCancelled}
	}
	return health.Reason{Cause: health.CauseKeyringFailed, Quote: err.Error()}
}
