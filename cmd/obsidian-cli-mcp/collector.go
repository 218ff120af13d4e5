package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// ballast is never touched, so it takes no memory. It gives a small heap room for
// 8 MB of garbage, where that would otherwise be collected without pause.
var ballast []byte //nolint:unused // only its size counts

// tuneCollector lets a handshake or a short command end before the first collection.
func tuneCollector() {
	debug.SetGCPercent(400)
	time.AfterFunc(100*time.Millisecond, func() {
		ballast = make([]byte, 80<<20)
		followHeap(struct{}{})
	})
}

// followHeap sets the room for garbage now, and again after each collection.
func followHeap(struct{}) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	debug.SetGCPercent(garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	runtime.AddCleanup(new([32]byte), followHeap, struct{}{})
}

// garbagePercent is low for a heap of text and postings, which is cheap to collect around and would
// double by default. It rises with the bytes that hold pointers, such as a large vault's parsed notes.
func garbagePercent(live, pointing uint64) int {
	const least, most, usual = 10, 50, 32 << 20
	return int(min(least+most*(max(pointing, usual)-usual)/max(live, 1), most))
}
