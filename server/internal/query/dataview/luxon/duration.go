// Package luxon does with dates and durations what the Luxon library does, in
// English. Dataview's answers follow from its rules, odd ones included: a month
// is 30 days but also 4 weeks, and a duration remembers its units.
package luxon

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// Unit is a unit of a Duration.
type Unit int

// The units, from the largest.
const (
	Years Unit = iota
	Months
	Weeks
	Days
	Hours
	Minutes
	Seconds
	Milliseconds
)

var (
	allUnits  = []Unit{Years, Months, Weeks, Days, Hours, Minutes, Seconds, Milliseconds}
	unitNames = []string{"year", "month", "week", "day", "hour", "minute", "second", "millisecond"}
)

const dayMillis = 24 * 60 * 60 * 1000

var unitMillis = Duration{365 * dayMillis, 30 * dayMillis, 7 * dayMillis, dayMillis, 3600_000, 60_000, 1000, 1}

// UnitNamed reads a unit's full name, in the singular or the plural.
func UnitNamed(name string) (Unit, bool) {
	unit := slices.Index(unitNames, strings.TrimSuffix(name, "s"))
	return Unit(unit), unit >= 0
}

// ratio is how many of a smaller unit make a larger one.
func ratio(larger, smaller Unit) float64 {
	switch [2]Unit{larger, smaller} {
	case [2]Unit{Years, Months}:
		return 12
	case [2]Unit{Years, Weeks}:
		return 52
	case [2]Unit{Months, Weeks}:
		return 4
	}
	return unitMillis[larger] / unitMillis[smaller]
}

// Duration is an amount of each Unit.
type Duration [Milliseconds + 1]float64

// Millis is the length of d.
func (d Duration) Millis() (millis float64) {
	for unit, amount := range d {
		millis += amount * unitMillis[unit]
	}
	return millis
}

// In is the length of d in one unit.
func (d Duration) In(unit Unit) float64 { return d.shift([]Unit{unit})[unit] }

// Plus adds unit by unit.
func (d Duration) Plus(other Duration) Duration {
	for unit := range d {
		d[unit] += other[unit]
	}
	return d
}

// Map changes the amount of every unit.
func (d Duration) Map(change func(float64) float64) Duration {
	for unit := range d {
		d[unit] = change(d[unit])
	}
	return d
}

// Negated is d with the other sign.
func (d Duration) Negated() Duration { return d.Map(func(amount float64) float64 { return -amount }) }

// Normalized carries fractions down and overflow up: 90 minutes become 1 hour and 30, and 28 days a month.
func (d Duration) Normalized() Duration { return d.shift(allUnits).carry(allUnits) }

// shift expresses d in some of the units, given from the largest. Only the last may have a fraction.
func (d Duration) shift(units []Unit) (shifted Duration) {
	var left Duration // what no unit has taken yet
	for _, unit := range allUnits {
		if left[unit] = d[unit]; !slices.Contains(units, unit) {
			continue
		}
		own := 0.0
		for larger := range unit {
			own, left[larger] = own+left[larger]*ratio(larger, unit), 0
		}
		own += d[unit]
		shifted[unit] = math.Trunc(own)
		left[unit] = (own*1000 - shifted[unit]*1000) / 1000 // so that 1.1 leaves 0.1 exactly
	}
	last := units[len(units)-1]
	for unit := last; unit <= Milliseconds; unit++ {
		shifted[last] += left[unit] / ratio(last, unit)
	}
	return shifted.carry(units)
}

// carry moves whole larger units out of smaller ones, and leaves all with one sign.
func (d Duration) carry(units []Unit) Duration {
	sign := 1.0
	if d.Millis() < 0 {
		sign = -1
	}
	for i := len(units) - 1; i > 0; i-- {
		larger, smaller := units[i-1], units[i]
		whole := math.Floor(d[smaller]*sign/ratio(larger, smaller)) * sign
		d[larger] += whole
		d[smaller] -= whole * ratio(larger, smaller)
	}
	return d
}

// Human words a duration, as in "1 week, 2 days".
func (d Duration) Human() string {
	var parts []string
	for unit, amount := range d.Normalized() {
		if amount == 0 {
			continue
		}
		part := strconv.FormatFloat(math.Round(amount*1000)/1000, 'f', -1, 64) + " " + unitNames[unit]
		if math.Abs(amount) != 1 {
			part += "s"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// Format writes d in the units that layout names: y, M, w, d, h, m, s and S.
func (d Duration) Format(layout string) string {
	const letters = "yMwdhmsS"
	var units []Unit
	for token := range tokens(layout) {
		if unit := Unit(strings.IndexByte(letters, token.text[0])); !token.quoted && unit >= 0 && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	if slices.Sort(units); len(units) > 0 {
		d = d.shift(units)
	}
	var out strings.Builder
	for token := range tokens(layout) {
		if unit := strings.IndexByte(letters, token.text[0]); !token.quoted && unit >= 0 {
			token.text = padded(int64(math.Floor(d[unit])), len(token.text))
		}
		out.WriteString(token.text)
	}
	return out.String()
}

// maxMillis is how far from 1970 a JavaScript date reaches.
const maxMillis = 8.64e15

// FromMillis is the time so long after 1970. It reports false if that is out of range.
func FromMillis(millis float64, zone *time.Location) (time.Time, bool) {
	return time.UnixMilli(int64(millis)).In(zone), math.Abs(millis) <= maxMillis
}

// Add moves t by whole months and days on the calendar, and by the rest on the
// clock. It reports false if the result is out of range.
func Add(t time.Time, d Duration) (time.Time, bool) {
	if reach := d.Map(math.Abs).Millis(); reach > maxMillis || math.IsNaN(reach) {
		return t, false
	}
	var whole [Days + 1]int
	for unit := range whole {
		whole[unit] = int(d[unit])
		d[unit] -= float64(whole[unit])
	}
	if whole != [Days + 1]int{} {
		t = query.AddMonths(t, 12*whole[Years]+whole[Months]).AddDate(0, 0, 7*whole[Weeks]+whole[Days])
	}
	return FromMillis(float64(t.UnixMilli())+d.Millis(), t.Location())
}

// Between is the duration from one time to another, in calendar units.
func Between(from, to time.Time) Duration {
	if to.Before(from) {
		return calendarSpan(to, from).Negated().Normalized()
	}
	return calendarSpan(from, to).Normalized()
}

func calendarSpan(from, to time.Time) Duration {
	to = to.In(from.Location())
	months := query.WholeMonths(from, to)
	from = query.AddMonths(from, months)
	days := int((query.WallClock(to).UnixMilli() - query.WallClock(from).UnixMilli()) / dayMillis)
	rest := to.UnixMilli() - from.AddDate(0, 0, days).UnixMilli()
	return Duration{Years: float64(months / 12), Months: float64(months % 12), Days: float64(days), Milliseconds: float64(rest)}
}
