package luxon

import (
	"fmt"
	"iter"
	"strings"
	"time"
)

// A token is a run of one letter, or the text between single quotes. It is never empty.
type token struct {
	text   string
	quoted bool
}

func tokens(layout string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for layout != "" {
			var next token
			if layout[0] == '\'' {
				next.text, layout, _ = strings.Cut(layout[1:], "'")
				next.quoted = true
			} else {
				end := 1
				for end < len(layout) && layout[end] == layout[0] {
					end++
				}
				next.text, layout = layout[:end], layout[end:]
			}
			if next.text != "" && !yield(next) {
				return
			}
		}
	}
}

// presets are the tokens that stand for a whole layout, in US English.
var presets = map[string]string{
	"D": "M/d/y", "DD": "MMM d, y", "DDD": "MMMM d, y", "DDDD": "EEEE, MMMM d, y",
	"t": "h:mm a", "tt": "h:mm:ss a", "ttt": "tt ZZZZ", "tttt": "tt ZZZZZ",
	"T": "HH:mm", "TT": "HH:mm:ss", "TTT": "TT ZZZZ", "TTTT": "TT ZZZZZ",
	"f": "D, t", "ff": "DD, t", "fff": "DDD 'at' t ZZZZ", "ffff": "DDDD 'at' t ZZZZZ",
	"F": "D, tt", "FF": "DD, tt", "FFF": "DDD 'at' ttt", "FFFF": "DDDD 'at' tttt",
}

// Format writes t by a layout. A token that Luxon does not have, such as YYYY, stays as it is.
func Format(t time.Time, layout string) string {
	var out strings.Builder
	for token := range tokens(layout) {
		if !token.quoted {
			token.text = formatToken(t, token.text)
		}
		out.WriteString(token.text)
	}
	return out.String()
}

// Weekday counts from Monday, which is 1.
func Weekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

func formatToken(t time.Time, token string) string {
	if number, isNumber := numberFor(t, token); isNumber {
		return padded(int64(number), len(token))
	}
	switch token {
	case "u":
		return padded(int64(t.Nanosecond()/1e6), 3)
	case "uuu":
		return padded(int64(t.Nanosecond()/1e8), 1)
	case "x":
		return padded(t.UnixMilli(), 1)
	case "X":
		return padded(t.Unix(), 1)
	case "a":
		return t.Format("PM")
	case "EEE", "ccc", "EEEE", "cccc", "EEEEE", "ccccc":
		return shortened(t.Weekday().String(), token)
	case "MMM", "LLL", "MMMM", "LLLL", "MMMMM", "LLLLL":
		return shortened(t.Month().String(), token)
	case "Z":
		offset := strings.TrimSuffix(t.Format("-07:00"), ":00")
		return offset[:1] + strings.TrimPrefix(offset[1:], "0")
	case "ZZ":
		return t.Format("-07:00")
	case "ZZZ":
		return t.Format("-0700")
	case "z", "ZZZZ", "ZZZZZ": // Go knows only a zone's abbreviation
		return t.Format("MST")
	case "G":
		return "AD"
	case "GG":
		return "Anno Domini"
	case "GGGGG":
		return "A"
	}
	if layout, isPreset := presets[token]; isPreset {
		return Format(t, layout)
	}
	return token
}

// numberFor gives the value of a token that is a number as wide as the token.
func numberFor(t time.Time, token string) (int, bool) {
	switch token {
	case "y", "yyyy", "yyyyyy":
		return t.Year(), true
	case "yy":
		return t.Year() % 100, true
	case "q", "qq":
		return (int(t.Month()) + 2) / 3, true
	case "M", "MM", "L", "LL":
		return int(t.Month()), true
	case "kkkk":
		year, _ := t.ISOWeek()
		return year, true
	case "kk":
		year, _ := t.ISOWeek()
		return year % 100, true
	case "W", "WW":
		_, week := t.ISOWeek()
		return week, true
	case "o", "ooo":
		return t.YearDay(), true
	case "d", "dd":
		return t.Day(), true
	case "E", "c":
		return Weekday(t), true
	case "H", "HH":
		return t.Hour(), true
	case "h", "hh":
		return (t.Hour()+11)%12 + 1, true
	case "m", "mm":
		return t.Minute(), true
	case "s", "ss":
		return t.Second(), true
	case "S", "SSS":
		return t.Nanosecond() / 1e6, true
	case "uu":
		return t.Nanosecond() / 1e7, true
	}
	return 0, false
}

// shortened cuts a name as its token asks: three letters for three, all for four, one for five.
func shortened(name, token string) string {
	switch len(token) {
	case 3:
		return name[:3]
	case 5:
		return name[:1]
	}
	return name
}

func padded(n int64, width int) string {
	if n < 0 {
		width++
	}
	return fmt.Sprintf("%0*d", min(width, 100), n)
}
