package store

import (
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/natefinch/atomic"
)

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

// rename is patient on Windows, which refuses while another command or a virus scanner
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
