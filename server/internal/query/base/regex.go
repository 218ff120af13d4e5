package base

import (
	"errors"
	"fmt"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A regex is a regular expression literal. Only those that run in linear time are accepted.
type regex struct {
	*query.Regexp
	source string
	global bool
}

func newRegex(source string) (*regex, error) {
	end := strings.LastIndexByte(source, '/')
	r, flags := &regex{source: source}, jsregexp.Flags{}
	for _, flag := range source[end+1:] {
		switch flag {
		case 'g':
			r.global = true
		case 'i':
			flags.IgnoreCase = true
		case 'm':
			flags.Multiline = true
		case 's':
			flags.DotAll = true
		case 'u':
		default:
			return nil, fmt.Errorf("the regular expression flag %q is not supported; g, i, m, s and u are", flag)
		}
	}
	var err error
	switch r.Regexp, err = query.CompileRegexp(theBase, source[1:end], flags); {
	case errors.Is(err, query.ErrTooLarge):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%s cannot be used: %w", query.Quote(source), err)
	case !r.Linear():
		return nil, fmt.Errorf("%s cannot be used (lookaround and backreferences are not supported)", query.Quote(source))
	}
	return r, nil
}

func regexMethods() map[string]function {
	return map[string]function{
		"matches": {arity{1, 1}, func(c call) Value {
			return c.args[0] != nil && c.on.(*regex).Find(c.Budget, c.text(c.args[0]), false) != nil
		}},
	}
}
