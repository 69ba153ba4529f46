package read

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"syscall"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
	"mcptray/internal/sys/filewatch"
)

// MaxFileBytes is the largest config file that is read.
const MaxFileBytes = 128 << 20

// A Format says how to read a kind of file. Its address is part of the cache key, so
// formats are package-level variables.
type Format struct {
	Syntax document.Syntax
	Keep   document.Shape
	// NeedsContent marks a file that its client never leaves blank, so that one turned
	// blank is taken for half-written.
	NeedsContent bool
	// Marker, if set, must occur in a broken file for the damage to matter: the file
	// is mostly about other things.
	Marker string
	// Validate, if set, refuses a tree of the wrong shape.
	Validate func(root *document.Node) *document.Error
}

// A Cache carries parsed files from one Scan to the next. The zero value is empty.
type Cache struct {
	records map[cacheKey]*record
	seed    maphash.Seed
}

type cacheKey struct {
	path   string
	format *Format
}

// A record is the latest outcome for a file, with the last tree that was good.
type record struct {
	good *document.Document
	err  *document.Error

	stamp   filewatch.Stamp
	settled bool // an equal stamp means equal content
	hash    uint64
}

// refresh brings the record up to date, and returns how many bytes it had to read.
func (r *record) refresh(key cacheKey, info fs.FileInfo, seed maphash.Seed) int {
	current := filewatch.StampFrom(info)
	if r.settled && r.stamp == current {
		return 0
	}
	settled := current.Settled()
	data, err := readRegular(key.path, info)
	if err != nil {
		*r = record{good: r.good, err: err}
		return 0
	}
	if hash := maphash.Bytes(seed, data); hash != r.hash {
		r.hash = hash
		r.parse(data, key.format)
	}
	r.stamp, r.settled = current, settled
	return len(data)
}

func (r *record) parse(data []byte, format *Format) {
	doc, err := document.Parse(data, format.Syntax, format.Keep)
	if err == nil && format.Validate != nil {
		err = format.Validate(doc.Root)
	}
	switch {
	case err != nil && !bytes.Contains(data, []byte(format.Marker)):
		r.good, r.err = nil, nil
	case err != nil:
		r.err = err
	case format.NeedsContent && doc.Root == nil && r.good != nil && r.good.Root != nil:
		r.err = &document.Error{Reason: health.Reason{Cause: health.CauseEmpty}}
	default:
		r.good, r.err = doc, nil
	}
}

func readRegular(path string, info fs.FileInfo) ([]byte, *document.Error) {
	tooLarge := &document.Error{Reason: health.CauseFileTooLarge.With(MaxFileBytes >> 20)}
	switch {
	case !info.Mode().IsRegular():
		return nil, &document.Error{Reason: health.Reason{Cause: health.CauseNotAFile}}
	case info.Size() > MaxFileBytes:
		return nil, tooLarge
	}
	file, err := openShared(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxFileBytes+1)); err != nil {
		return nil, unreadable(err)
	}
	if content.Len() > MaxFileBytes {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}

func unreadable(err error) *document.Error {
	if withPath := (*fs.PathError)(nil); errors.As(err, &withPath) {
		err = withPath.Err
	}
	return &document.Error{Reason: health.Reason{Cause: health.CauseFileUnreadable, Quote: err.Error()}}
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
