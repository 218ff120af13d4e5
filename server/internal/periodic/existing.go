package periodic

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Existing is a series among the notes that exist.
type Existing struct {
	// Series has the locale that those notes are named in, if the settings did not say.
	Series

	given    Series
	rivals   []Series
	byPath   map[string]string   // folded
	byName   map[string][]string // folded
	byDigits map[string][]string
}

// Among looks the series up in the vault's paths.
func (s Series) Among(paths []string) *Existing {
	existing := &Existing{
		Series: s, given: s, rivals: s.inEveryLocale(),
		byPath: map[string]string{}, byName: map[string][]string{}, byDigits: map[string][]string{},
	}
	var dated []string
	folder, depth := text.Fold(s.Folder), strings.Count(s.spell(time.Time{}), "/")
	for _, file := range paths {
		folded := text.Fold(file)
		if !strings.HasSuffix(folded, ".md") || !text.InFolder(folded, folder) {
			continue
		}
		existing.byPath[folded] = file
		existing.byName[path.Base(folded)] = append(existing.byName[path.Base(folded)], file)
		if number := digits(folded[len(folder):]); number != "" && strings.Count(file, "/") == depth {
			existing.byDigits[number], dated = append(existing.byDigits[number], file), append(dated, file)
		}
	}
	existing.learn(dated)
	return existing
}

// inEveryLocale returns the series in each locale, English first. A week start that a setting gave stays.
func (s Series) inEveryLocale() (rivals []Series) {
	for _, locale := range slices.Concat(moment.Locales(), []*moment.Locale{moment.English.WithWeekStart(time.Monday)}) {
		rival := s
		if rival.Locale = locale; s.KnowsWeekStart {
			rival.Locale = locale.WithWeekStart(s.Locale.WeekStart())
		}
		rivals = append(rivals, rival)
	}
	return rivals
}

// learn takes the locale that accounts for most of a sample of the notes.
func (s *Existing) learn(dated []string) {
	const sampleSize = 64
	var sample []string
	for i := len(dated) - 1; i >= 0; i -= len(dated)/sampleSize + 1 {
		sample = append(sample, dated[i])
	}
	now := time.Now()
	score := func(series Series) (read int) {
		for _, file := range sample {
			if _, ok := series.DayOf(file, now); ok {
				read++
			}
		}
		return read
	}
	otherDigits := slices.ContainsFunc(sample, func(file string) bool { return strings.ContainsAny(file, "٢۲") })
	if s.KnowsLanguage || !s.DependsOnLocale() && !otherDigits {
		return
	}
	best := score(s.Series)
	for _, rival := range s.rivals {
		if best == len(sample) {
			break
		}
		if read := score(rival); read > best {
			best, s.Series = read, rival
		}
	}
}

// Match is what exists for one period.
type Match struct {
	// Path is the note, or where to make it.
	Path   string
	Exists bool
	// Alike are other notes that may be meant for that period, but too unsurely to be written to.
	Alike []string
}

// Find returns the note of the period that holds day.
func (s *Existing) Find(day time.Time) Match {
	wanted := s.Path(day)
	spellings := []string{s.given.Path(day), wanted}
	for other, next := s.First(day), s.Next(day); other.Before(next); other = other.AddDate(0, 0, 1) {
		spellings = append(spellings, s.spell(other)) // a week's note may be named for any of its days
	}
	for _, spelling := range spellings {
		if file := s.byPath[text.Fold(spelling)]; file != "" {
			return Match{Path: file, Exists: true}
		}
	}
	sure, unsure := s.inOtherLanguages(day)
	if moved := s.movedElsewhere(day); s.followsMoves(moved, wanted) {
		sure = append(sure, moved...)
	} else {
		unsure = append(unsure, moved...)
	}
	if sure = distinct(sure); len(sure) == 1 {
		return Match{Path: sure[0], Exists: true}
	}
	return Match{Path: wanted, Alike: distinct(slices.Concat(sure, unsure, s.withSameDigits(day)))}
}

// inOtherLanguages is sure of a note only if no language reads its name as
// another period's: "listopad" is November in one and may be October in the next.
func (s *Existing) inOtherLanguages(day time.Time) (sure, unsure []string) {
	if !moment.HasWords(s.Format) || len(s.byPath) == 0 {
		return nil, nil
	}
	for _, rival := range s.rivals {
		file := s.byPath[text.Fold(rival.spell(s.NamedFor(day)))]
		readsOtherwise := func(reader Series) bool {
			read, ok := reader.DayOf(file, day)
			return ok && reader.Locale.WeekStart() == s.Locale.WeekStart() && s.Path(read) != s.Path(day)
		}
		switch {
		case file == "" || readsOtherwise(s.Series):
		case slices.ContainsFunc(s.rivals, readsOtherwise):
			unsure = append(unsure, file)
		default:
			sure = append(sure, file)
		}
	}
	return sure, unsure
}

// movedElsewhere returns the notes, at any depth, that have the right name, if a name alone tells the period.
func (s *Existing) movedElsewhere(day time.Time) []string {
	name := func(day time.Time) string { return text.Fold(path.Base(s.Path(day))) }
	if !s.tellsApart(day, name) {
		return nil
	}
	return s.byName[name(day)]
}

// followsMoves reports whether such notes are surely the series' own. The plugins
// take them so, but where the folder is the root they may be anything.
func (s *Existing) followsMoves(moved []string, wanted string) bool {
	sameDepth := len(moved) > 0 && strings.Count(moved[0], "/") == strings.Count(wanted, "/")
	return s.Folder != "" && (s.Maker != Core || sameDepth)
}

// withSameDigits finds a note in a language that we lack, or from before the format was changed.
func (s *Existing) withSameDigits(day time.Time) (alike []string) {
	number := func(day time.Time) string { return digits(strings.TrimPrefix(s.Path(day), s.prefix())) }
	if (moment.HasWords(s.Format) || s.Folder != "") && s.tellsApart(day, number) {
		alike = s.byDigits[number(day)]
	}
	if s.Period == moment.Day {
		alike = slices.Concat(alike, s.byName[day.Format(time.DateOnly)+".md"])
	}
	return alike
}

// tellsApart reports whether a key differs between day's period and those that a format may confuse with it.
func (s *Existing) tellsApart(day time.Time, key func(time.Time) string) bool {
	const calendarCycle = 28 // years
	others := []time.Time{s.Next(day), day.AddDate(calendarCycle, 0, 0)}
	if s.Period == moment.Day {
		others = append(others, day.AddDate(0, 1, 0), day.AddDate(0, -1, 0))
	}
	return !slices.ContainsFunc(others, func(other time.Time) bool { return key(other) == key(day) })
}

// Between returns the notes that exist for the periods from one day's to another's,
// in order, and those that are only alike for a period that has none.
func (s *Existing) Between(from, until time.Time) (notes, alike []string) {
	end := s.Locale.EndOf(until, moment.Day)
	for day := from; !day.After(end); day = s.Next(day) {
		match := s.Find(day)
		if alike = append(alike, match.Alike...); match.Exists {
			notes = append(notes, match.Path)
		}
	}
	return slices.Compact(notes), slices.Compact(alike)
}

func digits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

func distinct(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }
