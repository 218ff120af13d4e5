package canvas

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	bom = "\ufeff"
	// maxDepth bounds nesting, and with it the reader's recursion.
	maxDepth = 64
)

type kind uint8

const (
	kindNull kind = iota
	kindBool
	kindNumber
	kindString
	kindArray
	kindObject
)

// value is a JSON value and its place in the text that it was read from.
type value struct {
	kind    kind
	raw     string
	start   int
	members []member // of an array or object, if it was read that deep
}

// member is an object's field or an array's item.
type member struct {
	key          string
	from, keyEnd int // the key's literal; for an item, both are its start
	value
}

func (v value) end() int { return v.start + len(v.raw) }

// get returns the last field with this key, which is the one Obsidian sees.
func (v value) get(key string) (value, bool) {
	for _, m := range slices.Backward(v.members) {
		if m.key == key {
			return m.value, true
		}
	}
	return value{}, false
}

// text returns a field's string, or "" if it is missing or not a string.
func (v value) text(key string) string {
	if field, _ := v.get(key); field.kind == kindString {
		return unquote(field.raw)
	}
	return ""
}

// unquote decodes a string literal that the reader has accepted.
func unquote(literal string) string {
	var decoded string
	if strings.IndexByte(literal, '\\') < 0 || json.Unmarshal([]byte(literal), &decoded) != nil {
		return literal[1 : len(literal)-1]
	}
	return decoded
}

// reader accepts exactly the JSON of RFC 8259. Unlike encoding/json it keeps
// positions, so that an edit can leave every other byte alone.
type reader struct {
	text  string
	pos   int
	keep  int      // containers this deep or deeper are checked, but get no members
	stack []member // members of the containers still open
}

// readJSON reads the one value that text holds, after an optional BOM.
func readJSON(text string, keep int) (value, error) {
	r := reader{text: text, keep: keep, pos: len(text) - len(strings.TrimPrefix(text, bom))}
	return r.whole(0)
}

// whole reads a value that nothing may follow.
func (r *reader) whole(depth int) (value, error) {
	v, err := r.value(depth)
	if err == nil && r.skipSpace() {
		err = r.expected("the end of the file")
	}
	return v, err
}

// skipSpace reports whether any text is left.
func (r *reader) skipSpace() bool {
	for r.pos < len(r.text) && isSpace(r.text[r.pos]) {
		r.pos++
	}
	return r.pos < len(r.text)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func (r *reader) take(c byte) bool {
	if r.pos < len(r.text) && r.text[r.pos] == c {
		r.pos++
		return true
	}
	return false
}

func (r *reader) expected(what string) error {
	found := "the end of the file"
	if r.pos < len(r.text) {
		c, _ := utf8.DecodeRuneInString(r.text[r.pos:])
		found = fmt.Sprintf("%q", c)
	}
	before := r.text[:r.pos]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("invalid JSON at line %d, column %d: expected %s, found %s", strings.Count(before, "\n")+1, column, what, found)
}

func (r *reader) value(depth int) (v value, err error) {
	r.skipSpace()
	v.start = r.pos
	switch rest := r.text[r.pos:]; {
	case strings.HasPrefix(rest, `"`):
		v.kind, err = kindString, r.string()
	case strings.HasPrefix(rest, "{"):
		v.kind = kindObject
		v.members, err = r.members(depth, '}')
	case strings.HasPrefix(rest, "["):
		v.kind = kindArray
		v.members, err = r.members(depth, ']')
	case strings.HasPrefix(rest, "null"):
		r.pos += len("null")
	case strings.HasPrefix(rest, "true"):
		v.kind, r.pos = kindBool, r.pos+len("true")
	case strings.HasPrefix(rest, "false"):
		v.kind, r.pos = kindBool, r.pos+len("false")
	default:
		v.kind, err = kindNumber, r.number()
	}
	v.raw = r.text[v.start:r.pos]
	return v, err
}

func (r *reader) members(depth int, closer byte) ([]member, error) {
	if depth >= maxDepth {
		return nil, r.expected(fmt.Sprintf("at most %d levels of nesting", maxDepth))
	}
	r.pos++
	r.skipSpace()
	if r.take(closer) {
		return nil, nil
	}
	base := len(r.stack)
	for {
		m, err := r.member(depth, closer == '}')
		if err != nil {
			return nil, err
		}
		if depth < r.keep {
			r.stack = append(r.stack, m)
		}
		r.skipSpace()
		if r.take(closer) {
			members := slices.Clone(r.stack[base:])
			r.stack = r.stack[:base]
			return members, nil
		}
		if !r.take(',') {
			return nil, r.expected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
}

func (r *reader) member(depth int, keyed bool) (m member, err error) {
	r.skipSpace()
	m.from, m.keyEnd = r.pos, r.pos
	if keyed {
		if err := r.string(); err != nil {
			return m, err
		}
		m.key, m.keyEnd = unquote(r.text[m.from:r.pos]), r.pos
		r.skipSpace()
		if !r.take(':') {
			return m, r.expected("':'")
		}
	}
	m.value, err = r.value(depth + 1)
	return m, err
}

func (r *reader) string() error {
	if !r.take('"') {
		return r.expected("a quoted key")
	}
	for r.pos < len(r.text) && r.text[r.pos] >= ' ' {
		c := r.text[r.pos]
		r.pos++
		switch {
		case c == '"':
			return nil
		case c != '\\':
		case r.take('u'):
			if r.run("0123456789abcdefABCDEF", 4) < 4 {
				return r.expected("a hex digit")
			}
		case r.run(`"\/bfnrt`, 1) == 0:
			return r.expected(`an escape such as \n or \\`)
		}
	}
	return r.expected("a closing quote")
}

// run takes up to limit bytes that are in set, and counts them.
func (r *reader) run(set string, limit int) int {
	n := 0
	for n < limit && r.pos < len(r.text) && strings.IndexByte(set, r.text[r.pos]) >= 0 {
		n++
		r.pos++
	}
	return n
}

func (r *reader) number() error {
	digits := func() bool { return r.run("0123456789", len(r.text)) > 0 }
	r.take('-')
	if !r.take('0') && !digits() {
		return r.expected("a value")
	}
	if r.take('.') && !digits() {
		return r.expected("a digit")
	}
	if r.run("eE", 1) > 0 {
		r.run("+-", 1)
		if !digits() {
			return r.expected("a digit")
		}
	}
	return nil
}
