package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

// field is one key of the settings file, as server.Config's tags declare it.
type field struct {
	name    string
	doc     string
	choices []string
	typ     reflect.Type
	index   int
	// optional keys are left out of config show while they are unset.
	optional bool
}

func fieldsOf(t reflect.Type) []field {
	fields := make([]field, t.NumField())
	for i := range fields {
		f := t.Field(i)
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		fields[i] = field{name: name, doc: f.Tag.Get("doc"), typ: f.Type, index: i, optional: options != ""}
		if enum := f.Tag.Get("enum"); enum != "" {
			fields[i].choices = strings.Split(enum, ",")
		}
	}
	return fields
}

func fieldNamed(t reflect.Type, name string) (field, bool) {
	for _, f := range fieldsOf(t) {
		if f.name == name {
			return f, true
		}
	}
	return field{}, false
}

// restrictsByPresence reports whether leaving the key out permits everything,
// so that a key with no value must not be taken for an absent one.
func (f field) restrictsByPresence() bool {
	return f.typ.Kind() == reflect.Slice && slices.Contains([]string{"allow", "next", "vaults"}, f.name)
}

func isDuration(t reflect.Type) bool { return t == reflect.TypeFor[time.Duration]() }

// Choices lists the values that a top-level key can take.
func Choices(key string) []string {
	f, _ := fieldNamed(configType(), key)
	return f.choices
}

func checkChoice(value string, choices []string) error {
	if len(choices) == 0 || slices.Contains(choices, value) {
		return nil
	}
	best, distance := nearest(value, choices)
	if !isNearMiss(value, best, distance) {
		return fmt.Errorf("%s is not one of %s", quote(value), strings.Join(choices, ", "))
	}
	return fmt.Errorf("%s is not one of %s; did you mean %q?", quote(value), strings.Join(choices, ", "), best)
}

// keysUnder lists the dotted keys of a struct and of the structs within it.
func keysUnder(t reflect.Type, prefix string) []string {
	var keys []string
	for _, f := range fieldsOf(t) {
		key := join(prefix, f.name)
		keys = append(keys, key)
		if f.typ.Kind() == reflect.Struct {
			keys = append(keys, keysUnder(f.typ, key)...)
		}
	}
	return keys
}

// unknownKey explains a key that the struct t, found at parent, does not have.
func unknownKey(t reflect.Type, parent, name string) error {
	key := quote(join(parent, name))
	if slices.Contains(keysUnder(t, ""), name) {
		parts := strings.Split(name, ".")
		nested := strings.Join(parts, ": {") + ": ..." + strings.Repeat("}", len(parts)-1)
		return fmt.Errorf("unknown key %s; keys are nested, not dotted: write %s", key, nested)
	}
	best, distance := nearest(name, keysUnder(t, ""))
	if distance > 2 {
		// Far from every key here, it may be a good key at the wrong depth.
		var elsewhere []string
		for _, other := range keysUnder(configType(), "") {
			if strings.EqualFold(other[strings.LastIndexByte(other, '.')+1:], name) {
				elsewhere = append(elsewhere, quote(other))
			}
		}
		if len(elsewhere) > 0 {
			return fmt.Errorf("unknown key %s; did you mean %s? Check its indentation", key, strings.Join(elsewhere, " or "))
		}
	}
	if !isNearMiss(name, best, distance) {
		var keys []string
		for _, f := range fieldsOf(t) {
			keys = append(keys, f.name)
		}
		return fmt.Errorf("unknown key %s; the keys here are %s", key, strings.Join(keys, ", "))
	}
	return fmt.Errorf("unknown key %s; did you mean %q?", key, join(parent, best))
}

// isNearMiss reports whether word is a slip or two from best, or one starts the other.
func isNearMiss(word, best string, distance int) bool {
	word, best = strings.ToLower(word), strings.ToLower(best)
	return distance <= min(max(2, len(word)/4), len(word)/2) ||
		len(word) > 2 && (strings.HasPrefix(word, best) || strings.HasPrefix(best, word))
}

func nearest(word string, candidates []string) (best string, distance int) {
	word = strings.ToLower(clip(word))
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		d := levenshtein.ComputeDistance(word, lower)
		if len(word) > 2 && (strings.HasPrefix(word, lower) || strings.HasPrefix(lower, word)) {
			d = min(d, 3)
		}
		if best == "" || d < distance {
			best, distance = candidate, d
		}
	}
	return best, distance
}

func join(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func clip(text string) string { return fmt.Sprintf("%.80s", text) }

// quote makes text from the file safe to show on a terminal.
func quote(text string) string { return fmt.Sprintf("%q", clip(text)) }
