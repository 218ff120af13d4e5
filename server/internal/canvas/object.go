package canvas

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Object is a node, an edge or another JSON object. It keeps the order of its keys
// and the spelling of its numbers through encoding/json.
type Object struct{ fields []member }

// usualOrder places the fields that are filled in among those that were given.
var usualOrder = []string{
	"id", "type", "text", "file", "subpath", "url", "x", "y", "width", "height",
	"fromNode", "fromSide", "fromEnd", "toNode", "toSide", "toEnd", "color", "label",
}

// objectOf copies v's fields. Of a repeated key, the last value counts.
func objectOf(v value) Object {
	fields := make([]member, 0, len(v.members))
	places := make(map[string]int, len(v.members))
	for _, m := range v.members {
		if i, repeated := places[m.key]; repeated {
			fields[i] = m
			continue
		}
		places[m.key] = len(fields)
		fields = append(fields, m)
	}
	return Object{fields}
}

// UnmarshalJSON accepts an object, or one sent as a JSON string.
func (o *Object) UnmarshalJSON(data []byte) error {
	// An item lies two levels down in its file, which must stay readable.
	read := func(text string) (value, error) {
		r := reader{text: text, keep: maxDepth}
		return r.whole(2)
	}
	v, err := read(string(data))
	if err == nil && v.kind == kindString {
		v, err = read(unquote(v.raw))
	}
	if err != nil {
		return err
	}
	if v.kind != kindObject {
		return errors.New(`a node or an edge must be an object, such as {"type":"text","text":"Hello"}`)
	}
	*o = objectOf(v)
	return nil
}

// MarshalJSON writes the fields in order.
func (o Object) MarshalJSON() ([]byte, error) { return []byte(o.String()), nil }

func (o Object) String() string {
	parts := make([]string, len(o.fields))
	for i, f := range o.fields {
		parts[i] = Quote(f.key) + ":" + f.raw
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// SetText sets a field to a string.
func (o *Object) SetText(key, text string) { o.set(key, value{kind: kindString, raw: Quote(text)}) }

// setNumber sets a field to a whole number.
func (o *Object) setNumber(key string, n int) {
	o.set(key, value{kind: kindNumber, raw: strconv.Itoa(n)})
}

func (o *Object) set(key string, v value) {
	if i := slices.IndexFunc(o.fields, func(f member) bool { return f.key == key }); i >= 0 {
		o.fields[i].value = v
		return
	}
	at := len(o.fields)
	if rank := slices.Index(usualOrder, key); rank >= 0 {
		for at > 0 && !slices.Contains(usualOrder[:rank], o.fields[at-1].key) {
			at--
		}
	}
	o.fields = slices.Insert(o.fields, at, member{key: key, value: v})
}

func (o *Object) remove(key string) {
	o.fields = slices.DeleteFunc(o.fields, func(f member) bool { return f.key == key })
}

func (o Object) value() value           { return value{kind: kindObject, members: o.fields} }
func (o Object) text(key string) string { return o.value().text(key) }

func (o Object) has(key string) bool {
	_, ok := o.value().get(key)
	return ok
}

// number returns a field's value if it is a number.
func (o Object) number(key string) (float64, bool) {
	field, _ := o.value().get(key)
	n, err := strconv.ParseFloat(field.raw, 64)
	return n, err == nil
}

// merged returns o with the fields of patch, less those that patch sets to null.
func (o Object) merged(patch Object) Object {
	removed := map[string]bool{}
	for _, f := range patch.fields {
		removed[f.key] = f.kind == kindNull
	}
	merged := objectOf(value{members: slices.Concat(o.fields, patch.fields)})
	merged.fields = slices.DeleteFunc(merged.fields, func(f member) bool { return removed[f.key] })
	return merged
}

// deep returns v with its members at every level.
func (v value) deep() value {
	if len(v.members) == 0 && (v.kind == kindObject || v.kind == kindArray) {
		v, _ = readJSON(v.raw, maxDepth) // it has been read once already
	}
	return v
}

// equal compares by meaning, so that setting a field to what it holds changes no byte.
func equal(a, b value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.raw == b.raw:
		return true
	case a.kind == kindString:
		return unquote(a.raw) == unquote(b.raw)
	case a.kind == kindNumber:
		const exact = 1 << 53
		x, errX := strconv.ParseFloat(a.raw, 64)
		y, errY := strconv.ParseFloat(b.raw, 64)
		return errX == nil && errY == nil && x == y && max(x, -x) < exact
	case a.kind == kindBool:
		return false
	}
	byKey := func(v value) []member {
		return slices.SortedStableFunc(slices.Values(v.deep().members), func(m, n member) int { return strings.Compare(m.key, n.key) })
	}
	return slices.EqualFunc(byKey(a), byKey(b), func(m, n member) bool { return m.key == n.key && equal(m.value, n.value) })
}
