package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"

	"mcptray/internal/store"
)

const (
	fileName   = "history.db"
	versionKey = "version"
)

var (
	bucketName = []byte("mcptray")
	errDamaged = errors.New("damaged")
	errNewer   = errors.New("written by a later release")
)

// A database is the bbolt file under the changes that it has not taken yet, as on a full disk. The file is open only
// during a transaction, so that its mapped pages do not count as idle memory.
type database struct {
	store   *store.Store
	unsaved map[string][]byte
	left    stamp // the file as we last left it
}

// isStored is false where the history lives only in memory: another mcptray holds the file, or a later release wrote it.
func (d *database) isStored() bool { return d.store.CanWrite(fileName) }

// update does the work, and saves it together with any earlier work that the file had no room for.
// It fails only if the file cannot even be read: changes made blindly would later overwrite what it holds.
func (d *database) update(work func(transaction)) (done bool) {
	err := d.withFile(true, func(file transaction) {
		work(overlay{d.unsaved, file})
		done = true
		for key, value := range d.unsaved {
			file.put(key, value)
		}
	})
	if d.isStored() {
		d.store.Wrote(fileName, err)
		if err == nil {
			clear(d.unsaved)
		}
	}
	return done || d.view(work)
}

// view does the work without writing to the file, unless that cannot be read.
func (d *database) view(work func(transaction)) (done bool) {
	return d.withFile(false, func(file transaction) { work(overlay{d.unsaved, file}) }) == nil
}

// withFile deals with a file that is damaged or newer, and gives any other error.
func (d *database) withFile(writable bool, work func(transaction)) error {
	for range 2 { // the second try is on a fresh file
		if !d.isStored() {
			break
		}
		switch err := d.transact(writable, work); {
		case errors.Is(err, errNewer):
			d.store.LeaveNewer(fileName)
		case errors.Is(err, errDamaged):
			d.store.SetAside(fileName)
			clear(d.unsaved)
		default:
			return err
		}
	}
	work(noFile{})
	return nil
}

type stamp struct{ size, modified int64 }

// stampOf gives the zero stamp for a missing file.
func stampOf(path string) (stamp, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return stamp{}, nil
	} else if err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}, nil
}

func (d *database) transact(writable bool, work func(transaction)) error {
	path := d.store.Path(fileName)
	found, err := stampOf(path)
	if err != nil {
		return err
	}
	isNew := found.size == 0
	if isNew && !writable {
		work(noFile{})
		return nil
	}
	if !isNew && found != d.left {
		if err := vet(path); err != nil {
			return err
		}
	}
	err = open(path, writable, func(tx *bolt.Tx) error { return inBucket(tx, work) })
	if err != nil && isNew {
		// A file whose first pages did not fit holds nothing, and would pass for a damaged one.
		_ = os.Remove(path)
	}
	if !errors.Is(err, errDamaged) { // a write that fails leaves the file as sound as it was
		d.left, _ = stampOf(path)
	}
	return err
}

func inBucket(tx *bolt.Tx, work func(transaction)) error {
	bucket := tx.Bucket(bucketName)
	if bucket == nil && !tx.Writable() {
		work(noFile{})
		return nil
	}
	if bucket == nil {
		var err error
		if bucket, err = tx.CreateBucket(bucketName); err != nil {
			return err
		}
		write(&boltTx{bucket: bucket}, versionKey, store.FormatVersion)
	}
	file := &boltTx{bucket: bucket}
	work(file)
	return file.err
}

func open(path string, writable bool, work func(*bolt.Tx) error) (err error) {
	// Reading past the end of a truncated file faults, and bbolt panics on a bad page.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if damage := recover(); damage != nil {
			_ = file.Close() // bbolt has not, if it panicked while opening
			err = fmt.Errorf("%w: %v", errDamaged, damage)
		}
	}()
	db, err := bolt.Open(path, 0o600, &bolt.Options{
		Timeout: time.Second, ReadOnly: !writable,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	if !writable {
		return db.View(work)
	}
	db.AllocSize = 64 << 10 // the default grows the file by doubling
	return db.Update(work)
}
