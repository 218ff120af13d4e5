package apptest

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

// Brief is a timeout that tests can wait out, and that a busy machine still meets.
// slots bounds the subtests of all groups, so that they do not make it too busy for that.
var Brief, slots = func() (time.Duration, chan struct{}) {
	if runtime.GOOS == "windows" { // where a process is slow to start
		return 6 * time.Second, make(chan struct{}, 4)
	}
	return 2 * time.Second, make(chan struct{}, 24)
}()

// A Group runs subtests that mostly wait, more at once than t.Parallel allows. Groups must not nest.
type Group struct{ running sync.WaitGroup }

// Run starts a subtest of t, which must call Wait before it ends.
func (g *Group) Run(t *testing.T, name string, test func(*testing.T)) {
	g.running.Go(func() {
		slots <- struct{}{}
		defer func() { <-slots }()
		t.Run(name, test)
	})
}

// Wait returns once every subtest has ended.
func (g *Group) Wait() { g.running.Wait() }
