// Package moment does with dates what Moment.js does, which Obsidian and its
// plugins use for the names of periodic notes and in templates: it formats and
// parses by Moment's tokens, and steps through the calendar.
//
// A Locale decides the names of months and days, ordinals, digits, and the
// weeks of the tokens w and gggg. Names come from Unicode's CLDR, by way of
// go-playground/locales. A note's name must match Moment's to the letter, so
// languages.go lists where Moment spells them otherwise.
package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Format is Locale.Format in English.
func Format(t time.Time, layout string) string { return English.Format(t, layout) }

// Format writes t in a Moment layout. Text in [brackets], or a token after a
// backslash, is literal, and so is any character that starts no token.
func (l *Locale) Format(t time.Time, layout string) string {
	var out strings.Builder
	layout = l.expandPresets(layout)
	for token, literal := range tokens(layout) {
		if !literal {
			token = l.expand(t, token, layout)
		}
		out.WriteString(token)
	}
	return l.localDigits(out.String())
}

func (l *Locale) expand(t time.Time, token, layout string) string {
	if n, width := l.number(t, token); width > 0 {
		return fmt.Sprintf("%0*d", width, n)
	}
	if counted, isOrdinal := strings.CutSuffix(token, "o"); isOrdinal {
		n, _ := l.number(t, counted)
		return strconv.Itoa(n) + l.ordinal(n, counted)
	}
	switch token {
	case "MMM", "MMMM":
		return l.monthNames(token, layout)[t.Month()-1]
	case "dd", "ddd", "dddd":
		return l.days[len(token)-len("dd")][t.Weekday()]
	case "A":
		return l.meridiem(t)
	case "a":
		return strings.ToLower(l.meridiem(t))
	case "Z":
		return t.Format("-07:00")
	case "ZZ":
		return t.Format("-0700")
	case "YYYYYY":
		return fmt.Sprintf("%+07d", t.Year())
	case "X":
		return strconv.FormatInt(t.Unix(), 10)
	case "x":
		return strconv.FormatInt(t.UnixMilli(), 10)
	case "N", "NN", "NNN", "NNNNN":
		return "AD"
	case "NNNN":
		return "Anno Domini"
	case "z", "zz": // empty for local times
		return ""
	}
	return fmt.Sprintf("%03d000000", t.Nanosecond()/int(time.Millisecond))[:len(token)] // S to SSSSSSSSS
}

// number returns a numeric token's value and least width, or a width of 0.
func (l *Locale) number(t time.Time, token string) (n, width int) {
	switch token {
	case "Y", "y", "YYYY", "YYYYY", "yy", "yyy", "yyyy":
		n = t.Year()
	case "YY":
		n = t.Year() % 100
	case "Q":
		n = (int(t.Month()) + 2) / 3
	case "M", "MM":
		n = int(t.Month())
	case "D", "DD":
		n = t.Day()
	case "DDD":
		return t.YearDay(), 1
	case "DDDD":
		return t.YearDay(), 3
	case "d":
		n = int(t.Weekday())
	case "e":
		n = l.weeks.day(t)
	case "E":
		n = isoWeeks.day(t) + 1
	case "w", "ww":
		_, n = l.weeks.of(t)
	case "W", "WW":
		_, n = isoWeeks.of(t)
	case "gg", "gggg", "ggggg":
		n, _ = l.weeks.of(t)
	case "GG", "GGGG", "GGGGG":
		n, _ = isoWeeks.of(t)
	case "H", "HH":
		n = t.Hour()
	case "h", "hh":
		n = (t.Hour()+11)%12 + 1
	case "k", "kk":
		n = (t.Hour()+23)%24 + 1
	case "m", "mm":
		n = t.Minute()
	case "s", "ss":
		n = t.Second()
	default:
		return 0, 0
	}
	if token == "gg" || token == "GG" {
		n %= 100
	}
	return n, len(token)
}
