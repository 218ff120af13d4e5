// Package moment formats times with the tokens of Moment.js, which Obsidian
// uses for daily notes and templates. Names and weeks follow its English locale.
package moment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// longestToken is the length of "SSSSSSSSS".
const longestToken = 9

// Format writes t in a Moment layout. Text in [brackets], or a token after a
// backslash, is literal, and so is any character that starts no token.
func Format(t time.Time, layout string) string {
	var out strings.Builder
	for layout != "" {
		if literal, rest, ok := cutBrackets(layout); ok {
			out.WriteString(literal)
			layout = rest
			continue
		}
		rest, escaped := strings.CutPrefix(layout, `\`)
		text, length := nextToken(t, rest)
		if escaped {
			text = strings.ReplaceAll(rest[:length], `\`, "")
		}
		out.WriteString(text)
		layout = rest[length:]
	}
	return out.String()
}

// cutBrackets reads up to the last ']' before the next '[', as Moment does.
func cutBrackets(layout string) (literal, rest string, ok bool) {
	if layout[0] != '[' {
		return "", "", false
	}
	inner, _, _ := strings.Cut(layout[1:], "[")
	end := strings.LastIndexByte(inner, ']')
	if end < 0 {
		return "", "", false
	}
	return inner[:end], layout[end+2:], true
}

func nextToken(t time.Time, layout string) (text string, length int) {
	for length = min(len(layout), longestToken); length > 0; length-- {
		if text, ok := expand(t, layout[:length]); ok {
			return text, length
		}
	}
	length = min(len(layout), 1)
	return layout[:length], length
}

func expand(t time.Time, token string) (string, bool) {
	if layout := preset(token); layout != "" {
		return Format(t, layout), true
	}
	if layout := goLayout(token); layout != "" {
		return t.Format(layout), true
	}
	if n, width := number(t, token); width > 0 {
		return fmt.Sprintf("%0*d", width, n), true
	}
	switch token {
	case "Mo", "Qo", "Do", "DDDo", "do", "wo", "Wo":
		n, _ := number(t, strings.TrimSuffix(token, "o"))
		return ordinal(n), true
	case "dd":
		return t.Weekday().String()[:2], true
	case "YYYYYY":
		return fmt.Sprintf("%+07d", t.Year()), true
	case "X":
		return strconv.FormatInt(t.Unix(), 10), true
	case "x":
		return strconv.FormatInt(t.UnixMilli(), 10), true
	case "N", "NN", "NNN", "NNNNN":
		return "AD", true
	case "NNNN":
		return "Anno Domini", true
	case "z", "zz": // empty for local times
		return "", true
	}
	if strings.Trim(token, "S") == "" {
		return fmt.Sprintf("%03d000000", t.Nanosecond()/int(time.Millisecond))[:len(token)], true
	}
	return "", false
}

func preset(token string) string {
	switch token {
	case "LT":
		return "h:mm A"
	case "LTS":
		return "h:mm:ss A"
	case "L":
		return "MM/DD/YYYY"
	case "l":
		return "M/D/YYYY"
	case "LL":
		return "MMMM D, YYYY"
	case "ll":
		return "MMM D, YYYY"
	case "LLL":
		return "LL LT"
	case "lll":
		return "ll LT"
	case "LLLL":
		return "dddd, LLL"
	case "llll":
		return "ddd, lll"
	}
	return ""
}

func goLayout(token string) string {
	switch token {
	case "MMM":
		return "Jan"
	case "MMMM":
		return "January"
	case "ddd":
		return "Mon"
	case "dddd":
		return "Monday"
	case "A":
		return "PM"
	case "a":
		return "pm"
	case "Z":
		return "-07:00"
	case "ZZ":
		return "-0700"
	}
	return ""
}

// number returns a numeric token's value and least width, or a width of 0.
func number(t time.Time, token string) (n, width int) {
	width = len(token)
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
	case "d", "e":
		n = int(t.Weekday())
	case "E":
		n = (int(t.Weekday())+6)%7 + 1
	case "w", "ww":
		n = (saturday(t).YearDay() + 6) / 7
	case "gg":
		n = saturday(t).Year() % 100
	case "gggg", "ggggg":
		n = saturday(t).Year()
	case "W", "WW":
		_, n = t.ISOWeek()
	case "GG":
		n, _ = t.ISOWeek()
		n %= 100
	case "GGGG", "GGGGG":
		n, _ = t.ISOWeek()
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
	return n, width
}

// saturday ends t's week. Week 1 holds 1 January, so a week belongs to the year of its last day.
func saturday(t time.Time) time.Time { return t.AddDate(0, 0, int(time.Saturday-t.Weekday())) }

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; n%100/10 != 1 && last >= 1 && last <= 3 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}

// FindDay returns a day that layout writes as text, at now's time of day. It
// tries the days around now, then those of each year that text may name.
func FindDay(text, layout string, now time.Time) (time.Time, bool) {
	for _, offset := range [...]int{0, -1, 1} {
		if day := now.AddDate(0, 0, offset); Format(day, layout) == text {
			return day, true
		}
	}
	const mostYears = 8
	var years []int
	for i := 0; i+4 <= len(text) && len(years) < mostYears; i++ {
		if year, _ := strconv.Atoi(text[i : i+4]); 1800 <= year && year < 2200 && !slices.Contains(years, year) {
			years = append(years, year)
		}
	}
	if years == nil { // written with two digits, or not at all
		years = []int{now.Year(), now.Year() + 1, now.Year() - 1}
	}
	for _, year := range years {
		for n := 1; n <= 366; n++ {
			if day := time.Date(year, time.January, n, now.Hour(), now.Minute(), now.Second(), 0, now.Location()); Format(day, layout) == text {
				return day, true
			}
		}
	}
	return time.Time{}, false
}
