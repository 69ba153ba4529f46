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
	maxPieces  = 40
)

// A grantStore keeps one grant in a keyring. A grant too large for one item is split, and
// the pieces alternate between two sets of names, so that a crash while saving leaves
// the earlier grant whole.
type grantStore struct {
	secrets secretStore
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
	errNewerGrant    = errors.New("it was stored by a newer mcptray")
	errGrantTooLarge = fmt.Errorf("it is over the limit of %d bytes", maxPieces*pieceBytes)
)

func (s grantStore) piece(side, index int) string {
	return fmt.Sprintf("%s/%d/%d", s.account, side, index)
}

func (s grantStore) head() (h head, err error) {
	text, err := s.secrets.get(s.account)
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
func (s grantStore) loadWithin(ctx context.Context, limit time.Duration) (grant, error) {
	var g grant
	switch err := withTimeout(ctx, limit, func() error { return s.load(&g) }); {
	case err == nil:
		return g, nil
	case errors.Is(err, keyring.ErrNotFound):
		return grant{}, nil
	default:
		return grant{}, err
	}
}

func (s grantStore) load(g *grant) error {
	h, err := s.head()
	if err != nil {
		return err
	}
	var joined strings.Builder
	joined.Write(h.Grant)
	for i := range min(h.Pieces, maxPieces) {
		piece, err := s.secrets.get(s.piece(h.Side, i))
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

func (s grantStore) save(g grant) error {
	earlier, err := s.head()
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	h := head{Version: formatVersion, Grant: data}
	if pieces := split(string(data)); len(pieces) > maxPieces {
		return errGrantTooLarge
	} else if len(pieces) > 1 {
		h = head{Version: formatVersion, Side: 1 - earlier.Side}
		for _, piece := range pieces {
			if err := s.secrets.set(s.piece(h.Side, h.Pieces), piece); err != nil {
				s.deletePieces(h)
				return err
			}
			h.Pieces++
		}
	}
	text, _ := json.Marshal(h)
	if err := s.secrets.set(s.account, string(text)); err != nil {
		s.deletePieces(h)
		return err
	}
	s.deletePieces(earlier)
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
func (s grantStore) delete() error {
	err := s.secrets.delete(s.account)
	if err == nil || errors.Is(err, keyring.ErrNotFound) {
		for side := range 2 {
			s.deletePieces(head{Side: side, Pieces: maxPieces})
		}
	}
	return err
}

func (s grantStore) deletePieces(h head) {
	for i := range min(h.Pieces, maxPieces) {
		_ = s.secrets.delete(s.piece(h.Side, i))
	}
}
