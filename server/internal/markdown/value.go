package markdown

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Kind is the type of a property value.
type Kind uint8

// The kinds of value. Dates are Text, as they are for Obsidian.
const (
	Null Kind = iota
	Text
	Number
	Bool
	List
	Map
)

// Value is a property's value.
type Value struct {
	Kind   Kind
	Text   string // a scalar's text: a number as spelt, "true" or "false", "" for Null
	Items  []Value
	Fields Properties
}

// Property is one key of the frontmatter.
type Property struct {
	Name  string
	Value Value
}

// Properties is a map in file order.
type Properties []Property

// Get finds a property by its exact name, or else ignoring case.
func (p Properties) Get(name string) (Value, bool) {
	if i := p.index(name); i >= 0 {
		return p[i].Value, true
	}
	return Value{}, false
}

func (p Properties) index(name string) int {
	if i := slices.IndexFunc(p, func(q Property) bool { return q.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(p, func(q Property) bool { return sameKey(q.Name, name) })
}

// sameKey reports whether two keys differ only in letter case and Unicode form.
func sameKey(a, b string) bool {
	mayDiffer := strings.ContainsFunc(b, func(r rune) bool { return r > unicode.MaxASCII })
	return strings.EqualFold(a, b) || mayDiffer && strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b))
}

func (p Properties) equal(q Properties) bool {
	return slices.EqualFunc(p, q, func(a, b Property) bool { return a.Name == b.Name && a.Value.equal(b.Value) })
}

func (v Value) equal(w Value) bool {
	return v.Kind == w.Kind && v.Text == w.Text && slices.EqualFunc(v.Items, w.Items, Value.equal) && v.Fields.equal(w.Fields)
}

// asItems views any value as a list.
func (v Value) asItems() []Value {
	switch v.Kind {
	case List:
		return v.Items
	case Null:
		return nil
	default:
		return []Value{v}
	}
}

// MarshalJSON writes an object in file order.
func (p Properties) MarshalJSON() ([]byte, error) { return Value{Kind: Map, Fields: p}.MarshalJSON() }

// MarshalJSON keeps a number's spelling where JSON allows it. A number that
// would lose its leading zeros, like the postcode 01234, becomes a string.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case Bool:
		return append(out, v.Text...)
	case Number:
		if json.Valid([]byte(v.Text)) {
			return append(out, v.Text...)
		}
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil && !strings.HasPrefix(strings.TrimLeft(v.Text, "+-"), "0") {
			return strconv.AppendFloat(out, f, 'g', -1, 64)
		}
	case List:
		out = append(out, '[')
		for _, item := range v.Items {
			out = append(item.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case Map:
		out = append(out, '{')
		for _, field := range v.Fields {
			out = append(appendJSONString(out, field.Name), ':')
			out = append(field.Value.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	}
	return appendJSONString(out, v.Text)
}

func appendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}

// UnmarshalJSON reads an object, keeping its order and its numbers' spelling.
func (p *Properties) UnmarshalJSON(data []byte) error {
	var v Value
	if err := v.UnmarshalJSON(data); err != nil {
		return err
	}
	if v.Kind != Map && v.Kind != Null {
		return errors.New(`properties must be an object, such as {"status": "draft"}`)
	}
	*p = v.Fields
	return nil
}

// UnmarshalJSON reads any JSON value.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	*v, err = decodeJSON(decoder, 0)
	return err
}

func decodeJSON(decoder *json.Decoder, depth int) (Value, error) {
	if depth > maxNesting {
		return Value{}, errTooDeep
	}
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return Value{Kind: Text, Text: token}, nil
	case json.Number:
		return Value{Kind: Number, Text: token.String()}, nil
	case bool:
		return Value{Kind: Bool, Text: strconv.FormatBool(token)}, nil
	case json.Delim:
		var items []Value // an object's names and values alternate
		for decoder.More() {
			item, err := decodeJSON(decoder, depth+1)
			if err != nil {
				return Value{}, err
			}
			items = append(items, item)
		}
		if _, err := decoder.Token(); err != nil || token == '[' {
			return Value{Kind: List, Items: items}, err
		}
		object := Value{Kind: Map}
		for pair := range slices.Chunk(items, 2) {
			object.Fields = append(object.Fields, Property{pair[0].Text, pair[1]})
		}
		return object, object.Fields.checkUnique()
	}
	return Value{}, err
}

func (p Properties) checkUnique() error {
	seen := make(map[string]struct{}, len(p))
	for _, property := range p {
		if _, twice := seen[property.Name]; twice {
			return fmt.Errorf("the key %q appears twice", property.Name)
		}
		seen[property.Name] = struct{}{}
	}
	return nil
}

// plainValue types an unquoted scalar by YAML 1.2's core schema, as Obsidian does.
func plainValue(text string) Value {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Value{}
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Value{Kind: Bool, Text: strings.ToLower(text)}
	}
	if isNumber(text) {
		return Value{Kind: Number, Text: text}
	}
	return Value{Kind: Text, Text: text}
}

func isNumber(text string) bool {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	if digits, ok := strings.CutPrefix(text, "0o"); ok {
		return digits != "" && strings.Trim(digits, "01234567") == ""
	}
	unsigned := func(s string) string {
		if s != "" && (s[0] == '-' || s[0] == '+') {
			return s[1:]
		}
		return s
	}
	text = unsigned(text)
	end := skip(text, 0, isDigit)
	digits := end
	if byteAt(text, end) == '.' {
		end = skip(text, end+1, isDigit)
		digits = end - 1
	}
	if digits == 0 || end == len(text) {
		return digits > 0
	}
	exponent := unsigned(text[end+1:])
	return text[end]|0x20 == 'e' && exponent != "" && skip(exponent, 0, isDigit) == len(exponent)
}
