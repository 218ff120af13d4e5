package dataview

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A cursor reads the literals that queries and the values of fields have in common.
// A method that finds none leaves the cursor where it was.
type cursor struct {
	text string
	at   int
}

type span struct{ start, end int }

func (c *cursor) rest() string { return c.text[c.at:] }
func (c *cursor) done() bool   { return c.at == len(c.text) }

func (c *cursor) take(prefix string) bool {
	if !strings.HasPrefix(c.rest(), prefix) {
		return false
	}
	c.at += len(prefix)
	return true
}

func (c *cursor) takeWhile(class func(rune) bool) string {
	start := c.at
	c.at = len(c.text) - len(strings.TrimLeftFunc(c.rest(), class))
	return c.text[start:c.at]
}

func (c *cursor) skipSpace() { c.takeWhile(unicode.IsSpace) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isEmoji accepts the characters that emoji are made of, and a few symbols like them.
func isEmoji(r rune) bool {
	const joiner, variation, keycap = 0x200d, 0xfe0f, 0x20e3
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2300 && r <= 0x2bff && unicode.Is(unicode.So, r) ||
		r == joiner || r == variation || r == keycap
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || isDigit(r) || r == '_' || r == '-' || isEmoji(r)
}

func isTagRune(r rune) bool {
	punctuation := r >= 0x2000 && r <= 0x206f || r >= 0x2e00 && r <= 0x2e7f
	return !punctuation && !unicode.IsSpace(r) && !strings.ContainsRune("'!\"#$%&()*+,.:;<=>?@^`{|}~[]\\", r)
}

// name reads a name, in which a hyphen is a letter: a-b is one name.
func (c *cursor) name() string {
	if first, _ := utf8.DecodeRuneInString(c.rest()); !unicode.IsLetter(first) && !isEmoji(first) {
		return ""
	}
	return norm.NFC.String(c.takeWhile(func(r rune) bool { return isNameRune(r) || unicode.IsMark(r) }))
}

func isName(s string) bool {
	c := cursor{text: s}
	return c.name() != "" && c.done()
}

func (c *cursor) tag() (string, bool) {
	if !c.take("#") {
		return "", false
	}
	return "#" + norm.NFC.String(c.takeWhile(isTagRune)), true
}

func (c *cursor) number() (float64, bool) {
	start := c.at
	if c.take("-"); c.takeWhile(isDigit) == "" {
		c.at = start
		return 0, false
	}
	if whole := c.at; c.take(".") && c.takeWhile(isDigit) == "" {
		c.at = whole
	}
	n, _ := strconv.ParseFloat(c.text[start:c.at], 64)
	return n, true
}

// quoted reads a string, in which only \" and \\ are escapes.
func (c *cursor) quoted() (string, bool) {
	rest := c.rest()
	if !strings.HasPrefix(rest, `"`) {
		return "", false
	}
	var value strings.Builder
	for i := 1; i < len(rest); i++ {
		if rest[i] == '"' {
			c.at += i + 1
			return norm.NFC.String(value.String()), true
		}
		if strings.HasPrefix(rest[i:], `\"`) || strings.HasPrefix(rest[i:], `\\`) {
			i++
		}
		value.WriteByte(rest[i])
	}
	return "", false
}

// link reads a wikilink or an embed, written in the note from.
func (c *cursor) link(from string) (*link, bool) {
	rest, embed := strings.CutPrefix(c.rest(), "!")
	rest, opened := strings.CutPrefix(rest, "[[")
	if !opened {
		return nil, false
	}
	end := strings.IndexAny(rest, "[]")
	if end < 0 || !strings.HasPrefix(rest[end:], "]]") {
		return nil, false
	}
	c.at = len(c.text) - len(rest[end+len("]]"):])
	parts := text.SplitLink(norm.NFC.String(rest[:end]))
	subpath := cleanSubpath(parts.Subpath)
	return &link{target: parts.Target, subpath: subpath, display: parts.Display, embed: embed, from: from}, true
}

// digits reads a mark and exactly count digits.
func (c *cursor) digits(mark string, count int) (int, bool) {
	rest, marked := strings.CutPrefix(c.rest(), mark)
	if !marked || len(rest) < count || strings.TrimLeftFunc(rest[:count], isDigit) != "" {
		return 0, false
	}
	c.at += len(mark) + count
	n, _ := strconv.Atoi(rest[:count])
	return n, true
}

// date reads 2027-01-03T14:05:09.123+02:00, which may stop after any part from the month on.
func (c *cursor) date(zone *time.Location) (time.Time, bool) {
	start, read := c.at, 0
	parts := [...]int{0, 0, 1, 0, 0, 0}
	for i, mark := range [...]string{"", "-", "-", "T", ":", ":"} {
		n, ok := c.digits(mark, 4-2*min(i, 1))
		if !ok {
			break
		}
		parts[i], read = n, i+1
	}
	if read < 2 {
		c.at = start
		return time.Time{}, false
	}
	milli := 0
	if read == len(parts) {
		milli, _ = c.digits(".", 3)
		if offset, rest, ok := luxon.CutOffset(c.rest()); ok {
			zone, c.at = offset, len(c.text)-len(rest)
		} else if c.take("Z") {
			zone = time.UTC
		}
	}
	t, ok := luxon.Date(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], milli, zone)
	if !ok {
		c.at = start
	}
	return t, ok
}

var durationUnits = func() map[string]luxon.Unit {
	units := map[string]luxon.Unit{}
	for unit, names := range [...]string{
		luxon.Years: "year years yr yrs", luxon.Months: "month months mo mos", luxon.Weeks: "week weeks wk wks w",
		luxon.Days: "day days d", luxon.Hours: "hour hours hr hrs h", luxon.Minutes: "minute minutes min mins m",
		luxon.Seconds: "second seconds sec secs s",
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = luxon.Unit(unit)
		}
	}
	return units
}()

// duration reads "5m" or "1 day, 2 hours".
func (c *cursor) duration() (total luxon.Duration, ok bool) {
	for next := *c; ; next.skipSpace() {
		amount, isNumber := next.number()
		if !isNumber {
			return total, ok
		}
		next.skipSpace()
		unit, isUnit := durationUnits[next.takeWhile(unicode.IsLetter)]
		if !isUnit {
			return total, ok
		}
		total[unit] += amount
		c.at, ok = next.at, true
		next.skipSpace()
		next.take(",")
	}
}

func parseDate(s string, zone *time.Location) (time.Time, bool) {
	c := cursor{text: s}
	t, ok := c.date(zone)
	return t, ok && c.done()
}

func parseDuration(s string) (luxon.Duration, bool) {
	c := cursor{text: s}
	d, ok := c.duration()
	return d, ok && c.done()
}
