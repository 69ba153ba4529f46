package jsvalue

import (
	"encoding/json"
	"os"
	"runtime/metrics"
	"time"
)

const (
	childMarker    = "MCPTRAY_JS_EVALUATOR"
	maxHeapBytes   = 128 << 20
	heapCheckEvery = 5 * time.Millisecond
)

func isChild() bool { return os.Getenv(childMarker) != "" }

// RunIfChild serves and exits if this process was started as the evaluator, and
// otherwise returns at once. Call it first in main and in TestMain.
func RunIfChild() {
	if !isChild() {
		return
	}
	go exitOnLargeHeap()
	requests := make(chan request)
	go func() {
		results := json.NewEncoder(os.Stdout)
		for next := range requests {
			if results.Encode(evaluate(next)) != nil {
				os.Exit(1)
			}
		}
	}()
	// Reading goes on during an evaluation, so the death of the parent ends a runaway too.
	for input := json.NewDecoder(os.Stdin); ; {
		var next request
		if input.Decode(&next) != nil {
			os.Exit(0)
		}
		requests <- next
	}
}

func exitOnLargeHeap() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(heapCheckEvery) {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeapBytes {
			os.Exit(1)
		}
	}
}
