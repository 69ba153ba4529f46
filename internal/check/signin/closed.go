package signin

import (
	"errors"
	"io/fs"
	"log"
	"os"
)

// closedMark is an empty file that says that the server's provider has turned mcptray away.
// It lies among the marks, so a running tray notices it.
func (k *Keeper) closedMark(serverURL string) string {
	return k.mark(k.grantStore(serverURL)) + ".closed"
}

// IsClosed reports whether the last login found that the provider admits only the clients on its own list.
func (k *Keeper) IsClosed(serverURL string) bool {
	_, err := os.Stat(k.closedMark(serverURL))
	return err == nil
}

func (k *Keeper) markClosed(serverURL string) error {
	if err := os.MkdirAll(k.MarksDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(k.closedMark(serverURL), nil, 0o600)
}

func (k *Keeper) reopen(serverURL string) {
	if err := os.Remove(k.closedMark(serverURL)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Printf("forgetting a refused registration: %v", err)
	}
}
