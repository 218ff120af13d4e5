package tasks

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// The plugin reads a day with the library chrono-node. These are its English forms that name a day.

const (
	monthName = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	weekdayName = `(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?\b`
	dayOfMonth  = `(\d{1,2})(?:st|nd|rd|th)?\b`
	maybeYear   = `(?:[-/,\s]+(\d{4})\b)?`
	// A weekday beside a full date adds nothing to it.
	weekdayBefore, weekdayAfter = `(?:` + weekdayName + `[,\s]+)?`, `(?:[-,\s]+` + weekdayName + `)?`

	amount = `(\d{1,5}|(?:an? )?(?:few|couple(?: of)?)|several|an?|the|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)` +
		`\s*(days?|d|weeks?|w|months?|mos?|quarters?|qtrs?|years?|yrs?|y)\b`
)

var (
	amounts  = text.LazyRegexp(amount)
	duration = `((?:` + strings.ReplaceAll(strings.ReplaceAll(amount, `(\d`, `(?:\d`), `(days`, `(?:days`) + `,?\s*)+)`

	directions = map[string]int{
		"last": -1, "past": -1, "ago": -1, "before": -1, "earlier": -1, "-": -1, "yesterday": -1, "last night": -1,
		"next": 1, "after": 1, "later": 1, "from": 1, "from now": 1, "out": 1, "in": 1, "within": 1, "+": 1, "tomorrow": 1, "tmr": 1,
	}
	numberWords = strings.Fields("one two three four five six seven eight nine ten eleven twelve")
)

// dayForm is one way to name a day. read gets the pattern's groups, and reports whether there is such a day.
type dayForm struct {
	pattern func() *regexp.Regexp
	read    func(groups []string, today time.Time) (time.Time, bool)
}

func form(pattern string, read func(groups []string, today time.Time) (time.Time, bool)) dayForm {
	return dayForm{text.LazyRegexp(pattern), read}
}

var dayForms = []dayForm{
	form(`\b`+weekdayBefore+`(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:t[\d:.]+z?|\b)`+weekdayAfter, func(g []string, today time.Time) (time.Time, bool) {
		return calendarDay(g[0], number(g[1]), number(g[2]), today)
	}),
	form(`\b`+weekdayBefore+`(\d\d?)(?:/(\d\d?)\b|[-/.](\d\d?)[-/.](\d{4})\b)(?:/(\d{4})\b)?`, func(g []string, today time.Time) (time.Time, bool) {
		month, day := number(g[0]), number(g[1]+g[2])
		if month > 12 {
			month, day = day, month
		}
		return calendarDay(g[3]+g[4], month, day, today)
	}),
	form(`\b`+weekdayBefore+dayOfMonth+`(?:[-/]|\s*(?:of\s+)?)`+monthName+maybeYear, func(g []string, today time.Time) (time.Time, bool) {
		return calendarDay(g[2], monthNamed(g[1]), number(g[0]), today)
	}),
	form(`\b`+weekdayBefore+monthName+`(?:[-/,\s]+`+dayOfMonth+`)?`+maybeYear, func(g []string, today time.Time) (time.Time, bool) {
		return calendarDay(g[2], monthNamed(g[0]), max(number(g[1]), 1), today)
	}),
	form(`\b(now|today|tonight|tomorrow|tmr|yesterday|last night)\b`, func(g []string, today time.Time) (time.Time, bool) {
		return today.AddDate(0, 0, directions[g[0]]), true
	}),
	form(`(\b(?:in|within|next|last|past|after)\s+|(?:^|\s)[-+])`+duration, func(g []string, today time.Time) (time.Time, bool) {
		return shifted(today, g[1], directions[strings.TrimSpace(g[0])])
	}),
	form(`\b`+duration+`(ago|before|earlier|later|after|from now|out)\b`, func(g []string, today time.Time) (time.Time, bool) {
		return shifted(today, g[0], directions[g[1]])
	}),
	form(`\b(this|next|last|past)\s+(week|month|quarter|year)\b`, func(g []string, today time.Time) (time.Time, bool) {
		if start, ok := map[string]time.Time{
			"this week":  today.AddDate(0, 0, -int(today.Weekday())),
			"this month": today.AddDate(0, 0, 1-today.Day()),
			"this year":  today.AddDate(0, 0, 1-today.YearDay()),
		}[g[0]+" "+g[1]]; ok {
			return start, true
		}
		return shifted(today, "1 "+g[1], directions[g[0]])
	}),
	form(`\b(?:(this|next|last|past)\s+)?(`+weekdayName+`)`, func(g []string, today time.Time) (time.Time, bool) {
		ahead := strings.Index("sun mon tue wed thu fri sat", g[1][:3])/4 - int(today.Weekday())
		if g[0] == "" { // the nearest
			ahead = (ahead+10)%7 - 3
		}
		return today.AddDate(0, 0, ahead+7*directions[g[0]]), true
	}),
}

// countedFrom is a duration that counts from the day named after it.
var countedFrom = text.LazyRegexp(`^\s*` + duration + `(before|after|from)\s+`)

// findDay finds the first day that text names, in its longest form, and returns the text around it.
func findDay(text string, today time.Time) (day time.Time, before, after string, ok bool) {
	if m := countedFrom().FindStringSubmatch(text); m != nil {
		if from, skipped, rest, found := findPlainDay(text[len(m[0]):], today); found && skipped == "" {
			day, ok = shifted(from, m[1], directions[m[2]])
			return day, "", rest, ok
		}
	}
	return findPlainDay(text, today)
}

func findPlainDay(text string, today time.Time) (day time.Time, before, after string, ok bool) {
	var best []int
	for _, f := range dayForms {
		at := f.pattern().FindStringIndex(text)
		if at != nil && (best == nil || at[0] < best[0] || at[0] == best[0] && at[1] > best[1]) {
			best = at
			day, ok = f.read(f.pattern().FindStringSubmatch(text)[1:], today)
		}
	}
	if !ok {
		return time.Time{}, "", "", false
	}
	return day, text[:best[0]], text[best[1]:], true
}

func monthNamed(name string) int {
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
}

// calendarDay returns a day of the calendar. With no year it is the one nearest to today.
func calendarDay(year string, month, day int, today time.Time) (time.Time, bool) {
	found := date(number(year), month, day)
	if year == "" {
		years := []time.Time{date(today.Year(), month, day), date(today.Year()+1, month, day), date(today.Year()-1, month, day)}
		found = slices.MinFunc(years, func(a, b time.Time) int { return int((a.Sub(today).Abs() - b.Sub(today).Abs()).Hours()) })
	}
	return found, int(found.Month()) == month && found.Day() == day
}

// shifted moves a day by a duration such as "1 week 2 days".
func shifted(day time.Time, duration string, direction int) (time.Time, bool) {
	for _, m := range amounts().FindAllStringSubmatch(duration, -1) {
		n := direction * countNamed(m[1])
		switch unit := m[2][0]; unit {
		case 'd':
			day = day.AddDate(0, 0, n)
		case 'w':
			day = day.AddDate(0, 0, 7*n)
		default:
			day = query.AddMonths(day, n*map[byte]int{'m': 1, 'q': 3, 'y': 12}[unit])
		}
	}
	return day, day.Year() >= 0 && day.Year() <= 9999
}

func countNamed(word string) int {
	switch {
	case word[0] <= '9':
		return number(word)
	case strings.Contains(word, "couple"):
		return 2
	case strings.Contains(word, "few"):
		return 3
	case word == "several":
		return 7
	}
	return max(slices.Index(numberWords, word)+1, 1)
}
