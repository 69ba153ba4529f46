// Package lockfile keeps the servers' tools in a file that is meant for a repository, and says how they differ from it.
package lockfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/canonical"
)

const (
	formatVersion = 1
	maxMebibytes  = 64
)

// A Lock is the content of a lock file. The zero value has no servers.
type Lock struct {
	Version int               `json:"version"`          // the version of this format
	Servers map[string]server `json:"servers"`          // each server by its label, which unlike an id holds no path
	Skipped []string          `json:"skipped,omitzero"` // servers whose tools could not be read; without this key, any may be skipped
}

type server struct {
	Tools  map[string]json.RawMessage   `json:"tools"`            // each tool's whole definition, by its name
	Masked map[string]map[string]string `json:"masked,omitempty"` // by tool and field, a PBKDF2 digest of masked text, or "none"
}

// Read fails with fs.ErrNotExist if the file is missing or empty. Its other errors are for the user.
func Read(path string) (Lock, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Lock{}, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return Lock{}, i18n.NewError(i18n.LockNotAFile)
	case info.Size() == 0:
		return Lock{}, fs.ErrNotExist
	case info.Size() > maxMebibytes<<20:
		return Lock{}, i18n.NewError(i18n.LockTooLarge, "n", strconv.Itoa(maxMebibytes))
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Lock{}, errors.Unwrap(err)
	}
	return parse(content)
}

func parse(content []byte) (Lock, error) {
	content, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), content)
	var lock Lock
	if err == nil {
		err = json.Unmarshal(content, &lock) // fills in what it can, the version included
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(content[:syntax.Offset], []byte("\n"))
		return Lock{}, i18n.NewError(i18n.LockDamagedAt, "line", strconv.Itoa(line))
	}
	switch {
	case lock.Version > formatVersion:
		return Lock{}, i18n.NewError(i18n.LockNewer, "n", strconv.Itoa(lock.Version))
	case err != nil || lock.Version < 1 || !lock.wellFormed():
		return Lock{}, i18n.NewError(i18n.LockDamaged)
	}
	return lock, nil
}

func (l Lock) wellFormed() bool {
	for _, s := range l.Servers {
		if s.Tools == nil {
			return false
		}
		for _, definition := range s.Tools {
			if canonical.Members(definition) == nil {
				return false
			}
		}
	}
	return l.Servers != nil
}

// Encode gives the file: sorted, indented, and with nothing in it that a reviewer could not see.
func (l Lock) Encode() (*bytes.Buffer, error) {
	l.Version = formatVersion
	compact, err := json.Marshal(l)
	if err != nil {
		return nil, err
	}
	plain := jsontext.Value(compact) // formatting it undoes the escapes of <, > and &
	if err := plain.Format(jsontext.WithIndent("  ")); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	for _, r := range string(plain) + "\n" {
		if r == '\n' || strconv.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			file.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&file, `\u%04x`, unit)
		}
	}
	return &file, nil
}
