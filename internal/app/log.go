package app

import (
	"bytes"
	"io"
	"log"

	"gopkg.in/natefinch/lumberjack.v2"

	"mcptray/internal/store"
	"mcptray/internal/sys/build"
	"mcptray/internal/sys/secret"
)

const logName = "mcptray.log"

// openLog gives the rotated log, and points the standard logger at it too. Only the
// store's one writer has a log.
func openLog(state *store.Store) io.Writer {
	if !state.CanWrite(logName) {
		return io.Discard
	}
	file := &lumberjack.Logger{Filename: state.Path(logName), MaxSize: 1, MaxBackups: 1}
	log.SetOutput(maskedLog{file})
	log.Printf("mcptray %s started", build.Version())
	return file
}

// A maskedLog takes the lines of libraries, which know nothing of secrets.
type maskedLog struct{ file io.Writer }

func (m maskedLog) Write(line []byte) (int, error) {
	// net/http quotes whatever a server sends after its reply.
	if bytes.Contains(line, []byte("Unsolicited response")) {
		return len(line), nil
	}
	_, err := io.WriteString(m.file, secret.Mask{}.Text(string(bytes.TrimSpace(line)))+"\n")
	return len(line), err
}
