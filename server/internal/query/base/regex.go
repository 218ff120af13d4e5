package base

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const maxRegexSize = 2000 // bytes of pattern, and instructions once compiled

// A regex is a JavaScript regular expression, as far as Go's linear-time engine has its syntax.
type regex struct {
	compiled *regexp.Regexp
	source   string
	global   bool
	size     int
}

func newRegex(source string) (*regex, error) {
	if len(source) > maxRegexSize {
		return nil, tooLarge("a regular expression is over %d bytes", maxRegexSize)
	}
	end := strings.LastIndexByte(source, '/')
	r, pattern := &regex{source: source}, translate(source[1:end])
	for _, flag := range source[end+1:] {
		switch flag {
		case 'g':
			r.global = true
		case 'i', 'm', 's':
			pattern = "(?" + string(flag) + ")" + pattern
		case 'u':
		default:
			return nil, fmt.Errorf("the regular expression flag %q is not supported; g, i, m, s and u are", flag)
		}
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used (lookaround and backreferences are not supported): %w", query.Quote(source), err)
	}
	if r.size = expandedSize(parsed); r.size > maxRegexSize {
		return nil, tooLarge("the regular expression %s repeats too much", query.Quote(source))
	}
	r.compiled, err = regexp.Compile(pattern)
	return r, err
}

func expandedSize(r *syntax.Regexp) int {
	size := 1
	if r.Op == syntax.OpLiteral {
		size = len(r.Rune)
	}
	for _, sub := range r.Sub {
		size += expandedSize(sub) * max(1, r.Min, r.Max)
	}
	return size
}

// translate rewrites \uXXXX and \u{…}, which Go spells with an x.
func translate(pattern string) string {
	var out strings.Builder
	for pattern != "" {
		size := 1
		if _, ok := codeUnit(pattern); ok {
			var char string
			char, size = stringChar(pattern)
			fmt.Fprintf(&out, `\x{%x}`, []rune(char)[0])
		} else if strings.HasPrefix(pattern, `\u{`) {
			size = 2
			out.WriteString(`\x`)
		} else {
			if pattern[0] == '\\' {
				size = min(2, len(pattern))
			}
			out.WriteString(pattern[:size])
		}
		pattern = pattern[size:]
	}
	return out.String()
}

// find pays for each match as if it had scanned the whole text, which at worst it does.
func (r *regex) find(e *evaluator, text string, all bool) [][]int {
	cost := 1 + int(min(int64(len(text))*int64(r.size)/4, query.MaxSteps))
	e.Spend(cost)
	most := 1
	if all {
		most += min(e.StepsLeft()/cost, query.MaxValueBytes/query.WordBytes/(1+r.compiled.NumSubexp()))
	}
	matches := r.compiled.FindAllStringSubmatchIndex(text, max(1, most))
	if all && len(matches) >= most {
		e.Exceed("%s matches too often in a text of %d bytes", query.Quote(r.source), len(text))
	}
	e.Spend(cost * len(matches) / query.WordBytes)
	return matches
}

func (r *regex) split(e *evaluator, text string) []string {
	var parts []string
	at := 0
	for _, match := range r.find(e, text, true) {
		if match[1] > 0 && match[0] < len(text) {
			parts, at = append(parts, text[at:match[0]]), match[1]
		}
	}
	return append(parts, text[at:])
}

func (r *regex) replace(e *evaluator, text, with string) string {
	var out strings.Builder
	at := 0
	for _, match := range r.find(e, text, r.global) {
		out.WriteString(text[at:match[0]])
		at = match[1]
		for rest := with; rest != ""; {
			piece, size := r.substitute(rest, text, match)
			out.WriteString(piece)
			rest = rest[size:]
			e.Spend(1)
			e.Allow(float64(out.Len()))
		}
	}
	return out.String() + text[at:]
}

// substitute expands the start of a replacement: $1 to $99, $<name>, $& or $$.
func (r *regex) substitute(with, text string, match []int) (piece string, size int) {
	if with[0] != '$' || len(with) == 1 {
		return with[:1], 1
	}
	group, size, groups := -1, 2, r.compiled.NumSubexp()
	switch first := int(with[1] - '0'); {
	case with[1] == '$':
		return "$", 2
	case with[1] == '&':
		group = 0
	case with[1] == '<':
		if name, _, closed := strings.Cut(with[2:min(len(with), 66)], ">"); closed {
			group, size = r.compiled.SubexpIndex(name), len(name)+3
		}
	case first > 9:
	case len(with) > 2 && isDigit(rune(with[2])) && first*10+int(with[2]-'0') <= groups:
		group, size = first*10+int(with[2]-'0'), 3
	case first > 0 && first <= groups:
		group = first
	}
	switch {
	case group < 0:
		return "$", 1
	case match[2*group] < 0:
		return "", size
	}
	return text[match[2*group]:match[2*group+1]], size
}

func regexMethods() map[string]function {
	return map[string]function{
		"matches": {arity{1, 1}, func(c call) Value {
			return c.args[0] != nil && c.on.(*regex).find(c.evaluator, c.text(c.args[0]), false) != nil
		}},
	}
}
