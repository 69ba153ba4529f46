package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"time"
)

const (
	maxLine = 64 << 10 // a longer one is passed over
	// maxRead is how much is read from each end of what a file has gained: the first says how it began, the last how it stands.
	maxRead = 1 << 20
)

// A textLog follows a file of lines.
type textLog struct {
	path    string
	format  format
	started time.Time

	file    os.FileInfo // as last read
	offset  int64
	midLine bool // the offset is inside a line that is being passed over
}

func (t *textLog) read(each func(text []byte), gap func()) (err error) {
	defer func() {
		if err != nil {
			t.file = nil // what was known is forgotten with the error, and is read again after it
		}
	}()
	info, err := os.Stat(t.path)
	if err != nil {
		return err
	}
	same := t.file != nil && os.SameFile(t.file, info) && info.Size() >= t.file.Size()
	if same && info.Size() == t.file.Size() {
		return nil
	}
	file, _, err := openRegular(t.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size := info.Size()
	if !same {
		if t.file != nil { // rotated, with whatever it had gained
			gap()
		}
		t.seekStart(file, size)
		os.SameFile(info, info) // Windows reads a file's identity at first use, by its path
	}
	t.file = info
	if size-t.offset > 2*maxRead {
		if err := t.scan(file, t.offset+maxRead, each); err != nil {
			return err
		}
		gap()
		t.offset, t.midLine = size-maxRead, true
	}
	return t.scan(file, size, each)
}

// seekStart finds by bisection a place shortly before the first line since the client started.
func (t *textLog) seekStart(file io.ReaderAt, size int64) {
	low, high := int64(0), size
	for high-low > 2*maxLine {
		middle, old := (low+high)/2, false
		probe := textLog{offset: middle, midLine: true}
		_ = probe.scan(file, middle+maxLine, func(text []byte) { // the read that follows reports an error
			if !old {
				l, ok := t.format.stamped(text)
				old = ok && l.time.Before(t.started)
			}
		})
		if old {
			low = middle
		} else {
			high = middle
		}
	}
	t.offset, t.midLine = low, low > 0
}

// scan leaves an unfinished line for the next time.
func (t *textLog) scan(file io.ReaderAt, end int64, each func(text []byte)) error {
	length := end - t.offset
	lines := bufio.NewReaderSize(io.NewSectionReader(file, t.offset, length), int(min(length+1, maxLine)))
	for {
		text, err := lines.ReadSlice('\n')
		tooLong := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !tooLong:
			return err
		case !tooLong && !t.midLine:
			each(bytes.TrimRight(text, "\r\n"))
		}
		t.offset += int64(len(text))
		t.midLine = tooLong
	}
}
