package base

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	yamlPlace = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	// The YAML library counts the lines of these faults from 0, and of the others from 1.
	yamlGrammarFault = regexp.MustCompile(`^did not find expected (?:','|'-'|key|node content|<document)`)
)

// invalidYAML restates the library's error. Its line is where the list, mapping or string at fault begins.
func invalidYAML(err error) error {
	problem, line := err.Error(), 0
	if place := yamlPlace.FindStringSubmatch(problem); place != nil {
		problem = problem[len(place[0]):]
		line, _ = strconv.Atoi(place[1])
	}
	if yamlGrammarFault.MatchString(problem) {
		line++
	}
	return fmt.Errorf("the base is not valid YAML at or after line %d: %s; "+
		"an expression that starts with ! or a quote must be quoted whole", max(line, 1), problem)
}

// mistyped names a fault that pasting or an editor leaves in a base's YAML. YAML's
// own message would blame something else, or it would read the text another way.
// A tab or a fence can be part of a valid text, so they count only if it is not.
func mistyped(source string, valid bool) error {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		number++
		rest := strings.TrimLeft(line, " \t\u00a0")
		for strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "-\u00a0") {
			rest = strings.TrimLeft(rest[1:], " \u00a0")
		}
		indent := line[:len(line)-len(rest)]
		key, value, _ := strings.Cut(rest, ":")
		afterKey := strings.HasPrefix(value, "\u00a0") && !strings.ContainsAny(key, `"'(#`)
		switch {
		case strings.TrimSpace(rest) == "":
		case strings.Contains(indent, "\u00a0") || afterKey:
			return fmt.Errorf("line %d has a non-breaking space (U+00A0), as text copied from a web page often has, "+
				"where YAML needs a plain one; replace them all with spaces", number)
		case valid:
		case strings.HasPrefix(rest, "```") || strings.HasPrefix(rest, "~~~"):
			return fmt.Errorf("line %d is a code fence, which belongs only around a base in a note; "+
				"remove the fence lines, so that only the YAML is left", number)
		case strings.Contains(indent, "\t"):
			return fmt.Errorf("line %d is indented with a tab, which YAML does not allow; indent with spaces", number)
		}
	}
	return nil
}
