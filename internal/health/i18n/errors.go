package i18n

import "errors"

// An Error is put into words only when it is shown, as the user's language may not be known where it arises.
type Error struct {
	phrase Phrase
	pairs  []string
}

// NewError gives an error that says a phrase, with its places filled from name, value pairs.
func NewError(p Phrase, pairs ...string) error { return &Error{phrase: p, pairs: pairs} }

func (e *Error) Error() string { return English.Say(e.phrase, e.pairs...) }

// Error words any error. Those of the system stay as they are.
func (l Language) Error(err error) string {
	if worded, ok := errors.AsType[*Error](err); ok {
		return l.Say(worded.phrase, worded.pairs...)
	}
	return err.Error()
}
