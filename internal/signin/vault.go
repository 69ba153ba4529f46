package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "mcptray"
	// pieceBytes fits a Windows credential, which holds 2,560 bytes, and the command
	// that stores one on macOS.
	pieceBytes = 2400
	mostPieces = 40
)

// A vault keeps grants in the OS keyring. A grant too large for one item is split, and
// the pieces alternate between two sets of names, so that a crash while saving leaves
// the earlier grant whole.
type vault struct{ account string }

// A head is the item under the account's own name. Its JSON names are a format.
type head struct {
	Version int             `json:"version"`
	Grant   json.RawMessage `json:"grant,omitempty"`
	Side    int             `json:"side,omitempty"`
	Pieces  int             `json:"pieces,omitempty"`
}

const formatVersion = 1

var errNewerGrant = errors.New("the token was stored by a newer mcptray")

func (v vault) piece(side, index int) string { return fmt.Sprintf("%s/%d/%d", v.account, side, index) }

func (v vault) head() (h head, err error) {
	text, err := keyring.Get(service, v.account)
	if err != nil {
		return h, err
	}
	if json.Unmarshal([]byte(text), &h) != nil {
		return head{}, keyring.ErrNotFound
	}
	if h.Version > formatVersion {
		return h, errNewerGrant
	}
	return h, nil
}

func (v vault) load() (g grant, err error) {
	h, err := v.head()
	if err != nil {
		return g, err
	}
	var joined strings.Builder
	joined.Write(h.Grant)
	for i := range min(h.Pieces, mostPieces) {
		piece, err := keyring.Get(service, v.piece(h.Side, i))
		if err != nil {
			return g, err
		}
		joined.WriteString(piece)
	}
	if json.Unmarshal([]byte(joined.String()), &g) != nil {
		return grant{}, keyring.ErrNotFound
	}
	return g, nil
}

func (v vault) save(g grant) error {
	earlier, err := v.head()
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	data, _ := json.Marshal(g)
	h := head{Version: formatVersion, Grant: data}
	if len(data) > mostPieces*pieceBytes {
		return keyring.ErrSetDataTooBig
	}
	if len(data) > pieceBytes {
		h = head{Version: formatVersion, Side: 1 - earlier.Side}
		for piece := range slices.Chunk(data, pieceBytes) {
			if err := keyring.Set(service, v.piece(h.Side, h.Pieces), string(piece)); err != nil {
				v.deletePieces(h)
				return err
			}
			h.Pieces++
		}
	}
	text, _ := json.Marshal(h)
	if err := keyring.Set(service, v.account, string(text)); err != nil {
		v.deletePieces(h)
		return err
	}
	v.deletePieces(earlier)
	return nil
}

func (v vault) delete() error {
	h, err := v.head()
	if err != nil && !errors.Is(err, errNewerGrant) {
		return err
	}
	v.deletePieces(h)
	return keyring.Delete(service, v.account)
}

func (v vault) deletePieces(h head) {
	for i := range min(h.Pieces, mostPieces) {
		_ = keyring.Delete(service, v.piece(h.Side, i))
	}
}

// bounded gives up on a keyring that does not answer; its calls cannot be cancelled.
func bounded[T any](ctx context.Context, limit time.Duration, call func() (T, error)) (nothing T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		return nothing, errors.New("the keyring does not answer")
	}
}
