package moment

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Parse reads a date as loosely as Moment does: each token takes the next text
// that suits it, and whatever lies between is skipped. Missing parts are now's
// if they come before the first one given, and otherwise the period's start.
func (l *Locale) Parse(text, layout string, now time.Time) (time.Time, bool) {
	r := reading{Locale: l, rest: strings.ToLower(l.asciiDigits(text)), parts: map[string]int{}}
	for token, literal := range tokens(l.expandPresets(layout)) {
		if !literal {
			r.read(token)
		} else if _, after, found := strings.Cut(r.rest, strings.ToLower(token)); found {
			r.rest = after
		}
	}
	if len(r.parts) == 0 {
		return time.Time{}, false
	}
	return r.date(now)
}

// ParseISO reads a date given with no layout: one of ISO 8601's forms.
func ParseISO(text string, now time.Time) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.In(now.Location()), true
	}
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{
		"YYYY-MM-DD", "YYYY-MM-DDTHH:mm", "YYYY-MM-DDTHH:mm:ss", "YYYY-MM-DDTHH:mm:ss.SSS", "YYYY-MM-DDTHH",
		"YYYYMMDD", "GGGG-[W]WW", "GGGG-[W]WW-E", "YYYY-MM", "YYYY-DDDD", "YYYY",
	} {
		if t, ok := English.Parse(text, layout, now); ok && Format(t, layout) == text {
			return t, true
		}
	}
	return time.Time{}, false
}

// reading is a Parse under way. Each part is kept under its token's shortest form.
type reading struct {
	*Locale
	rest  string
	parts map[string]int
}

func (r *reading) read(token string) {
	switch part := token[:1]; token {
	case "MMM", "MMMM":
		r.name("M", 1, r.months[0], r.months[1], r.monthsAfterDay[0], r.monthsAfterDay[1])
	case "dd", "ddd", "dddd":
		r.name("d", 0, r.days[:]...)
	case "A", "a":
		noon := time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)
		r.name("A", 0, []string{r.meridiem(noon.Add(-time.Hour)), r.meridiem(noon.Add(time.Hour))})
	case "YYYY", "Y", "gggg", "GGGG":
		if r.number(part, 4) == 2 {
			r.widenYear(part)
		}
	case "YY", "gg", "GG":
		if r.number(part, 2) > 0 {
			r.widenYear(part)
		}
	case "DDD", "DDDD", "DDDo":
		r.number("DDD", 3)
	case "Q", "Qo":
		r.number(part, 1)
	case "X", "x":
		r.number(part, 13)
	case "SSS":
		r.number(part, 3)
	default:
		if strings.Contains("MDdeEwWHhkms", part) {
			r.number(part, 2)
		}
	}
	if counted, isOrdinal := strings.CutSuffix(token, "o"); isOrdinal {
		r.rest = strings.TrimPrefix(r.rest, r.ordinal(r.parts[counted], counted))
	}
}

func (r *reading) widenYear(part string) {
	const lastOfThisCentury = 68
	if r.parts[part] += 1900; r.parts[part] <= 1900+lastOfThisCentury {
		r.parts[part] += 100
	}
}

// number reads the next run of at most so many digits, and returns its length.
func (r *reading) number(part string, most int) (length int) {
	start := strings.IndexAny(r.rest, "0123456789")
	if start < 0 {
		return 0
	}
	digits := r.rest[start:min(start+most, len(r.rest))]
	length = len(digits) - len(strings.TrimLeft(digits, "0123456789"))
	r.parts[part], _ = strconv.Atoi(digits[:length])
	r.rest = r.rest[start+length:]
	return length
}

// name reads the first, and there the longest, of the names. Those of each list count from first.
func (r *reading) name(part string, first int, lists ...[]string) {
	start, end := len(r.rest), 0
	for _, names := range lists {
		for i, name := range names {
			name = strings.ToLower(name)
			if at := strings.Index(r.rest, name); at >= 0 && (at < start || at == start && at+len(name) > end) {
				start, end, r.parts[part] = at, at+len(name), first+i
			}
		}
	}
	r.rest = r.rest[end:]
}

func (r *reading) has(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { _, read := r.parts[part]; return read })
}

// or returns the first of the parts that was read.
func (r *reading) or(fallback int, parts ...string) int {
	for _, part := range parts {
		if r.has(part) {
			return r.parts[part]
		}
	}
	return fallback
}

func (r *reading) date(now time.Time) (time.Time, bool) {
	if r.has("X", "x") {
		return time.UnixMilli(int64(r.or(r.parts["X"]*1000, "x"))).In(now.Location()), true
	}
	day, ok := r.day(now)
	hour, minute, second := r.or(0, "H", "h", "k"), r.parts["m"], r.parts["s"]
	if r.has("A") && hour <= 12 {
		hour = hour%12 + 12*r.parts["A"]
	}
	if !ok || hour > 24 || minute > 59 || second > 59 || r.or(int(day.Weekday()), "d") != int(day.Weekday()) {
		return time.Time{}, false
	}
	clock := time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(r.parts["S"])*time.Millisecond
	return Date(day.Year(), day.Month(), day.Day(), clock, now.Location()), true
}

// day returns the day that was read, in UTC.
func (r *reading) day(now time.Time) (time.Time, bool) {
	on := func(year, month, day int) time.Time {
		return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	}
	year := r.or(now.Year(), "Y", "g", "G")
	switch {
	case r.has("DDD"):
		day := on(year, 1, r.parts["DDD"])
		return day, day.Year() == year
	case !r.has("D") && (r.has("w", "W") || !r.has("M") && r.has("g", "G", "d", "e", "E")):
		rule := r.weeks
		if r.has("W", "G", "E") && !r.has("w") {
			rule = isoWeeks
		}
		thisYear, thisWeek := rule.of(now)
		week, into := r.or(thisWeek, "w", "W"), r.parts["e"]
		if r.has("d", "E") {
			into = (r.or(0, "d", "E") + 7 - int(rule.first)) % 7
		}
		year = r.or(thisYear, "g", "G", "Y")
		day := on(year, 1, rule.start(year)+7*(week-1)+into)
		_, reached := rule.of(day)
		return day, reached == week
	}
	month, dayOfMonth := int(now.Month()), now.Day()
	if r.has("Y", "g", "G", "Q") {
		month = 3*r.or(1, "Q") - 2
	}
	if r.has("Y", "g", "G", "Q", "M") {
		dayOfMonth = 1
	}
	month, dayOfMonth = r.or(month, "M"), r.or(dayOfMonth, "D")
	day := on(year, month, dayOfMonth)
	return day, int(day.Month()) == month && day.Day() == dayOfMonth
}
