package luxon

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Date is time.Date, but reports false in place of turning 30 February into March.
func Date(year, month, day, hour, minute, second, milli int, zone *time.Location) (time.Time, bool) {
	inRange := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Month() == time.Month(month) && day <= 31 &&
		minute < 60 && second < 60 && (hour < 24 || hour == 24 && minute+second+milli == 0)
	t := time.Date(year, time.Month(month), day, hour, minute, second, milli*1e6, zone)
	if hour < 24 && t.Hour() == (hour+23)%24 { // the clocks skip this time; go forward with them
		t = t.Add(time.Hour)
	}
	return t, inRange
}

// digitsOf is how many digits each numeric token takes, at least and at most.
var digitsOf = map[string][2]int{
	"y": {1, 6}, "yy": {2, 4}, "yyyy": {4, 4}, "kk": {2, 4}, "kkkk": {4, 4}, "q": {1, 2}, "qq": {2, 2},
	"M": {1, 2}, "MM": {2, 2}, "L": {1, 2}, "LL": {2, 2}, "W": {1, 2}, "WW": {2, 2}, "E": {1, 1}, "c": {1, 1},
	"d": {1, 2}, "dd": {2, 2}, "o": {1, 3}, "ooo": {3, 3}, "H": {1, 2}, "HH": {2, 2}, "h": {1, 2}, "hh": {2, 2},
	"m": {1, 2}, "mm": {2, 2}, "s": {1, 2}, "ss": {2, 2}, "S": {1, 3}, "SSS": {3, 3},
}

// synonyms maps the letters of tokens that fill the same part of a date.
var synonyms = map[byte]byte{'L': 'M', 'c': 'E', 'h': 'H'}

// A dateReader takes text from the left, and files each part under its token's letter.
type dateReader struct {
	rest  string
	parts map[byte]int
	zone  *time.Location
}

// Parse reads text by a layout. Parts larger than any that it names are now's, and smaller ones are the first.
func Parse(text, layout string, now time.Time) (time.Time, bool) {
	r := dateReader{rest: text, parts: map[byte]int{}, zone: now.Location()}
	if !r.read(layout) || r.rest != "" {
		return time.Time{}, false
	}
	t, ok := r.date(now)
	return t.In(now.Location()), ok
}

func (r *dateReader) read(layout string) bool {
	for token := range tokens(layout) {
		if token.quoted && !r.take(token.text) || !token.quoted && !r.readToken(token.text) {
			return false
		}
	}
	return true
}

func (r *dateReader) take(text string) bool {
	if len(r.rest) < len(text) || !strings.EqualFold(r.rest[:len(text)], text) && r.rest[:len(text)] != text {
		return false
	}
	r.rest = r.rest[len(text):]
	return true
}

func (r *dateReader) readToken(token string) bool {
	part := cmp.Or(synonyms[token[0]], token[0])
	if digits, isNumber := digitsOf[token]; isNumber {
		n, ok := r.number(digits[0], digits[1])
		if (token == "yy" || token == "kk") && n < 100 {
			n += 2000 - 100*min(1, n/61) // 61 is 1961, and 60 is 2060
		}
		r.parts[part] = n
		return ok
	}
	switch token {
	case "MMM", "MMMM", "LLL", "LLLL":
		return r.name(part, 12, func(i int) string { return shortened(time.Month(i).String(), token) })
	case "EEE", "EEEE", "ccc", "cccc":
		return r.name(part, 7, func(i int) string { return shortened(time.Weekday(i%7).String(), token) })
	case "a":
		return r.name(part, 2, func(i int) string { return [...]string{1: "AM", 2: "PM"}[i] })
	case "Z", "ZZ", "ZZZ":
		var ok bool
		r.zone, r.rest, ok = CutOffset(r.rest)
		return ok
	}
	if layout, isPreset := presets[token]; isPreset {
		return r.read(layout)
	}
	return r.take(token)
}

func (r *dateReader) number(least, most int) (int, bool) {
	size := min(most, len(r.rest)-len(strings.TrimLeft(r.rest, "0123456789")))
	n, _ := strconv.Atoi(r.rest[:size])
	r.rest = r.rest[size:]
	return n, size >= least
}

func (r *dateReader) name(part byte, count int, nameOf func(int) string) bool {
	for i := 1; i <= count; i++ {
		if r.take(nameOf(i)) {
			r.parts[part] = i
			return true
		}
	}
	return false
}

// CutOffset reads +2, -05:30 or +0530 from the start of text.
func CutOffset(text string) (zone *time.Location, rest string, ok bool) {
	r, sign := dateReader{rest: text}, 1
	if r.take("-") {
		sign = -1
	} else if !r.take("+") {
		return nil, text, false
	}
	hours, ok := r.number(1, 2)
	r.take(":")
	minutes, _ := r.number(0, 2)
	return time.FixedZone("", sign*(hours*3600+minutes*60)), r.rest, ok
}

func (r *dateReader) has(parts string) bool {
	return strings.ContainsFunc(parts, func(part rune) bool { _, found := r.parts[byte(part)]; return found })
}

// fill gives each of a date's parts, named from the largest, its value.
func (r *dateReader) fill(parts string, now ...int) []int {
	values, given := make([]int, len(parts)), false
	for i := range parts {
		value, found := r.parts[parts[i]]
		switch given = given || found; {
		case found:
			values[i] = value
		case given:
			values[i] = 1
		default:
			values[i] = now[i]
		}
	}
	return values
}

func (r *dateReader) date(now time.Time) (time.Time, bool) {
	if r.has("q") {
		r.parts['M'] = 3*r.parts['q'] - 2
	}
	if r.has("a") {
		r.parts['H'] = r.parts['H']%12 + 12*(r.parts['a']-1)
	}
	day, ok := r.day(now)
	t, valid := Date(day.Year(), int(day.Month()), day.Day(), r.parts['H'], r.parts['m'], r.parts['s'], r.parts['S'], r.zone)
	return t, ok && valid && (!r.has("E") || r.parts['E'] == Weekday(day))
}

// day finds the day by its week, by its place in the year, or by its month. These do not mix.
func (r *dateReader) day(now time.Time) (time.Time, bool) {
	switch {
	case r.has("kW") || r.has("E") && !r.has("yMdo"):
		year, week := now.ISOWeek()
		parts := r.fill("kWE", year, week, Weekday(now))
		inFirstWeek := time.Date(parts[0], time.January, 4, 0, 0, 0, 0, time.UTC)
		day := inFirstWeek.AddDate(0, 0, 7*(parts[1]-1)+parts[2]-Weekday(inFirstWeek))
		year, week = day.ISOWeek()
		return day, year == parts[0] && week == parts[1] && !r.has("yMdo")
	case r.has("o"):
		parts := r.fill("yo", now.Year(), now.YearDay())
		day := time.Date(parts[0], time.January, parts[1], 0, 0, 0, 0, time.UTC)
		return day, day.Year() == parts[0] && !r.has("Md")
	}
	parts := r.fill("yMd", now.Year(), int(now.Month()), now.Day())
	return Date(parts[0], parts[1], parts[2], 0, 0, 0, 0, time.UTC)
}
