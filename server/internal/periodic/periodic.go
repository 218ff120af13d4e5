// Package periodic says which file is the note of a day, week, month, quarter
// or year. It is pure: a Series comes from the vault's settings, and the paths
// from the caller's view.
//
// Series.Path is where the settings put a note. That can be wrong, since the
// app's language is stored outside the vault and people move old notes about.
// So before a note is made, Existing looks among the files for one under another
// spelling, and learns the language from the notes that are there.
package periodic

import (
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
)

// Periods lists the periods that have notes, shortest first.
var Periods = []moment.Unit{moment.Day, moment.Week, moment.Month, moment.Quarter, moment.Year}

// Maker is what makes a series' notes in the app. They differ in small ways.
type Maker uint8

const (
	// Core is Obsidian's own Daily notes.
	Core Maker = iota
	// Plugin is Calendar, or Periodic Notes up to 0.0.17.
	Plugin
	// Beta is Periodic Notes 1.0.
	Beta
)

// Series is the notes of one period.
type Series struct {
	Period                   moment.Unit
	Folder, Format, Template string
	Maker                    Maker
	// Configured is false if nothing in the vault keeps such notes, and all is default.
	Configured bool

	Locale *moment.Locale
	// KnowsLanguage and KnowsWeekStart are set where a setting gave that part of Locale.
	KnowsLanguage, KnowsWeekStart bool
}

// Adjective is "daily", "weekly" and so on.
func (s Series) Adjective() string { return strings.Replace(string(s.Period), "day", "dai", 1) + "ly" }

// DependsOnLocale reports whether a note's name changes with the language or the start of the week.
func (s Series) DependsOnLocale() bool {
	return moment.HasWords(s.Format) || s.unit() == moment.Week || moment.Uses(s.Format, "w", "ww", "gg", "gggg", "e")
}

// unit is the period, where a format that counts ISO weeks has those.
func (s Series) unit() moment.Unit {
	if s.Period == moment.Week && moment.Uses(s.Format, "W", "WW", "Wo") && !moment.Uses(s.Format, "w", "ww", "wo") {
		return moment.ISOWeek
	}
	return s.Period
}

// First returns the first day of the period that holds day.
func (s Series) First(day time.Time) time.Time { return s.Locale.FirstDay(day, s.unit()) }

// Next returns the first day of the period after day's.
func (s Series) Next(day time.Time) time.Time { return moment.Add(s.First(day), 1, s.unit()) }

// NamedFor returns the date that names day's note and fills its template.
func (s Series) NamedFor(day time.Time) time.Time {
	if s.Maker == Beta {
		return day
	}
	return s.First(day)
}

// Path returns where the settings put the note that holds day.
func (s Series) Path(day time.Time) string { return s.spell(s.NamedFor(day)) }

func (s Series) spell(day time.Time) string {
	return s.prefix() + strings.TrimLeft(s.Locale.Format(day, s.Format), "/") + ".md"
}

func (s Series) prefix() string { return strings.TrimLeft(s.Folder+"/", "/") }

// DayOf returns a day whose note is at path, at now's time of day.
func (s Series) DayOf(path string, now time.Time) (time.Time, bool) {
	name, inFolder := strings.CutPrefix(strings.TrimSuffix(path, ".md"), s.prefix())
	if !inFolder {
		return time.Time{}, false
	}
	read, _ := s.Locale.Parse(name, strings.TrimLeft(s.Format, "/"), now)
	clock := time.Duration(now.Hour()*3600+now.Minute()*60+now.Second()) * time.Second
	// A format such as YYYYMD cannot be read back, so the nearest days are tried too.
	for _, day := range []time.Time{
		moment.Date(read.Year(), read.Month(), read.Day(), clock, now.Location()), now, now.AddDate(0, 0, -1), now.AddDate(0, 0, 1),
	} {
		if s.Path(day) == path {
			return day, true
		}
	}
	return time.Time{}, false
}
