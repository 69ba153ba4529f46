package network

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"sync"
)

// TLS trusts whom the route's client trusts.
func (r *Route) TLS() *tls.Config {
	route := r.orDefault()
	return &tls.Config{RootCAs: rootsWith(route.Authorities), InsecureSkipVerify: route.Unverified}
}

// parsedRoots keeps pools by the digest of their files' content: a whole bundle is quick to read and slow to parse.
var parsedRoots = struct {
	sync.Mutex
	pools map[[sha256.Size]byte]*x509.CertPool
}{pools: map[[sha256.Size]byte]*x509.CertPool{}}

const maxPools = 8

// rootsWith gives nil for the system's roots alone. Like Node, it passes over a file that cannot be read.
func rootsWith(files []string) *x509.CertPool {
	var extra []byte
	for _, file := range files {
		if content, err := readSmallFile(file); err == nil {
			extra = append(append(extra, content...), '\n')
		}
	}
	if extra == nil {
		return nil
	}
	digest := sha256.Sum256(extra)
	parsedRoots.Lock()
	defer parsedRoots.Unlock()
	if pool := parsedRoots.pools[digest]; pool != nil {
		return pool
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(bytes.ReplaceAll(extra, []byte("\uFEFF"), nil))
	if len(parsedRoots.pools) == maxPools {
		clear(parsedRoots.pools)
	}
	parsedRoots.pools[digest] = pool
	return pool
}

// maxFileBytes is many times the size of a bundle of all public authorities.
const maxFileBytes = 4 << 20

// readSmallFile refuses a pipe or a device, which might never end.
func readSmallFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, errors.New("not a small file")
	}
	return os.ReadFile(path)
}
