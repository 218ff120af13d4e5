package base

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const (
	secondMillis = 1000.0
	minuteMillis = 60 * secondMillis
	hourMillis   = 60 * minuteMillis
	dayMillis    = 24 * hourMillis
	monthDays    = 365.2425 / 12
)

type date struct {
	time.Time
	hasTime bool
	zoned   bool // an instant, such as a file's time, rather than a reading of the local clock
}

func instant(t time.Time) date { return date{t.Truncate(time.Millisecond), true, true} }

func parseDate(s string, zone *time.Location) (date, bool) {
	s = strings.TrimSpace(s)
	if len(s) < len(time.DateOnly) || len(s) > 40 || s[4] != '-' || s[7] != '-' {
		return date{}, false
	}
	if len(s) == len(time.DateOnly) {
		t, err := time.Parse(time.DateOnly, s)
		return midnight(t, zone), err == nil
	}
	s = strings.Replace(s, " ", "T", 1)
	for _, layout := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.ParseInLocation(layout, s, zone); err == nil {
			return date{t.In(zone), true, strings.Contains(layout, "Z")}, true
		}
	}
	return date{}, false
}

func midnight(t time.Time, zone *time.Location) date {
	return date{Time: query.Midnight(t, zone)}
}

func (d date) String() string { return query.DateText(d.Time, d.hasTime) }

func (d date) field(name string) Value {
	value, known := map[string]int{
		"year": d.Year(), "month": int(d.Month()), "day": d.Day(), "hour": d.Hour(),
		"minute": d.Minute(), "second": d.Second(), "millisecond": d.Nanosecond() / 1e6,
	}[name]
	if !known {
		return nil
	}
	return float64(value)
}

// add moves by calendar months, then by calendar days, then by elapsed time.
func (d date) add(span duration) date {
	if math.Abs(span.months) > 12e4 || math.Abs(span.days) > 365e4 || math.Abs(span.millis) > 365e4*dayMillis {
		panic(mismatch("the date is out of range"))
	}
	months, partMonth := math.Modf(span.months)
	days, partDay := math.Modf(span.days + math.Round(partMonth*monthDays))
	millis := span.millis + partDay*dayMillis
	t := d.Time
	if months != 0 || days != 0 {
		t = query.AddMonths(t, int(months)).AddDate(0, 0, int(days))
	}
	return date{time.UnixMilli(t.UnixMilli() + int64(millis)).In(t.Location()), d.hasTime || math.Mod(millis, dayMillis) != 0, d.zoned}
}

// relative words the distance from now, with Moment's thresholds.
func (d date) relative(now time.Time) string {
	millis := float64(d.UnixMilli() - now.UnixMilli())
	words := "a few seconds"
	if math.Abs(millis) >= 45*secondMillis {
		for _, unit := range []struct {
			one, many    string
			millis, upTo float64
		}{
			{"a minute", "minutes", minuteMillis, 45}, {"an hour", "hours", hourMillis, 22}, {"a day", "days", dayMillis, 26},
			{"a month", "months", monthDays * dayMillis, 11}, {"a year", "years", 12 * monthDays * dayMillis, math.Inf(1)},
		} {
			if count := math.Round(math.Abs(millis) / unit.millis); count < unit.upTo {
				if words = unit.one; count > 1 {
					words = fmt.Sprintf("%.0f %s", count, unit.many)
				}
				break
			}
		}
	}
	if millis > 0 {
		return "in " + words
	}
	return words + " ago"
}

// A duration keeps calendar units apart, since their length depends on the date. Wherever a
// number is wanted it is its milliseconds. It is not Dataview's, whose month is 30 days
// and to which a week and seven days are not equal.
type duration struct {
	months, days, millis float64
	ends                 *[2]time.Time // of a difference of dates
}

func between(from, to date) duration {
	return duration{millis: float64(to.UnixMilli() - from.UnixMilli()), ends: &[2]time.Time{from.Time, to.Time}}
}

func (d duration) milliseconds() float64 { return (d.months*monthDays+d.days)*dayMillis + d.millis }

func (d duration) plus(o duration) duration {
	return duration{months: d.months + o.months, days: d.days + o.days, millis: d.millis + o.millis}.checked()
}

func (d duration) times(n float64) duration {
	return duration{months: d.months * n, days: d.days * n, millis: d.millis * n}.checked()
}

func (d duration) checked() duration {
	if finite(d.milliseconds()) == nil {
		panic(mismatch("the duration is out of range"))
	}
	return d
}

// field gives the whole duration in one unit. Between two dates it follows the calendar, so that
// an age turns over on the birthday and a change of the clocks does not shorten a day.
func (d duration) field(name string) Value {
	days := d.milliseconds() / dayMillis
	months := d.months + (d.days+d.millis/dayMillis)/monthDays
	if d.ends != nil {
		from, to := query.WallClock(d.ends[0]), query.WallClock(d.ends[1])
		days, months = float64(to.UnixMilli()-from.UnixMilli())/dayMillis, monthsBetween(from, to)
	}
	value, known := map[string]float64{
		"years": months / 12, "months": months, "weeks": days / 7, "days": days,
		"hours": d.milliseconds() / hourMillis, "minutes": d.milliseconds() / minuteMillis,
		"seconds": d.milliseconds() / secondMillis, "milliseconds": d.milliseconds(),
	}[name]
	if !known {
		return nil
	}
	return value
}

func monthsBetween(from, to time.Time) float64 {
	if to.Before(from) {
		return -monthsBetween(to, from)
	}
	whole := query.WholeMonths(from, to)
	start, end := query.AddMonths(from, whole), query.AddMonths(from, whole+1)
	return float64(whole) + float64(to.Sub(start))/float64(end.Sub(start))
}

// parseDuration reads "1M", "-2 hours" or "1d 12h".
func parseDuration(s string) (duration, bool) {
	var total duration
	rest := strings.TrimSpace(s)
	take := func(in func(rune) bool) string {
		after := strings.TrimLeftFunc(rest, in)
		taken := rest[:len(rest)-len(after)]
		rest = strings.TrimSpace(after)
		return taken
	}
	for rest != "" {
		count, err := strconv.ParseFloat(take(func(r rune) bool { return isDigit(r) || strings.ContainsRune("+-.", r) }), 64)
		unit, known := durationUnit(take(unicode.IsLetter))
		if err != nil || !known || math.Abs(count) > 1e15 {
			return duration{}, false
		}
		total = total.plus(unit.times(count))
	}
	return total, strings.TrimSpace(s) != ""
}

func durationUnit(name string) (duration, bool) {
	if len(name) > 2 {
		name = strings.TrimSuffix(strings.ToLower(name), "s")
	}
	switch name {
	case "y", "year":
		return duration{months: 12}, true
	case "M", "month":
		return duration{months: 1}, true
	case "w", "week":
		return duration{days: 7}, true
	case "d", "day":
		return duration{days: 1}, true
	case "h", "hour":
		return duration{millis: hourMillis}, true
	case "m", "minute":
		return duration{millis: minuteMillis}, true
	case "s", "second":
		return duration{millis: secondMillis}, true
	case "ms", "millisecond":
		return duration{millis: 1}, true
	}
	return duration{}, false
}

func notDuration(s string) error {
	return fmt.Errorf(`%s is not a duration; write one like "1M" or "2 hours", in y, M, w, d, h, m or s`, query.Quote(s))
}

func notDate(s string) error {
	return fmt.Errorf("%s is not a date; write YYYY-MM-DD or YYYY-MM-DD HH:mm:ss", query.Quote(s))
}
