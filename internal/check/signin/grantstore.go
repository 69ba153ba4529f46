package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zalando/go-keyring"
)

const (
	// pieceBytes fits a Windows credential, which holds 2,560 bytes, and the command
	// that stores one on macOS.
	pieceBytes = 2400
	mostPieces = 40
)

// A grantStore keeps one grant in a keyring. A grant too large for one item is split, and
// the pieces alternate between two sets of names, so that a crash while saving leaves
// the earlier grant whole.
type grantStore struct {
	ring    ring
	account string
}

// A head is the item under the account's own name. Its JSON names are a format.
type head struct {
	Version int             `json:"version"`
	Grant   json.RawMessage `json:"grant,omitempty"`
	Side    int             `json:"side,omitempty"`
	Pieces  int             `json:"pieces,omitempty"`
}

const formatVersion = 1

var (
	errNewerGrant = errors.New("it was stored by a newer mcptray")
	errHugeGrant  = fmt.Errorf("it is over the limit of %d bytes", mostPieces*pieceBytes)
)

func (v grantStore) piece(side, index int) string {
	return fmt.Sprintf("%s/%d/%d", v.account, side, index)
}

func (v grantStore) head() (h head, err error) {
	text, err := v.ring.get(v.account)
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

// loadWithin gives the zero grant for one that is missing or damaged.
func (v grantStore) loadWithin(ctx context.Context, limit time.Duration) (grant, error) {
	var g grant
	switch err := bounded(ctx, limit, func() error { return v.load(&g) }); {
	case err == nil:
		return g, nil
	case errors.Is(err, keyring.ErrNotFound):
		return grant{}, nil
	default:
		return grant{}, err
	}
}

func (v grantStore) load(g *grant) error {
	h, err := v.head()
	if err != nil {
		return err
	}
	var joined strings.Builder
	joined.Write(h.Grant)
	for i := range min(h.Pieces, mostPieces) {
		piece, err := v.ring.get(v.piece(h.Side, i))
		if err != nil {
			return err
		}
		joined.WriteString(piece)
	}
	if json.Unmarshal([]byte(joined.String()), g) != nil {
		return keyring.ErrNotFound
	}
	return nil
}

func (v grantStore) save(g grant) error {
	earlier, err := v.head()
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	h := head{Version: formatVersion, Grant: data}
	if pieces := split(string(data)); len(pieces) > mostPieces {
		return errHugeGrant
	} else if len(pieces) > 1 {
		h = head{Version: formatVersion, Side: 1 - earlier.Side}
		for _, piece := range pieces {
			if err := v.ring.set(v.piece(h.Side, h.Pieces), piece); err != nil {
				v.deletePieces(h)
				return err
			}
			h.Pieces++
		}
	}
	text, _ := json.Marshal(h)
	if err := v.ring.set(v.account, string(text)); err != nil {
		v.deletePieces(h)
		return err
	}
	v.deletePieces(earlier)
	return nil
}

// split cuts between characters, since a keyring may store its items as text.
func split(text string) (pieces []string) {
	for len(text) > pieceBytes {
		end := pieceBytes
		for !utf8.RuneStart(text[end]) {
			end--
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

// delete tries every name, because a crash leaves pieces that the head does not list.
func (v grantStore) delete() error {
	err := v.ring.delete(v.account)
	if err == nil || errors.Is(err, keyring.ErrNotFound) {
		for side := range 2 {
			v.deletePieces(head{Side: side, Pieces: mostPieces})
		}
	}
	return err
}

func (v grantStore) deletePieces(h head) {
	for i := range min(h.Pieces, mostPieces) {
		_ = v.ring.delete(v.piece(h.Side, i))
	}
}
