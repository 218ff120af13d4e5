package task

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxInterval  = 1000
	maxRuleWords = 100
	// maxSearchDays reaches the next fifth Monday of a February.
	maxSearchDays = 41 * 366
)

// recurrence is a rule of the Tasks plugin, such as "every 2 weeks on Monday".
type recurrence struct {
	unit     string // day, week, month or year
	interval int
	months   []time.Month
	weekdays []time.Weekday
	days     []monthDay
	whenDone bool
}

// monthDay is the nth day of a month, or its nth such weekday. Negative n counts from the end.
type monthDay struct {
	n         int
	weekday   time.Weekday
	byWeekday bool
}

func parseRecurrence(text string) (recurrence, bool) {
	r := recurrence{interval: 1}
	text, r.whenDone = strings.CutSuffix(strings.ToLower(text), " when done")
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(words) < 2 || len(words) > maxRuleWords || words[0] != "every" {
		return r, false
	}
	words = words[1:]
	if n, err := strconv.Atoi(words[0]); err == nil && len(words) > 1 {
		r.interval, words = n, words[1:]
	} else if words[0] == "other" && len(words) > 1 {
		r.interval, words = 2, words[1:]
	}
	if unit := strings.TrimSuffix(words[0], "s"); slices.Contains([]string{"day", "week", "month", "year"}, unit) {
		r.unit, words = unit, words[1:]
	}
	for i, word := range words {
		if !r.addWord(word, words[:i]) {
			return r, false
		}
	}
	switch {
	case r.unit != "":
	case len(r.months) > 0:
		r.unit = "year"
	case len(r.weekdays) > 0:
		r.unit = "week"
	}
	fits := len(r.days) == 0 || len(r.weekdays) == 0 && (r.unit == "month" || len(r.months) > 0)
	return r, fits && r.unit != "" && r.interval >= 1 && r.interval <= maxInterval
}

// addWord takes one word of what follows the unit.
func (r *recurrence) addWord(word string, before []string) bool {
	afterOrdinal := len(before) > 0 && ordinalWord(before[len(before)-1]) != 0
	if n := ordinalWord(word); n == -1 && afterOrdinal { // "2nd last"
		r.days[len(r.days)-1].n *= -1
		return true
	} else if n != 0 {
		r.days = append(r.days, monthDay{n: n})
		return true
	}
	names := func(name string) bool {
		name = strings.ToLower(name)
		return len(word) >= 2 && strings.HasPrefix(name, word) || word == name+"s"
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if !names(weekday.String()) {
			continue
		}
		if afterOrdinal {
			last := &r.days[len(r.days)-1]
			last.weekday, last.byWeekday = weekday, true
		} else {
			r.weekdays = append(r.weekdays, weekday)
		}
		return true
	}
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && names(month.String()) {
			r.months = append(r.months, month)
			return true
		}
	}
	if (word == "weekday" || word == "weekdays") && r.interval == 1 {
		r.weekdays = append(r.weekdays, workdays...)
		return true
	}
	return word == "on" || word == "the" || word == "and" || word == "in" || word == "day" && afterOrdinal
}

// ordinalWord reads "3rd" or "third" as 3 and "last" as -1. Anything else is 0.
func ordinalWord(word string) int {
	if word == "last" {
		return -1
	}
	digits := len(word) - len(strings.TrimLeft(word, "0123456789"))
	if n, _ := strconv.Atoi(word[:digits]); n >= 1 && n <= 31 && slices.Contains([]string{"st", "nd", "rd", "th"}, word[digits:]) {
		return n
	}
	return slices.Index([]string{"first", "second", "third", "fourth", "fifth"}, word) + 1
}

// after returns the rule's first day after from.
func (r recurrence) after(from time.Time) (time.Time, bool) {
	if len(r.months)+len(r.weekdays)+len(r.days) == 0 {
		switch r.unit {
		case "day":
			return from.AddDate(0, 0, r.interval), true
		case "week":
			return from.AddDate(0, 0, 7*r.interval), true
		case "month":
			return addMonths(from, r.interval), true
		}
		return addMonths(from, 12*r.interval), true
	}
	if len(r.weekdays)+len(r.days) == 0 && r.unit != "day" {
		r.days = []monthDay{{n: from.Day()}}
	}
	for n := 1; n <= maxSearchDays; n++ {
		if day := from.AddDate(0, 0, n); r.periods(from, n)%r.interval == 0 && r.allows(day) {
			return day, true
		}
	}
	return time.Time{}, false
}

// periods counts the days, weeks from Monday, months or years that begin within n days after from.
func (r recurrence) periods(from time.Time, n int) int {
	day := from.AddDate(0, 0, n)
	years := day.Year() - from.Year()
	switch r.unit {
	case "day":
		return n
	case "week":
		return (n + (int(from.Weekday())+6)%7) / 7
	case "month":
		return 12*years + int(day.Month()-from.Month())
	}
	return years
}

func (r recurrence) allows(day time.Time) bool {
	forward, backward := day.Day(), daysInMonth(day)-day.Day()+1
	isDay := func(d monthDay) bool {
		if d.byWeekday {
			return d.weekday == day.Weekday() && (d.n == (forward+6)/7 || -d.n == (backward+6)/7)
		}
		return d.n == forward || -d.n == backward
	}
	return (r.months == nil || slices.Contains(r.months, day.Month())) &&
		(r.weekdays == nil || slices.Contains(r.weekdays, day.Weekday())) &&
		(r.days == nil || slices.ContainsFunc(r.days, isDay))
}

// addMonths stops at the end of a short month instead of running into the next.
func addMonths(from time.Time, n int) time.Time {
	first := from.AddDate(0, 0, 1-from.Day()).AddDate(0, n, 0)
	return first.AddDate(0, 0, min(from.Day(), daysInMonth(first))-1)
}

func daysInMonth(t time.Time) int {
	return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
}
