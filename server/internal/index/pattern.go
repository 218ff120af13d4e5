package index

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	maxPatternSize = 10000 // instructions
	backtrackLimit = time.Second
)

// pattern is a JavaScript regular expression. Most run in linear time. One with
// lookaround or a backreference needs backtracking, which is tried only on texts
// that pass a looser expression without them.
type pattern struct {
	program   *syntax.Prog
	locator   *regexp.Regexp
	backtrack *regexp2.Regexp // nil if program is exact
	required  *node           // words that every match holds, or nil
}

func compilePattern(source string, keepCase bool) (*pattern, error) {
	flags, options := "(?m)", regexp2.ECMAScript|regexp2.Multiline
	if !keepCase {
		flags, options = "(?mi)", options|regexp2.IgnoreCase
	}
	translated, exact := translate(source)
	tree, err := syntax.Parse(flags+translated, syntax.Perl)
	p := new(pattern)
	if err != nil || !exact {
		var backtrackErr error
		if p.backtrack, backtrackErr = regexp2.Compile(source, options); backtrackErr != nil {
			return nil, fmt.Errorf("the regular expression is not valid (%w); mend it, or put the text in double quotes", backtrackErr)
		}
		p.backtrack.MatchTimeout = backtrackLimit
		if err != nil {
			tree = &syntax.Regexp{Op: syntax.OpEmptyMatch}
		}
	}
	if p.program, err = syntax.Compile(tree.Simplify()); err != nil || len(p.program.Inst) > maxPatternSize {
		return nil, errors.New("the regular expression is too large; use smaller repeat counts")
	}
	if p.backtrack == nil {
		if p.locator, err = regexp.Compile(flags + translated); err != nil {
			return nil, err
		}
	}
	p.required = requiredWords(tree)
	return p, nil
}

// translate rewrites JavaScript's syntax as Go's. If it is not exact, the result matches more.
func translate(source string) (translated string, exact bool) {
	const spaces = `\s\v\p{Z}\x{feff}`
	var out []byte
	var groups []int // for each open group, where to cut it off, or -1 to keep it
	exact = true
	inClass := false
	for i := 0; i < len(source); {
		rest, width, piece := source[i:], 1, source[i:i+1]
		switch {
		case len(rest) >= 6 && rest[:2] == `\u` && rest[2] != '{':
			width, piece = 6, `\x{`+rest[2:6]+`}`
		case strings.HasPrefix(rest, `\u{`):
			width, piece = 2, `\x`
		case strings.HasPrefix(rest, `\s`) && inClass:
			width, piece = 2, spaces
		case strings.HasPrefix(rest, `\s`):
			width, piece = 2, "["+spaces+"]"
		case strings.HasPrefix(rest, `\S`) && !inClass:
			width, piece = 2, "[^"+spaces+"]"
		case len(rest) > 1 && rest[0] == '\\' && !inClass && rest[1]-'1' < 9:
			width, piece, exact = len(rest)-len(strings.TrimLeft(rest[1:], "0123456789")), `(?s:.*)`, false
		case len(rest) > 1 && rest[0] == '\\':
			width, piece = 2, rest[:2]
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[^]"):
			width, piece = 3, `(?s:.)`
		case rest[0] == '[':
			inClass = true
		case isLookaround(rest):
			groups, exact = append(groups, len(out)), false
		case rest[0] == '(':
			groups = append(groups, -1)
		case rest[0] == ')' && len(groups) > 0:
			if cut := groups[len(groups)-1]; cut >= 0 {
				out, piece = out[:cut], "(?:)"
			}
			groups = groups[:len(groups)-1]
		}
		out = append(out, piece...)
		i += width
	}
	return string(out), exact
}

func isLookaround(s string) bool {
	s, found := strings.CutPrefix(s, "(?")
	s = strings.TrimPrefix(s, "<")
	return found && (strings.HasPrefix(s, "=") || strings.HasPrefix(s, "!"))
}

// requiredWords gives a query that holds wherever the expression matches, or nil.
func requiredWords(re *syntax.Regexp) *node {
	const mostWords = 16
	var parts []*node
	switch re.Op {
	case syntax.OpLiteral:
		if lower := foldText(string(re.Rune), false); len(lower) >= shortestFragment {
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

var errBacktracking = errors.New("the regular expression backtracks too much; avoid nested repeats, or do without lookaround and backreferences")

// findBacktracking returns where the first match in text begins, or -1.
func (p *pattern) findBacktracking(text string) (int, error) {
	found, err := p.backtrack.FindAllStringIndex(strings.ReplaceAll(text, "\r\n", "\n"), 1)
	if err != nil {
		return -1, errBacktracking // err itself quotes the note
	}
	if len(found) == 0 {
		return -1, nil
	}
	at := found[0][0]
	for i := 0; i < at && i < len(text); i++ {
		if strings.HasPrefix(text[i:], "\r\n") {
			at++
		}
	}
	return min(at, len(text)), nil
}

// matchStart finds where a match that ends at an offset began, looking only a little way back.
func (p *pattern) matchStart(text string, end int) int {
	const reach = 1024
	from := runeBoundary(text, max(0, end-reach))
	line := from + strings.LastIndexByte(text[from:end], '\n') + 1
	to := lineEnd(text[:runeBoundary(text, min(len(text), end+reach))], end)
	for _, start := range [...]int{line, from} {
		if found := p.locator.FindStringIndex(strings.TrimRight(text[start:to], "\r\n")); found != nil && start+found[0] <= end {
			return start + found[0]
		}
	}
	return runeBoundary(text, max(0, end-1))
}
