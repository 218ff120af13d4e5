package main

import "testing"

func TestOnlyAHeapOfPointersGetsRoomForMuchGarbage(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		name           string
		live, pointing uint64
		want           int
	}{
		{"before the first collection", 0, 0, 10},
		{"an index held in memory", 500 * mb, 30 * mb, 10},
		{"parsed notes", 300 * mb, 182 * mb, 35},
		{"nothing else", 2000 * mb, 2000 * mb, 50},
	} {
		if got := garbagePercent(c.live, c.pointing); got != c.want {
			t.Errorf("%s: got %d%%, want %d%%", c.name, got, c.want)
		}
	}
}
