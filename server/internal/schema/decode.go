package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

// Decode fills the struct that into points to from a call's arguments. A
// number, boolean, array or object may come as a JSON string, as some clients
// send them; a string is never touched. null stands for a missing argument.
func Decode(arguments json.RawMessage, into any) error {
	if !utf8.Valid(arguments) {
		return fault.InvalidArgument.Errorf("the arguments are not valid UTF-8; send text as UTF-8")
	}
	if absent(arguments) {
		arguments = json.RawMessage("{}")
	}
	return decode(bytes.TrimSpace(arguments), reflect.ValueOf(into).Elem(), "")
}

func absent(raw []byte) bool {
	raw = bytes.TrimSpace(raw)
	return len(raw) == 0 || string(raw) == "null"
}

func decode(raw []byte, into reflect.Value, name string) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	wanted := typeName(shapeOf(into.Type()))
	var text string
	if wanted != "string" && raw[0] == '"' && json.Unmarshal(raw, &text) == nil && json.Valid([]byte(text)) {
		raw = bytes.TrimSpace([]byte(text))
	}
	if wanted == "object" && raw[0] != '{' || wanted == "array" && raw[0] != '[' || absent(raw) {
		return mismatch(name, wanted, raw)
	}
	if self, ok := reflect.TypeAssert[json.Unmarshaler](into.Addr()); ok {
		if err := self.UnmarshalJSON(raw); err != nil {
			return fault.InvalidArgument.Errorf("%s is not valid: %w", label(name), err)
		}
		return nil
	}
	switch into.Kind() {
	case reflect.Struct:
		return decodeObject(raw, into, name)
	case reflect.Slice:
		return decodeArray(raw, into, name)
	}
	if number, err := strconv.ParseFloat(string(raw), 64); wanted == "integer" && err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		into.SetInt(int64(number)) // some clients write 5 as 5.0
		return nil
	}
	if wanted == "integer" || json.Unmarshal(raw, into.Addr().Interface()) != nil {
		return mismatch(name, wanted, raw)
	}
	return nil
}

func decodeObject(raw []byte, into reflect.Value, name string) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(raw, &members); err != nil {
		return fault.InvalidArgument.Errorf("%s is not valid JSON (%w); correct it", label(name), err)
	}
	fields := fieldsOf(into.Type())
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	if name != "" {
		name += "."
	}
	for _, given := range slices.Sorted(maps.Keys(members)) {
		if len(names) == 0 {
			return fault.InvalidArgument.Errorf("unknown argument %.60q; this tool takes none", given)
		}
		if !slices.Contains(names, given) {
			return fault.InvalidArgument.Errorf("unknown argument %.60q%s The choices are %s",
				name+given, fault.DidYouMean(given, names, "."), strings.Join(names, ", "))
		}
	}
	for _, f := range fields {
		member := members[f.name]
		if absent(member) && f.required {
			return fault.InvalidArgument.Errorf("missing argument %q; add it and call again", name+f.name)
		}
		if absent(member) {
			continue
		}
		value := into.FieldByIndex(f.Index)
		if err := decode(member, value, name+f.name); err != nil {
			return err
		}
		if err := f.check(reflect.Indirect(value), name+f.name); err != nil {
			return err
		}
	}
	return nil
}

func decodeArray(raw []byte, into reflect.Value, name string) error {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return mismatch(name, "array", raw)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decode(item, into.Index(i), fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return err
		}
	}
	return nil
}

// check applies a field's enum and bounds. An optional choice may be "".
func (f field) check(value reflect.Value, name string) error {
	if choices := f.enum(); choices != nil && !slices.Contains(choices, value.String()) && (f.required || value.String() != "") {
		return fault.InvalidArgument.Errorf("%q cannot be %.60q; use one of %s", name, value.String(), strings.Join(choices, ", "))
	}
	if least := f.bound("min"); least != nil && value.Int() < *least {
		return fault.InvalidArgument.Errorf("%q cannot be %d; use %d or more", name, value.Int(), *least)
	}
	if most := f.bound("max"); most != nil && value.Int() > *most {
		return fault.InvalidArgument.Errorf("%q cannot be %d; use %d or less", name, value.Int(), *most)
	}
	return nil
}

func mismatch(name, wanted string, raw []byte) error {
	return fault.InvalidArgument.Errorf("%s must be a JSON %s, not %.60s; correct it and call again", label(name), wanted, raw)
}

func label(name string) string {
	if name == "" {
		return "the set of arguments"
	}
	return strconv.Quote(name)
}
