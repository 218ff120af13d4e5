package tasks

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// dayRange holds its first and its last day.
type dayRange struct{ first, last task.Day }

var (
	// Only in lower case: "Next Week" is the day a week from now.
	relativeRange = text.LazyRegexp(`(last|this|next) (week|month|quarter|year)`)
	numberedRange = text.LazyRegexp(`^(\d{4})(?:-(Q[1-4]|W\d\d|\d\d))?$`)
	// joinedRange is what makes two dates one to the plugin's date library, of which the plugin then takes the start.
	joinedRange = text.LazyRegexp(`^\s*(?:to|-)\s*$`)
	// unreadable is a template that was never run, or a fraction, which skipping would turn into another day.
	unreadable = text.LazyRegexp(`(?i)<%|\bhalf\b|(?:^|\s)\d+\.\d+\s*[dwmqy]`)
)

var monthsIn = map[string]int{"month": 1, "quarter": 3, "year": 12}

// readDays reads the date or the range of a filter.
func (p *parser) readDays(text string) (dayRange, bool) {
	today := p.today.Time()
	if unreadable().MatchString(text) {
		return dayRange{}, false
	}
	if m := relativeRange().FindStringSubmatchIndex(text); m != nil {
		p.warnSkipped(text[:m[0]] + " " + text[m[1]:])
		shift, unit := directions[text[m[2]:m[3]]], text[m[4]:m[5]]
		if unit == "week" {
			return weekOf(today.AddDate(0, 0, 7*shift)), true
		}
		months := monthsIn[unit]
		return monthsFrom(today.Year(), (int(today.Month())-1)/months*months+1+shift*months, months), true
	}
	if m := numberedRange().FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		return numbered(number(m[1]), m[2])
	}
	first, before, rest, ok := findDay(strings.ToLower(text), today)
	if !ok {
		return dayRange{}, false
	}
	last, between, after, ok := findDay(rest, today)
	switch {
	case !ok:
		last, between = first, rest
	case joinedRange().MatchString(between):
		p.warn("the plugin takes only the first date; for a range put nothing but a space between the two")
		last, between = first, ""
	}
	p.warnSkipped(before + " " + between + " " + after)
	a, b := task.DayOf(first), task.DayOf(last)
	return dayRange{min(a, b), max(a, b)}, true
}

func (p *parser) warnSkipped(text string) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !strings.Contains(" the on in of and md ", " "+strings.ToLower(word)+" ") {
			p.warn("the plugin skips %s, which is no part of a date", query.Quote(strings.Join(strings.Fields(text), " ")))
			return
		}
	}
}

// numbered reads a year, or its quarter, ISO week or month.
func numbered(year int, part string) (dayRange, bool) {
	switch n := number(strings.TrimLeft(part, "QW")); {
	case part == "":
		return monthsFrom(year, 1, 12), true
	case part[0] == 'Q':
		return monthsFrom(year, 3*n-2, 3), true
	case part[0] == 'W':
		day := date(year, 1, 4+7*(n-1))
		_, week := day.ISOWeek()
		return weekOf(day), week == n
	default:
		return monthsFrom(year, n, 1), n >= 1 && n <= 12
	}
}

// weekOf returns Monday to Sunday, whatever the locale.
func weekOf(day time.Time) dayRange {
	monday := task.DayOf(day.AddDate(0, 0, -(int(day.Weekday())+6)%7))
	return dayRange{monday, monday + 6}
}

func monthsFrom(year, month, count int) dayRange {
	return dayRange{task.DayOf(date(year, month, 1)), task.DayOf(date(year, month+count, 0))}
}

func date(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
