// Package template fills in templates. It is pure, and runs no JavaScript.
//
// Variables are the {{date}} kind, of Obsidian's Templates and Daily notes and of
// the Periodic Notes and Calendar plugins. Templater's <% commands %> are
// JavaScript. A small evaluator knows the expressions among them that only
// compute: dates, and the new note's own name, folder and properties. Whatever
// is not understood stays exactly as it was typed.
package template

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/periodic"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Variables are what {{title}}, {{date}} and their kin stand for.
type Variables struct {
	Title string
	// Date is the note's date, at the present time of day.
	Date   time.Time
	Locale *moment.Locale
	// DateFormat and TimeFormat are for a variable that gives none. DayFormat is for yesterday and tomorrow.
	DateFormat, TimeFormat, DayFormat string
	// Period and Maker say which variables there are.
	Period moment.Unit
	Maker  periodic.Maker
	// MaxBytes, if set, has Expand stop as soon as its text is longer than this.
	MaxBytes int
}

// ForSeries returns the variables of a note that a plugin would make, where
// the title and every date without a format are written like the note's name.
func ForSeries(series periodic.Series, day time.Time) Variables {
	v := Variables{
		Date: series.NamedFor(day), Locale: series.Locale, Period: series.Period, Maker: series.Maker,
		DateFormat: series.Format, DayFormat: series.Format, TimeFormat: "HH:mm",
	}
	v.Title = v.Locale.Format(v.Date, series.Format)
	if series.Maker != periodic.Beta && series.Period != moment.Day {
		v.TimeFormat = series.Format
	}
	return v
}

// Expand replaces the variables in a template. Any other syntax stays as it is.
func (v Variables) Expand(template string) string {
	const mostRemembered = 256
	var out strings.Builder
	values := map[string]string{}
	for v.MaxBytes == 0 || out.Len() <= v.MaxBytes {
		before, after, closed := strings.Cut(template, "}}")
		if !closed {
			return out.String() + template
		}
		open := strings.LastIndex(before, "{{")
		written := before[max(open, 0):]
		value, known := values[written]
		if !known {
			if value, known = v.value(written); !known {
				value = written + "}}"
			}
			if len(values) < mostRemembered {
				values[written] = value
			}
		}
		out.WriteString(before[:max(open, 0)])
		out.WriteString(value)
		template = after
	}
	return out.String()
}

var variable = text.LazyRegexp(`^\{\{ *([a-zA-Z]+) *(?:([+-]\d{1,6})([yqmwdhsYQMWDHS]))? *(:.*)?$`)

func (v Variables) value(written string) (string, bool) {
	parts := variable().FindStringSubmatch(written)
	if parts == nil {
		return "", false
	}
	name, shifted := strings.ToLower(parts[1]), parts[2] != ""
	format, bare := strings.Trim(strings.TrimPrefix(parts[4], ":"), " "), parts[4] == "" && !shifted
	weekday, isWeekday := moment.WeekdayNamed(name)
	date, daily := v.Date, v.Period == moment.Day

	switch {
	case name == "title" && bare:
		return v.Title, true
	case name == "time" && !shifted:
		format = cmp.Or(format, v.TimeFormat)
	case name == "date" || name == "time":
	case name == "yesterday" && bare && daily:
		date, format = date.AddDate(0, 0, -1), v.DayFormat
	case name == "tomorrow" && bare && daily:
		date, format = date.AddDate(0, 0, 1), v.DayFormat
	case isWeekday && format != "" && !shifted && v.Period == moment.Week:
		date = v.Locale.DayOfWeek(date, weekday)
	case v.Maker == periodic.Beta && name == string(v.Period) && !daily && v.Period != moment.Week:
		date = v.Locale.FirstDay(date, v.Period)
	default:
		return "", false
	}
	if unit, shifts := moment.UnitNamed(parts[3]); shifts {
		n, _ := strconv.Atoi(parts[2])
		date = moment.Add(date, n, unit)
	}
	return v.Locale.Format(date, cmp.Or(format, v.DateFormat)), true
}
