package query

import (
	"errors"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
)

const maxRegexpSize = 2000 // bytes of pattern, and instructions once compiled

// Regexp is a JavaScript regular expression whose work is paid for from a Budget.
type Regexp struct {
	*jsregexp.Regexp
	source string
	size   int
}

// CompileRegexp reads what stands between an expression's slashes. subject is as for TooLarge.
func CompileRegexp(subject, source string, flags jsregexp.Flags) (*Regexp, error) {
	if len(source) > maxRegexpSize {
		return nil, TooLarge(subject, "a regular expression is over %d bytes", maxRegexpSize)
	}
	compiled, err := jsregexp.Compile(source, flags)
	if errors.Is(err, jsregexp.ErrTooLarge) || err == nil && expandedSize(compiled.Syntax()) > maxRegexpSize {
		return nil, TooLarge(subject, "the regular expression %s repeats too much", Quote(source))
	}
	if err != nil {
		return nil, err
	}
	return &Regexp{compiled, source, expandedSize(compiled.Syntax())}, nil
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

// Size is about the number of its instructions.
func (r *Regexp) Size() int { return r.size }

// Find gives the first match, or all, as FindAll does. It pays for each match as
// if it had scanned the whole text, which at worst it does.
func (r *Regexp) Find(b *Budget, text string, all bool) [][]int {
	cost := 1 + int(min(int64(len(text))*int64(r.size)/4, MaxSteps))
	b.Spend(cost)
	most := 1
	if all {
		most += min(b.StepsLeft()/cost, MaxValueBytes/WordBytes/(1+r.Groups()))
	}
	pay := func() {}
	if !r.Linear() {
		pay = stopwatch(b)
	}
	matches, err := r.FindAll(text, max(1, most), pay)
	if pay(); err != nil {
		b.Exceed("%v", err)
	}
	if all && len(matches) >= most {
		b.Spend(cost * most) // which ends the run, if the budget is what set the bound
		b.Exceed("%s matches too often in a text of %d bytes", Quote(r.source), len(text))
	}
	b.Spend(cost * len(matches) / WordBytes)
	return matches
}

// stopwatch returns a function that pays for the time since it last did. Backtracking cannot be counted in steps.
func stopwatch(b *Budget) func() {
	const step = 20 * time.Nanosecond
	since := time.Now()
	return func() {
		elapsed := time.Since(since)
		since = since.Add(elapsed)
		b.Spend(int(elapsed / step))
	}
}

// Split cuts text at each match. With groups, what they captured stands between the parts.
func (r *Regexp) Split(b *Budget, text string, groups bool) []string {
	var parts []string
	at := 0
	for _, match := range r.Find(b, text, true) {
		if match[1] == 0 || match[0] == len(text) {
			continue
		}
		parts, at = append(parts, text[at:match[0]]), match[1]
		for i := 2; groups && i < len(match); i += 2 {
			parts = append(parts, text[max(match[i], 0):max(match[i+1], 0)])
		}
	}
	return append(parts, text[at:])
}

// Replace replaces the first match, or all, expanding $1 and the like in with.
func (r *Regexp) Replace(b *Budget, text, with string, all bool) string {
	var out strings.Builder
	at := 0
	for _, match := range r.Find(b, text, all) {
		out.WriteString(text[at:match[0]])
		at = match[1]
		for rest := with; rest != ""; {
			piece, size := r.Substitute(rest, text, match)
			out.WriteString(piece)
			rest = rest[size:]
			b.Spend(1)
			b.Allow(float64(out.Len()))
		}
	}
	return out.String() + text[at:]
}
