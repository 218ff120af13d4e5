package store

import "time"

// Settled reports whether any change after now is sure to alter the entry's
// times. File systems keep time in ticks, of up to two seconds on older ones,
// and two changes within one tick look alike.
func (e Entry) Settled(now time.Time) bool {
	tick := 20 * time.Millisecond
	if e.Modified%int64(time.Second) == 0 && e.Stamp%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, e.Modified)).Abs() > tick && now.Sub(time.Unix(0, e.Stamp)).Abs() > tick
}
