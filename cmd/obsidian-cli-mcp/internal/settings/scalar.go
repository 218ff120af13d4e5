package settings

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

const maxTextBytes = 4096

// scalar converts a node for a field that holds a single value.
func scalar(node *yaml.Node, f field) (any, error) {
	switch {
	case isDuration(f.typ):
		if d, err := time.ParseDuration(node.Value); err != nil || d <= 0 {
			return nil, expected("a duration above zero with a unit of ms, s, m or h, such as 30s or 720h", node)
		}
		return node.Value, nil
	case f.typ.Kind() == reflect.Bool:
		if node.ShortTag() != "!!bool" {
			return nil, expected("true or false", node)
		}
		return strings.EqualFold(node.Value, "true"), nil
	case f.typ.Kind() == reflect.String:
		value, err := text(node)
		if err != nil {
			return nil, err
		}
		return value, checkChoice(value, f.choices)
	}
	// Always decimal: YAML would read 0100 as 64.
	n, err := strconv.ParseInt(strings.ReplaceAll(node.Value, "_", ""), 10, f.typ.Bits())
	if err != nil || n < 0 || node.Style != 0 {
		return nil, expected("a whole number that is not negative, without quotes or a unit", node)
	}
	return n, nil
}

func text(node *yaml.Node) (string, error) {
	switch node.ShortTag() {
	case "!!str", "!!int", "!!float", "!!timestamp": // a folder may be called 2024 or 01.10
	default:
		if node.Style&yaml.TaggedStyle != 0 {
			return "", fmt.Errorf("%s is read as a YAML tag; put text that starts with ! in quotes", quote(node.Tag))
		}
		return "", expected("text", node)
	}
	// Each of these would give a rule that looks right and matches nothing.
	value := strings.TrimFunc(node.Value, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
	if len(value) > maxTextBytes {
		return "", fmt.Errorf("the value is longer than %d bytes; check for a missing quote", maxTextBytes)
	}
	if strings.ContainsFunc(value, unicode.IsControl) {
		return "", fmt.Errorf("%s holds a control character; put a path with backslashes in 'single quotes'", quote(value))
	}
	if node.Style == 0 && startsWithCurlyQuote(value) {
		return "", errors.New("the value is in curly quotes, which YAML takes for part of it; use straight ones")
	}
	return value, nil
}

func startsWithCurlyQuote(value string) bool { return strings.IndexAny(value, "“”„‘’") == 0 }

func expected(want string, node *yaml.Node) error {
	found := quote(node.Value)
	switch node.Kind {
	case yaml.SequenceNode:
		found = "a list"
	case yaml.MappingNode:
		found = "keys with values"
	}
	return fmt.Errorf("expected %s, but found %s", want, found)
}
