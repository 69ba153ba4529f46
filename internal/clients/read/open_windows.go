package read

import (
	"os"
	"path/filepath"
)

// openShared lets a client rename or delete the file while we read it. os.Open would not: only
// a file opened through an os.Root gets FILE_SHARE_DELETE. A root follows no link that leads out of it.
func openShared(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}
