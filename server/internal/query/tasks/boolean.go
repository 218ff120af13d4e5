package tasks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// The delimiters that may wrap the filters of a line. The first one decides for all.
const openers, closers = `([{"`, `)]}"`

var booleanStart = text.LazyRegexp(`^(?:NOT\s*)*[(\[{"]`)

// filterEnds finds, for each kind of delimiter, where a filter's text ends. That
// text may hold delimiters itself, so they count only before an operator or the end.
var filterEnds = func() (ends []func() *regexp.Regexp) {
	for i := range len(openers) {
		opener, closer := `\`+openers[i:i+1], `\`+closers[i:i+1]
		ends = append(ends, text.LazyRegexp(`\s*`+closer+`[\s`+closer+`]*(?:$|(?:AND|OR|XOR)\s*(?:NOT\s*)*`+opener+`)`))
	}
	return ends
}()

func isBoolean(text string) bool { return booleanStart().MatchString(text) }

// booleanParser reads a line of filters joined by operators.
type booleanParser struct {
	statement statement
	kind      int // of delimiter
	at, depth int
	// operand reads the filter in a part of the line.
	operand func(start, end int) (filter, error)
}

func (p *parser) boolean() (filter, error) {
	return parseBoolean(p.statement, func(start, end int) (filter, error) {
		f, err := p.filterAt(start, end)
		return func(t *item) bool {
			p.budget.Spend(1)
			return f(t)
		}, err
	})
}

func parseBoolean(s statement, operand func(start, end int) (filter, error)) (filter, error) {
	opener := s.text[len(booleanStart().FindString(s.text))-1]
	b := booleanParser{statement: s, kind: strings.IndexByte(openers, opener), operand: operand}
	f, err := b.joined(0)
	if b.skipSpace(); err == nil && b.at < len(s.text) {
		return nil, s.errorf(b.at, "expected AND, OR, XOR or the end of the line; if a filter's text ends in %c, wrap the filters in another of %s",
			closers[b.kind], `( ), [ ], { } and " "`)
	}
	return f, err
}

func (b *booleanParser) skipSpace() {
	b.at = len(b.statement.text) - len(strings.TrimLeft(b.statement.text[b.at:], " \t"))
}

func (b *booleanParser) take(word string) bool {
	b.skipSpace()
	taken := strings.HasPrefix(b.statement.text[b.at:], word)
	if taken {
		b.at += len(word)
	}
	return taken
}

// operators are in the order in which they bind, the loosest first.
var operators = []string{"OR", "AND", "XOR"}

func (b *booleanParser) joined(level int) (filter, error) {
	if level == len(operators) {
		return b.wrapped()
	}
	var parts []filter
	for more := true; more; more = b.take(operators[level]) {
		part, err := b.joined(level + 1)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	switch {
	case len(parts) == 1:
		return parts[0], nil
	case operators[level] == "OR":
		return func(t *item) bool { return slices.ContainsFunc(parts, func(f filter) bool { return f(t) }) }, nil
	case operators[level] == "AND":
		return func(t *item) bool { return !slices.ContainsFunc(parts, func(f filter) bool { return !f(t) }) }, nil
	}
	return func(t *item) (odd bool) {
		for _, f := range parts {
			odd = odd != f(t)
		}
		return odd
	}, nil
}

// wrapped reads what stands between two delimiters, with any NOT before it.
func (b *booleanParser) wrapped() (f filter, err error) {
	s, opener, closer := b.statement, openers[b.kind:b.kind+1], closers[b.kind:b.kind+1]
	negated := false
	for b.take("NOT") {
		negated = !negated
	}
	if !b.take(opener) {
		return nil, s.errorf(b.at, "expected %s; each filter of a line is wrapped in the same kind of delimiter", opener)
	}
	if b.depth++; b.depth > query.MaxDepth {
		return nil, query.TooLarge(subject, "its filters are nested over %d deep", query.MaxDepth)
	}
	b.skipSpace()
	rest := s.text[b.at:]
	if strings.HasSuffix(booleanStart().FindString(rest), opener) {
		f, err = b.joined(0)
	} else if end := filterEnds[b.kind]().FindStringIndex(rest); end != nil {
		f, err = b.operand(b.at, b.at+end[0])
		b.at += end[0]
	} else if stray := strings.LastIndex(rest, closer); stray >= 0 {
		return nil, s.errorf(b.at+stray+1, "expected AND, OR or XOR in capitals, and then a filter in %s %s", opener, closer)
	} else {
		b.at = len(s.text)
	}
	if err != nil {
		return nil, err
	}
	if b.depth--; !b.take(closer) {
		return nil, s.errorf(b.at, "expected %s", closer)
	}
	if negated {
		return not(f), nil
	}
	return f, nil
}
