package desktop

import (
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func scratchDoor(t *testing.T) Door {
	path := filepath.Join(os.TempDir(), "mcptray-"+t.Name()+"-"+strconv.Itoa(os.Getpid()))
	t.Cleanup(func() { _ = os.Remove(path) })
	return Door(path)
}

func TestEachKnockIsAnsweredOnceAndAStaleOneNever(t *testing.T) {
	door := scratchDoor(t)
	if err := os.WriteFile(string(door), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var opened atomic.Int32
		go door.Answer(t.Context(), func() { opened.Add(1) })
		for knocks := range int32(3) {
			time.Sleep(time.Minute)
			if opened.Load() != knocks {
				t.Errorf("opened %d times after %d knocks", opened.Load(), knocks)
			}
			if !door.Knock(t.Context()) {
				t.Error("no answer")
			}
		}
	})
}

func TestAKnockThatNobodyAnswersLeavesNothing(t *testing.T) {
	door := scratchDoor(t)
	synctest.Test(t, func(t *testing.T) {
		if door.Knock(t.Context()) {
			t.Error("it was answered")
		}
	})
	if _, err := os.Stat(string(door)); err == nil {
		t.Error("the file is still there")
	}
}
