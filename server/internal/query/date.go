package query

import "time"

// Midnight is the start, in zone, of the day that t's own clock shows.
func Midnight(t time.Time, zone *time.Location) time.Time {
	start := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, zone)
	if start.Day() != t.Day() { // the clocks went forward at midnight
		start = start.Add(time.Hour)
	}
	return start
}

// AddMonths stops at the end of a shorter month: a month after 31 January is in February.
func AddMonths(t time.Time, months int) time.Time {
	last := time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	day := min(t.Day(), last.Day())
	return time.Date(last.Year(), last.Month(), day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), t.Location())
}

// WholeMonths counts the calendar months that fit between two times in order.
func WholeMonths(from, to time.Time) int {
	whole := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	if AddMonths(from, whole).After(to) {
		whole--
	}
	return whole
}

// WallClock is what t's clock shows, as a time in UTC. Between two of these
// every day has 24 hours, even one on which the clocks change.
func WallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// DateText is a date as a Result holds it.
func DateText(t time.Time, withTime bool) string {
	if withTime {
		return t.Format("2006-01-02T15:04:05")
	}
	return t.Format(time.DateOnly)
}
