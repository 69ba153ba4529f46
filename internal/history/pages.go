package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// bbolt has a checksum for its two head pages only, and believes every length and link
// in the others. A wrong one makes it allocate or loop without end, which no recover can
// stop, and its own Check does the same. Hence this walk of its file format, version 2.
const (
	headerSize  = 16 // of a page, of each of its elements, and of a nested bucket
	branchPage  = 0x01
	leafPage    = 0x02
	freePage    = 0x10
	holdsBucket = 0x01
)

var errBadPage = errors.New("a page has an impossible length, link or key")

func u16(data []byte) uint64 { return uint64(binary.NativeEndian.Uint16(data)) }
func u32(data []byte) uint64 { return uint64(binary.NativeEndian.Uint32(data)) }
func u64(data []byte) uint64 { return binary.NativeEndian.Uint64(data) }

type pageWalk struct {
	file        io.ReaderAt
	size, count uint64 // of the pages
	claimed     map[uint64]bool
	lastKey     []byte
}

// checkPages walks all that a head page leads to. The file must hold count pages.
func checkPages(file io.ReaderAt, head, size, count int64) error {
	const rootAt, freeListAt = 32, 48
	meta := make([]byte, freeListAt+8)
	if _, err := file.ReadAt(meta, head*size); err != nil {
		return err
	}
	w := pageWalk{file: file, size: uint64(size), count: uint64(count), claimed: map[uint64]bool{0: true, 1: true}}
	if err := w.visit(u64(meta[rootAt:]), w.node); err != nil {
		return err
	}
	if freeList := u64(meta[freeListAt:]); freeList != math.MaxUint64 {
		return w.visit(freeList, w.freeList)
	}
	return nil
}

// claim refuses a page that has a second use, and so any cycle.
func (w *pageWalk) claim(id uint64) bool {
	free := id < w.count && !w.claimed[id]
	w.claimed[id] = true
	return free
}

func (w *pageWalk) visit(id uint64, check func(page []byte) error) error {
	header := make([]byte, headerSize)
	if !w.claim(id) {
		return errBadPage
	}
	if _, err := w.file.ReadAt(header, int64(id*w.size)); err != nil {
		return err
	}
	overflow := u32(header[12:])
	for i := range overflow {
		if !w.claim(id + 1 + i) {
			return errBadPage
		}
	}
	if u64(header) != id {
		return errBadPage
	}
	page := make([]byte, (1+overflow)*w.size)
	if _, err := w.file.ReadAt(page, int64(id*w.size)); err != nil {
		return err
	}
	return check(page)
}

func (w *pageWalk) node(page []byte) (err error) {
	if len(page) < headerSize {
		return errBadPage
	}
	kind, count := u16(page[8:]), u16(page[10:])
	if kind != leafPage && (kind != branchPage || count == 0) || (1+count)*headerSize > uint64(len(page)) {
		return errBadPage
	}
	for i := uint64(1); i <= count && err == nil; i++ {
		if element := page[i*headerSize:]; kind == leafPage {
			err = w.leafElement(element)
		} else if !w.follows(element, u32(element), u32(element[4:])) {
			err = errBadPage
		} else {
			err = w.visit(u64(element[8:]), w.node)
		}
	}
	return err
}

// follows reports whether a key lies in its page and in order: one out of order would
// hide others for good. An element runs to the page's end, and offsets count from it.
func (w *pageWalk) follows(element []byte, start, length uint64) bool {
	if start+length > uint64(len(element)) || bytes.Compare(element[start:start+length], w.lastKey) < 0 {
		return false
	}
	w.lastKey = element[start : start+length]
	return true
}

func (w *pageWalk) leafElement(element []byte) error {
	start := u32(element[4:]) + u32(element[8:])
	end := start + u32(element[12:])
	switch {
	case start < headerSize || end > uint64(len(element)) || !w.follows(element, u32(element[4:]), u32(element[8:])):
		return errBadPage
	case u32(element)&holdsBucket == 0:
		return nil
	case end-start < headerSize:
		return errBadPage
	}
	bucket := *w
	bucket.lastKey = nil
	if root := u64(element[start:]); root != 0 {
		return bucket.visit(root, bucket.node)
	}
	return bucket.node(element[start+headerSize : end]) // a small bucket lies inside its value
}

func (w *pageWalk) freeList(page []byte) error {
	count, ids := u16(page[10:]), page[headerSize:]
	if count == math.MaxUint16 {
		count, ids = u64(ids), ids[8:]
	}
	if u16(page[8:]) != freePage || count > uint64(len(ids)/8) {
		return errBadPage
	}
	for i := range count {
		if !w.claim(u64(ids[i*8:])) {
			return errBadPage
		}
	}
	return nil
}
