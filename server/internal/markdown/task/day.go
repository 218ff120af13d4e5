package task

import (
	"math"
	"slices"
	"time"
)

// Day counts days from 1970. The two that are no day sort as the plugin sorts them.
type Day int32

const (
	// InvalidDay has the form of a date, like 2027-02-30, but is none.
	InvalidDay Day = math.MinInt32
	// NoDay is a date that a task does not have.
	NoDay Day = math.MaxInt32
)

const secondsPerDay = 24 * 60 * 60

// DayOf returns the day that a time has in its own zone.
func DayOf(t time.Time) Day {
	year, month, day := t.Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return Day(midnight.Unix() / secondsPerDay) //nolint:gosec // enough for five million years
}

// ParseDay reads a date of Fields.
func ParseDay(iso string) Day {
	if iso == "" {
		return NoDay
	}
	t, err := time.Parse(time.DateOnly, iso)
	if err != nil {
		return InvalidDay
	}
	return DayOf(t)
}

// Valid reports whether d is a real day.
func (d Day) Valid() bool { return d != InvalidDay && d != NoDay }

// Time returns the day's start in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// Priority is a rank: the lower, the more pressing.
type Priority uint8

// PriorityNames are the names of the ranks, in order.
var PriorityNames = []string{"highest", "high", "medium", "none", "low", "lowest"}

// NoPriority lies between medium and low.
const NoPriority Priority = 3

// PriorityNamed returns the rank of a name, which for "" is NoPriority.
func PriorityNamed(name string) (p Priority, known bool) {
	if i := slices.Index(PriorityNames, name); i >= 0 {
		return Priority(i), true //nolint:gosec // there are six
	}
	return NoPriority, false
}

// Plan is what a task's urgency depends on.
type Plan struct {
	Start, Scheduled, Due Day
	Priority              Priority
}

// Plan reads the dates that lie ahead of a task, and its priority.
func (f Fields) Plan() Plan {
	priority, _ := PriorityNamed(f.Priority)
	return Plan{ParseDay(f.Start), ParseDay(f.Scheduled), ParseDay(f.Due), priority}
}

// Urgency is the plugin's score: the higher, the sooner a task should be done.
// The sums are made in its order, since tasks that tie there must tie here.
func (p Plan) Urgency(today Day) (urgency float64) {
	if p.Due.Valid() {
		share := 0.2
		if overdue := float64(today - p.Due); overdue >= 7 {
			share = 1
		} else if overdue >= -14 {
			share = (overdue+14)*0.8/21 + 0.2
		}
		urgency = float64(share * 12) // the conversion keeps it from being fused with a sum
	}
	if p.Scheduled.Valid() && p.Scheduled <= today {
		urgency += 5
	}
	if p.Start.Valid() && p.Start > today {
		urgency -= 3
	}
	return urgency + float64([...]float64{1.5, 1, 0.65, 0.325, 0, -0.3}[p.Priority]*6)
}
