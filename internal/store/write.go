package store

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

// hasReserve reports whether a file must be written even on a full disk, or an alert would be repeated or the status be wrong.
// None of them holds anything that the user would miss, should a crash tear it.
func hasReserve(name string) bool {
	return slices.Contains([]string{alertsFile, noticesFile, statusFile, toolsFile}, name)
}

// write replaces a JSON file. One with a reserve is padded, so that there is space to overwrite it in place when that fails.
func (s *Store) write(name string, data []byte) error {
	if !hasReserve(name) {
		return replace(s.Path(name), data)
	}
	const leastReserve = 32 << 10
	err := replace(s.Path(name), padded(data, len(data)+len(data)/4+leastReserve))
	if err != nil && overwrite(s.Path(name), data) {
		return nil
	}
	return err
}

func padded(data []byte, size int) []byte {
	return slices.Concat(data, bytes.Repeat([]byte(" "), size-len(data)))
}

// overwrite takes no new space. It leaves the file as it is if the data does not fit.
func overwrite(path string, data []byte) (ok bool) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || info.Size() < int64(len(data)) {
		return false
	}
	_, err = file.Write(padded(data, int(info.Size())))
	return errors.Join(err, file.Sync()) == nil
}

// replace writes a private draft and renames it. There is one writer, so the draft has
// one name, and crashes do not pile drafts up.
func replace(path string, data []byte) error {
	draft := path + ".new"
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// rename retries on Windows, which refuses while another command or a virus scanner
// has the file open.
func rename(from, to string) error {
	const tries, pause = 25, 20 * time.Millisecond
	err := atomic.ReplaceFile(from, to)
	for try := 1; err != nil && runtime.GOOS == "windows" && try < tries; try++ {
		time.Sleep(pause)
		err = atomic.ReplaceFile(from, to)
	}
	return err
}
