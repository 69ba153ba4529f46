package runner

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheGateMakesRoomButOnlyUpToItsTotal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, inside := newGate(2, 5, time.Second), make(chan func(), 8)
		for range cap(inside) {
			go func() {
				if _, leave, ok := g.enter(t.Context()); ok {
					inside <- leave
				}
			}()
		}
		for _, want := range []int{2, 4, 5, 5} {
			synctest.Wait()
			equal(t, len(inside), want)
			time.Sleep(time.Second)
		}
		(<-inside)()
		synctest.Wait()
		equal(t, len(inside), 5)
	})
}
