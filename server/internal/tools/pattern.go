package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Bounds on what one replacement may do to one note.
const (
	mostMatches  = 100_000
	mostInserted = 64 << 20
)

var errManyMatches = errors.New("the replacement matches too often in one note, or adds too much; make find more exact")

// pattern is what vault_replace looks for, and what it writes. It is for one goroutine.
type pattern struct {
	find, content string
	forms         []string         // of a literal find, composed and decomposed
	regex         *jsregexp.Regexp // nil if both are literal
	finder        *jsregexp.Finder
	failure       error // of mayBeIn, which then looks no further
}

func newPattern(find, content string, isRegex bool) (*pattern, error) {
	p := &pattern{find: strings.ReplaceAll(find, "\r\n", "\n"), content: content}
	p.forms = slices.Compact(slices.Sorted(slices.Values([]string{p.find, norm.NFC.String(p.find), norm.NFD.String(p.find)})))
	empty := find == ""
	if isRegex && !empty {
		var err error
		if p.regex, err = jsregexp.Compile(p.find, jsregexp.Flags{Multiline: true}); err != nil {
			return nil, fault.InvalidArgument.Errorf("%w", err)
		}
		p.finder = p.regex.Finder()
		empty, _ = p.regex.Match("")
	}
	if empty {
		return nil, fault.InvalidArgument.Errorf("find matches the empty text, and so everywhere; give at least one character to replace")
	}
	return p, nil
}

// mayBeIn rules out most notes quickly.
func (p *pattern) mayBeIn(ctx context.Context, text string) bool {
	if p.regex == nil {
		return slices.ContainsFunc(p.forms, func(form string) bool {
			firstLine, _, _ := strings.Cut(form, "\n")
			return strings.Contains(text, firstLine)
		})
	}
	at := -1
	if p.failure == nil {
		at, p.failure = p.finder.Find(ctx, text)
	}
	return at >= 0
}

// splices returns the replacements in a body.
func (p *pattern) splices(ctx context.Context, body string) (splices []markdown.Splice, err error) {
	var matches [][]int
	if p.regex != nil {
		matches, err = p.regex.FindAll(body, mostMatches, func() {})
	} else {
		matches = p.literalMatches(body)
	}
	room := mostInserted
	for _, match := range matches {
		content := p.expand(body, match, room)
		if room -= len(content); room < 0 || len(matches) >= mostMatches {
			return nil, errManyMatches
		}
		splices = append(splices, markdown.Splice{Span: markdown.Span{Start: match[0], End: match[1]}, Text: content})
	}
	return splices, cmp.Or(err, ctx.Err())
}

// literalMatches finds the text in either Unicode form, and never a letter without its accent.
func (p *pattern) literalMatches(body string) (matches [][]int) {
	for _, form := range p.forms {
		for at := 0; len(matches) < mostMatches; {
			next := strings.Index(body[at:], form)
			if next < 0 {
				break
			}
			if at += next + len(form); !composes(form, body[at:]) {
				matches = append(matches, []int{at - len(form), at})
			}
		}
	}
	if len(matches) >= mostMatches {
		return matches
	}
	slices.SortFunc(matches, func(a, b []int) int { return a[0] - b[0] })
	end := 0
	return slices.DeleteFunc(matches, func(match []int) bool {
		overlaps := match[0] < end
		end = max(end, match[1])
		return overlaps
	})
}

// composes reports whether the first character of rest makes one letter with the end of text.
func composes(text, rest string) bool {
	next := norm.NFC.PropertiesString(rest[:min(len(rest), utf8.UTFMax)] + " ")
	if next.BoundaryBefore() {
		return false
	}
	mark := rest[:next.Size()]
	return norm.NFC.String(text+mark) != norm.NFC.String(text)+mark
}

// expand returns the text for one match, stopping once it is longer than room.
func (p *pattern) expand(body string, match []int, room int) string {
	if p.regex == nil {
		return p.content
	}
	var out strings.Builder
	for rest := p.content; rest != "" && out.Len() <= room; {
		piece, size := p.regex.Substitute(rest, body, match)
		out.WriteString(piece)
		rest = rest[size:]
	}
	return out.String()
}

// patternFault gives a code to an error of matching.
func patternFault(ctx context.Context, err error) error {
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errManyMatches):
		return fault.TooLarge.Errorf("%w", err)
	}
	return fault.InvalidArgument.Errorf("%w", err)
}
