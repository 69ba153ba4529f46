package apptest

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// binaryVariable hands the build to a test that is run again in isolation, and spares each such run the linker.
const binaryVariable = "MCPTRAY_TEST_BINARY"

// WithBinary builds mcptray as a release is built, and removes it after use. This build
// finds no machine-wide configs, such as those in /etc.
func WithBinary(use func(path string)) {
	if path := os.Getenv(binaryVariable); path != "" {
		use(path)
		return
	}
	dir, err := os.MkdirTemp("", "mcptray")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "mcptray")
	build := exec.Command("go", "build", "-ldflags=-s -w -X main.systemRoot="+dir, "-o", path, "mcptray/cmd/mcptray")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	if err := os.Setenv(binaryVariable, path); err != nil {
		log.Panic(err)
	}
	use(path)
}
