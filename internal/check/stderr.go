package check

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tailBytes is far more than is ever shown, so that secrets can be masked before the
// text is cut to size.
const tailBytes = 64 << 10

// A tail keeps the end of a stream.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*tailBytes {
		kept := t.data[len(t.data)-tailBytes:]
		// Start at a word: half a secret would escape the mask.
		if gap := bytes.IndexAny(kept, " \n"); gap >= 0 {
			kept = kept[gap+1:]
		}
		t.data = append(t.data[:0], kept...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}

var (
	errorLine = regexp.MustCompile(`(?i)error|exception|fatal|panic|not found|not set|cannot|can't|failed|missing|required|denied|ошибка`)
	// noiseLine matches stack frames and the sign-offs of Node and npm.
	noiseLine = regexp.MustCompile(`^(at |File "|throw |Traceback |Node\.js v|npm (error|ERR!) (A complete log|code |.*debug)|[\^~{}\[\]]+$|(code|errno|syscall): )`)
)

// tellingLine picks the line of stderr that most likely says why a process ended: the
// last one that reads like an error, else the last one.
func tellingLine(stderr string) string {
	last := ""
	for _, line := range slices.Backward(strings.Split(stderr, "\n")) {
		line = strings.TrimSpace(line)
		if line == "" || noiseLine.MatchString(line) {
			continue
		}
		if errorLine.MatchString(line) {
			return line
		}
		if last == "" {
			last = line
		}
	}
	return last
}

// inUseLine is the line, among the last few, that blames a port or lock held elsewhere.
func inUseLine(stderr string) string {
	const linesThatExplainAnExit = 40
	lines := strings.Split(stderr, "\n")
	for _, line := range lines[max(0, len(lines)-linesThatExplainAnExit):] {
		if saysInUse(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
