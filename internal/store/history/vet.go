package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"mcptray/internal/store"
	"mcptray/internal/sys/child"
)

// bbolt believes every length and link in a page. A wrong one can make its own Check fault, loop or allocate without
// end, which no recover can stop. So a file that we did not just write is checked by a child process.
const vetTask child.Task = "--check-history"

func init() { vetTask.Serve(vetNamedFile) }

// The child's exit codes. Go's own, for any fatal error, is 2.
const (
	exitDamaged    = 10
	exitNewer      = 11
	exitUnreadable = 12 // it prints why
)

// Far more than a sound file of 2,000 servers needs.
const (
	vetMemory = 256 << 20
	vetCPU    = 10 * time.Second
)

// vet refuses a file that is damaged, or that a later release wrote. Any other error says nothing about the file.
func vet(path string) error {
	cmd, err := vetTask.Command()
	if err != nil {
		return err
	}
	cmd.Stdin = strings.NewReader(path)
	said, err := cmd.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return err
	}
	// Check runs on a goroutine of its own, where a link that leads outside the file is fatal.
	faulted := bytes.HasPrefix(exit.Stderr, []byte("unexpected fault address"))
	switch code := exit.ExitCode(); {
	case code == exitDamaged, code == child.ExitOverLimit, faulted:
		return errDamaged
	case code == exitNewer:
		return errNewer
	case code == exitUnreadable:
		return errors.New(string(said))
	}
	return err
}

// vetNamedFile checks the file whose path is on stdin.
func vetNamedFile() (exitCode int) {
	child.Limit(vetMemory, vetCPU)
	path, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = open(string(path), false, checkAll)
	}
	system, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNewer), errors.Is(err, bolterrors.ErrVersionMismatch):
		return exitNewer
	case fromSystem:
		fmt.Print(system)
		return exitUnreadable
	case errors.Is(err, bolterrors.ErrTimeout):
		fmt.Print(err)
		return exitUnreadable
	}
	return exitDamaged
}

func checkAll(tx *bolt.Tx) error {
	if info, err := os.Stat(tx.DB().Path()); err == nil && info.Size() < tx.Size() {
		return errDamaged
	}
	// First, since Check would copy a key of any length into its error, and might run out of memory.
	if err := checkEntries(tx); err != nil {
		return err
	}
	return <-tx.Check()
}

func checkEntries(tx *bolt.Tx) error {
	bucket := tx.Bucket(bucketName)
	if bucket == nil {
		return nil
	}
	if read[int](&boltTx{bucket: bucket}, versionKey) > store.FormatVersion {
		return errNewer
	}
	// Check does not look at values, nor inside a bucket that is small enough to lie in its parent's page.
	var previous []byte
	return bucket.ForEach(func(key, value []byte) error {
		if int64(len(key)+len(value)) > tx.Size() || bytes.Compare(previous, key) >= 0 {
			return errDamaged
		}
		previous = bytes.Clone(key)
		_ = bytes.Clone(value) // faults if it lies outside the file
		return nil
	})
}
