package moment

import (
	"strings"
	"time"
)

// weekRule says where weeks start, and which is the first of a year.
type weekRule struct {
	first time.Weekday
	// doy is Moment's number: week 1 holds the day of January that is 7 + first - doy.
	doy int
}

var isoWeeks = weekRule{time.Monday, 4}

// day is t's place in its week, from 0.
func (r weekRule) day(t time.Time) int { return int(t.Weekday()+7-r.first) % 7 }

// start returns the first day of a year's week 1, as a day of January. It may be 0 or less.
func (r weekRule) start(year int) int {
	held := 7 + int(r.first) - r.doy
	return held - r.day(time.Date(year, time.January, held, 0, 0, 0, 0, time.UTC))
}

// of returns t's week, and the year that it is counted in.
func (r weekRule) of(t time.Time) (year, week int) {
	day := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	for year = t.Year() + 1; ; year-- {
		if since := day.Sub(time.Date(year, time.January, r.start(year), 0, 0, 0, 0, time.UTC)); since >= 0 {
			return year, int(since/(7*24*time.Hour)) + 1
		}
	}
}

// Unit is a span of the calendar or the clock.
type Unit string

// The units. A Week is the locale's.
const (
	Year        Unit = "year"
	Quarter     Unit = "quarter"
	Month       Unit = "month"
	Week        Unit = "week"
	ISOWeek     Unit = "isoweek"
	Day         Unit = "day"
	Hour        Unit = "hour"
	Minute      Unit = "minute"
	Second      Unit = "second"
	Millisecond Unit = "millisecond"
)

// UnitNamed reads a unit as Moment does: "M" is a month and "m" a minute, and
// any other name may be in either case.
func UnitNamed(name string) (Unit, bool) {
	switch name {
	case "M":
		return Month, true
	case "Q":
		return Quarter, true
	case "W":
		return ISOWeek, true
	case "D": // the day of the month, by which nothing shifts
		return "", false
	}
	name = strings.ToLower(name)
	short := map[string]Unit{"y": Year, "w": Week, "d": Day, "h": Hour, "m": Minute, "s": Second, "ms": Millisecond}
	if unit, ok := short[name]; ok {
		return unit, true
	}
	switch unit := Unit(strings.TrimSuffix(name, "s")); unit {
	case Year, Quarter, Month, Week, ISOWeek, Day, Hour, Minute, Second, Millisecond:
		return unit, true
	}
	return "", false
}

// Add moves t by n units. A month after 31 January is the last day of February.
func Add(t time.Time, n int, unit Unit) time.Time {
	switch unit {
	case Year:
		return Add(t, 12*n, Month)
	case Quarter:
		return Add(t, 3*n, Month)
	case Month:
		last := time.Date(t.Year(), t.Month()+time.Month(n)+1, 0, 0, 0, 0, 0, time.UTC).Day()
		return t.AddDate(0, n, min(last-t.Day(), 0))
	case Week, ISOWeek:
		return t.AddDate(0, 0, 7*n)
	case Day:
		return t.AddDate(0, 0, n)
	}
	return t.Add(time.Duration(n) * clockLength(unit))
}

func clockLength(unit Unit) time.Duration {
	return map[Unit]time.Duration{Hour: time.Hour, Minute: time.Minute, Second: time.Second, Millisecond: time.Millisecond}[unit]
}

// FirstDay returns the first day of the year, quarter, month or week that holds t, at t's time of day.
func (l *Locale) FirstDay(t time.Time, unit Unit) time.Time {
	switch unit {
	case Year:
		return t.AddDate(0, 0, 1-t.YearDay())
	case Quarter:
		return t.AddDate(0, -int(t.Month()-1)%3, 1-t.Day())
	case Month:
		return t.AddDate(0, 0, 1-t.Day())
	case Week:
		return t.AddDate(0, 0, -l.weeks.day(t))
	case ISOWeek:
		return t.AddDate(0, 0, -isoWeeks.day(t))
	}
	return t
}

// StartOf returns the first moment of the unit that holds t.
func (l *Locale) StartOf(t time.Time, unit Unit) time.Time {
	if length := clockLength(unit); length > 0 {
		intoHour := time.Duration(t.Minute())*time.Minute + time.Duration(t.Second())*time.Second + time.Duration(t.Nanosecond())
		return t.Add(-(intoHour % length))
	}
	year, month, day := l.FirstDay(t, unit).Date()
	return Date(year, month, day, 0, t.Location())
}

// EndOf returns the last millisecond of the unit that holds t.
func (l *Locale) EndOf(t time.Time, unit Unit) time.Time {
	const overClockChange = 2 * time.Hour
	next := Add(l.StartOf(t, unit), 1, unit)
	if clockLength(unit) == 0 {
		next = l.StartOf(next.Add(overClockChange), unit)
	}
	return next.Add(-time.Millisecond)
}

// Date is time.Date for a time of day. Where the clocks skip that time, it stays on that day.
func Date(year int, month time.Month, day int, clock time.Duration, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, int(clock/time.Second), int(clock%time.Second), zone)
	if t.Day() != time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Add(clock).Day() {
		return t.Add(time.Hour)
	}
	return t
}

// Weekday returns day n of t's week: 0 is its first, and 7 starts the next.
func (l *Locale) Weekday(t time.Time, n int) time.Time { return t.AddDate(0, 0, n-l.weeks.day(t)) }

// DayOfWeek returns the Monday, or any other day, of t's week.
func (l *Locale) DayOfWeek(t time.Time, day time.Weekday) time.Time {
	return l.Weekday(t, int(day+7-l.weeks.first)%7)
}

// WeekdayNamed reads an English day's name, in any letter case.
func WeekdayNamed(name string) (time.Weekday, bool) {
	for day := range time.Weekday(7) {
		if strings.EqualFold(name, day.String()) {
			return day, true
		}
	}
	return 0, false
}
