package history

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// A transaction reads and writes keys. Putting nil deletes.
type transaction interface {
	get(key string) []byte
	put(key string, value []byte)
	keys() []string
}

// read gives the zero value for a key that is missing or makes no sense.
func read[T any](tx transaction, key string) (value T) {
	_ = json.Unmarshal(tx.get(key), &value)
	return value
}

func write[T any](tx transaction, key string, value T) {
	data, _ := json.Marshal(value) // plain numbers and strings
	tx.put(key, data)
}

type boltTx struct {
	bucket *bolt.Bucket
	err    error
}

func (t *boltTx) get(key string) []byte { return t.bucket.Get([]byte(key)) }

func (t *boltTx) put(key string, value []byte) {
	switch {
	case len(key) > bolt.MaxKeySize: // an absurd name costs only its own history
	case value == nil:
		t.err = errors.Join(t.err, t.bucket.Delete([]byte(key)))
	default:
		t.err = errors.Join(t.err, t.bucket.Put([]byte(key), value))
	}
}

func (t *boltTx) keys() (keys []string) {
	cursor := t.bucket.Cursor()
	for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
		keys = append(keys, string(key))
	}
	return keys
}

// noFile is the content of a file that is missing, or is not ours to use.
type noFile struct{}

func (noFile) get(string) []byte  { return nil }
func (noFile) put(string, []byte) {}
func (noFile) keys() []string     { return nil }

// An overlay reads through to the file, and keeps what is put in memory.
type overlay struct {
	changes map[string][]byte // nil for a deleted key
	file    transaction
}

func (o overlay) put(key string, value []byte) { o.changes[key] = value }

func (o overlay) get(key string) []byte {
	if value, changed := o.changes[key]; changed {
		return value
	}
	return o.file.get(key)
}

func (o overlay) keys() []string {
	keys := slices.AppendSeq(o.file.keys(), maps.Keys(o.changes))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return o.get(key) == nil })
}
