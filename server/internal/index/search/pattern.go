package search

import (
	"errors"
	"fmt"
	"regexp/syntax"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// pattern is a regular expression of a query.
type pattern struct {
	*jsregexp.Regexp
	required *node // words that every match holds, or nil
}

func compilePattern(source string, keepCase bool) (*pattern, error) {
	re, err := jsregexp.Compile(source, jsregexp.Flags{Multiline: true, IgnoreCase: !keepCase})
	if errors.Is(err, jsregexp.ErrInvalid) {
		return nil, fmt.Errorf("%w; mend it, or put the text in double quotes", err)
	}
	if err != nil {
		return nil, err
	}
	return &pattern{re, requiredWords(re.Syntax())}, nil
}

// requiredWords gives a query that holds wherever the expression matches, or nil.
func requiredWords(re *syntax.Regexp) *node {
	const mostWords = 16
	var parts []*node
	switch re.Op {
	case syntax.OpLiteral:
		if lower := terms.Fold(string(re.Rune), false); len(lower) >= shortestFragment {
			return &node{op: opText, needle: &needle{text: lower, lower: lower}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return requiredWords(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return requiredWords(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if part := requiredWords(sub); part != nil && len(parts) < mostWords {
				parts = append(parts, part)
			}
		}
		if len(parts) > 0 {
			return combine(opAll, parts)
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			part := requiredWords(sub)
			if part == nil || len(parts) == mostWords {
				return nil
			}
			parts = append(parts, part)
		}
		return combine(opAny, parts)
	}
	return nil
}
