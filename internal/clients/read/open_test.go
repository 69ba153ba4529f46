package read

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	_ "mcptray/internal/testkit/mcptest"
)

// A client saves by moving the old file away or deleting it, which Windows refuses while it is open in the usual way.
func TestAnOpenConfigCanBeMovedAndDeleted(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "config")
	must(os.WriteFile(path, []byte("old"), 0o600))
	file, err := openShared(path)
	must(err)
	defer func() { _ = file.Close() }()
	must(os.Rename(path, path+".old"))
	must(os.WriteFile(path, []byte("new"), 0o600))
	must(os.Remove(path + ".old"))
	if content, err := io.ReadAll(file); string(content) != "old" {
		t.Errorf("read %q, %v", content, err)
	}
}
