package history

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/metrics"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"mcptray/internal/launch/proc"
	"mcptray/internal/store"
)

// bbolt believes every length and link in a page. A wrong one can make its own Check fault, loop or allocate without
// end, which no recover can stop. So a file that we did not just write is checked by a child process.

// vetVariable names the file to check, and turns the program into that child.
const vetVariable = "MCPTRAY_VET_HISTORY"

// The child's exit codes.
const (
	exitSound      = 0
	exitDamaged    = 2 // Go's own code for a panic or a fault
	exitNewer      = 3
	exitUnreadable = 4
)

// Far more than a sound file of 2,000 servers needs.
const (
	vetMemory = 256 << 20
	vetTick   = 10 * time.Millisecond
	vetTicks  = 1000 // counted, so that a machine that sleeps or stalls costs no history
)

// vet refuses a file that is damaged, or that a later release wrote.
func vet(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self)
	child.Env = append(os.Environ(), vetVariable+"="+path)
	child.SysProcAttr = proc.WithoutConsole()
	said, err := child.Output()
	switch child.ProcessState.ExitCode() {
	case exitDamaged:
		return errDamaged
	case exitNewer:
		return errNewer
	case exitUnreadable:
		return errors.New(string(said))
	}
	return err
}

// RunIfChild checks a history file and exits, if this process was started for that.
func RunIfChild() {
	path := os.Getenv(vetVariable)
	if path == "" {
		return
	}
	go exitIfRunaway()
	err := open(path, false, checkAll)
	system, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		os.Exit(exitSound)
	case errors.Is(err, errNewer), errors.Is(err, bolterrors.ErrVersionMismatch):
		os.Exit(exitNewer)
	case fromSystem:
		fmt.Print(system)
		os.Exit(exitUnreadable)
	case errors.Is(err, bolterrors.ErrTimeout):
		fmt.Print(err)
		os.Exit(exitUnreadable)
	}
	os.Exit(exitDamaged)
}

func exitIfRunaway() {
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range vetTicks {
		time.Sleep(vetTick)
		metrics.Read(mapped)
		if mapped[0].Value.Uint64() > vetMemory {
			break
		}
	}
	os.Exit(exitDamaged)
}

func checkAll(tx *bolt.Tx) error {
	if info, err := os.Stat(tx.DB().Path()); err == nil && info.Size() < tx.Size() {
		return errDamaged
	}
	for err := range tx.Check() {
		return err
	}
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
