package dataview

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// An inlineField is "key:: value" in a line of a note.
type inlineField struct {
	key, value string
	span
}

// bracketedFields finds [key:: value] and (key:: value).
func bracketedFields(line string) (fields []inlineField) {
	const mostUnclosed = 16 // each costs a pass over the rest of the line
	if !strings.Contains(line, "::") {
		return nil
	}
	for _, pair := range [...]string{"[]", "()"} {
		for at, unclosed := 0, 0; at < len(line) && unclosed < mostUnclosed; at++ {
			if line[at] != pair[0] {
				continue
			}
			inside := line[at+1:]
			if end := strings.IndexAny(inside, "[]()"); end >= 0 {
				inside = inside[:end]
			}
			key, _, isField := strings.Cut(inside, "::")
			if !isField {
				continue
			}
			value := at + 1 + len(key) + len("::")
			if end := closer(line, value, pair); end >= 0 {
				fields = append(fields, inlineField{strings.TrimSpace(key), line[value:end], span{at, end + 1}})
				at = end
			} else {
				unclosed++
			}
		}
	}
	return fields
}

// closer finds the bracket that ends a value. Brackets nest, and a backslash escapes.
func closer(line string, at int, pair string) int {
	for depth := 0; at < len(line); at++ {
		switch line[at] {
		case '\\':
			at++
		case pair[0]:
			depth++
		case pair[1]:
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

// dateMarks are the Tasks plugin's emoji, which Dataview reads in any list item.
var dateMarks = map[string]string{
	"➕": "created", "🛫": "start", "⏳": "scheduled", "⌛": "scheduled",
	"📅": "due", "📆": "due", "🗓": "due", "✅": "completion",
}

// markedDates finds the first date after each kind of emoji.
func markedDates(line string) (fields []inlineField) {
	for at, r := range line {
		if r < '⌛' {
			continue
		}
		key := dateMarks[string(r)]
		if key == "" || slices.ContainsFunc(fields, func(f inlineField) bool { return f.key == key }) {
			continue
		}
		c := cursor{line, at + utf8.RuneLen(r)}
		c.take("\ufe0f")
		if c.skipSpace(); hasShape(c.rest(), "0000-00-00") {
			end := c.at + len(time.DateOnly)
			fields = append(fields, inlineField{key, line[c.at:end], span{at, end}})
		}
	}
	return fields
}

// hasShape reports whether s starts like shape, in which 0 stands for any digit.
func hasShape(s, shape string) bool {
	for i := range len(shape) {
		if i == len(s) || s[i] != shape[i] && (shape[i] != '0' || !isDigit(rune(s[i]))) {
			return false
		}
	}
	return true
}

// apart puts fields in order, and drops each that overlaps or touches the one before.
func apart(fields []inlineField) []inlineField {
	slices.SortFunc(fields, func(a, b inlineField) int { return cmp.Compare(a.start, b.start) })
	end := -1
	return slices.DeleteFunc(fields, func(field inlineField) bool {
		if field.start <= end {
			return true
		}
		end = field.end
		return false
	})
}

// wholeLineField reads "key:: value", without the marks before the key and the emphasis after it.
func wholeLineField(line string) []inlineField {
	key, value, isField := strings.Cut(line, "::")
	if !isField {
		return nil
	}
	c := cursor{text: strings.TrimSpace(norm.NFC.String(key))}
	c.takeWhile(func(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) && r != '_' })
	key = c.takeWhile(func(r rune) bool { return isNameRune(r) || unicode.IsSpace(r) || r == '/' })
	if key == "" || strings.Trim(c.rest(), "_*~`") != "" {
		return nil
	}
	return []inlineField{{key: key, value: value}}
}

// cleanName is the second name of a field: "Due Date (UTC)" gives due-date-utc.
func cleanName(name string) string {
	return strings.Map(func(r rune) rune {
		if !isNameRune(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, strings.Join(strings.Fields(name), "-"))
}
