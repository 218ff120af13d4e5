// Package jsregexp runs JavaScript's regular expressions, which users write in
// searches, in queries and in Obsidian's Excluded files setting.
//
// Translate turns one into Go's syntax, and most then run in linear time. One
// with lookaround or a backreference needs backtracking. That has a time limit,
// and is tried only on texts that pass a looser expression without those parts.
// A caller that must bound its work in steps, as a query language does, uses
// Translate alone and refuses what is not exact.
package jsregexp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

const (
	maxInstructions = 10000
	backtrackLimit  = time.Second
)

// The errors of Compile, and of matching.
var (
	ErrInvalid      = errors.New("the regular expression is not valid")
	ErrTooLarge     = errors.New("the regular expression is too large; use smaller repeat counts")
	ErrBacktracking = errors.New("the regular expression backtracks too much; " +
		"avoid nested repeats, or do without lookaround and backreferences")
)

// Flags are JavaScript's i, m and s.
type Flags struct{ IgnoreCase, Multiline, DotAll bool }

func (f Flags) prefix() (prefix string) {
	if f.IgnoreCase {
		prefix += "(?i)"
	}
	if f.Multiline {
		prefix += "(?m)"
	}
	if f.DotAll {
		prefix += "(?s)"
	}
	return prefix
}

func (f Flags) options() regexp2.RegexOptions {
	options := regexp2.ECMAScript
	if f.IgnoreCase {
		options |= regexp2.IgnoreCase
	}
	if f.Multiline {
		options |= regexp2.Multiline
	}
	if f.DotAll {
		options |= regexp2.Singleline
	}
	return options
}

// Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	tree    *syntax.Regexp
	program *syntax.Prog
	// One of these is set: linear if program is exact.
	linear    *regexp.Regexp
	backtrack *regexp2.Regexp
}

// Compile reads what stands between an expression's slashes.
func Compile(source string, flags Flags) (*Regexp, error) {
	translated, exact := Translate(source, flags)
	tree, err := syntax.Parse(translated, syntax.Perl)
	if err != nil {
		tree, exact = &syntax.Regexp{Op: syntax.OpEmptyMatch}, false
	}
	re := &Regexp{tree: tree}
	if !exact {
		if re.backtrack, err = regexp2.Compile(source, flags.options()); err != nil {
			return nil, fmt.Errorf("%w (%w)", ErrInvalid, err)
		}
		re.backtrack.MatchTimeout = backtrackLimit
	}
	if re.program, err = syntax.Compile(tree.Simplify()); err != nil || len(re.program.Inst) > maxInstructions {
		return nil, ErrTooLarge
	}
	if exact {
		if re.linear, err = regexp.Compile(translated); err != nil {
			return nil, err
		}
	}
	return re, nil
}

// Syntax gives an expression that matches wherever re does, and perhaps elsewhere.
func (re *Regexp) Syntax() *syntax.Regexp { return re.tree }

// Match reports whether a short text, such as a path, holds a match.
func (re *Regexp) Match(s string) (bool, error) {
	if re.linear != nil {
		return re.linear.MatchString(s), nil
	}
	at, err := re.findBacktracking(s)
	return at >= 0, err
}

// Finder looks for an expression in many long texts, and gets faster as it goes.
// It is for one goroutine.
type Finder struct {
	re        *Regexp
	automaton *automaton
}

// Finder returns a new Finder of re.
func (re *Regexp) Finder() *Finder { return &Finder{re, newAutomaton(re.program)} }

// Find returns an offset in or just after the first match, or -1. It reads CRLF as LF.
func (f *Finder) Find(ctx context.Context, s string) (int, error) {
	at, err := f.automaton.firstEnd(ctx, s)
	if at < 0 || f.re.backtrack == nil {
		return at, err
	}
	if err := ctx.Err(); err != nil {
		return -1, err
	}
	return f.re.findBacktracking(s)
}

// findBacktracking returns where the first match begins, or -1.
func (re *Regexp) findBacktracking(s string) (int, error) {
	found, err := re.backtrack.FindAllStringIndex(strings.ReplaceAll(s, "\r\n", "\n"), 1)
	if err != nil {
		return -1, ErrBacktracking // err itself quotes the text
	}
	if len(found) == 0 {
		return -1, nil
	}
	at := found[0][0]
	for i := 0; i < at && i < len(s); i++ {
		if strings.HasPrefix(s[i:], "\r\n") {
			at++
		}
	}
	return min(at, len(s)), nil
}

// MatchStart turns an offset from Find into where that match began, looking only a little way back.
func (re *Regexp) MatchStart(s string, at int) int {
	const reach = 1024
	if re.linear == nil {
		return at
	}
	from := text.RuneStart(s, max(0, at-reach))
	line := from + strings.LastIndexByte(s[from:at], '\n') + 1
	to := text.LineEnd(s[:text.RuneStart(s, min(len(s), at+reach))], at)
	for _, start := range [...]int{line, from} {
		found := re.linear.FindStringIndex(strings.TrimRight(s[start:to], "\r\n"))
		if found != nil && start+found[0] <= at {
			return start + found[0]
		}
	}
	return text.RuneStart(s, max(0, at-1))
}
