package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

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
	regex         *jsregexp.Regexp // nil if both are literal
	finder        *jsregexp.Finder
	failure       error // of mayBeIn, which then looks no further
}

func newPattern(find, content string, isRegex bool) (*pattern, error) {
	p := &pattern{find: strings.ReplaceAll(find, "\r\n", "\n"), content: content}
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
		firstLine, _, _ := strings.Cut(p.find, "\n")
		return strings.Contains(text, firstLine)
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
	}
	for at := 0; p.regex == nil && len(matches) < mostMatches; at += len(p.find) {
		next := strings.Index(body[at:], p.find)
		if next < 0 {
			break
		}
		at += next
		matches = append(matches, []int{at, at + len(p.find)})
	}
	room := mostInserted
	for _, match := range matches {
		content := p.expand(body, match, room)
		if room -= len(content); room < 0 || len(matches) == mostMatches {
			return nil, errManyMatches
		}
		splices = append(splices, markdown.Splice{Span: markdown.Span{Start: match[0], End: match[1]}, Text: content})
	}
	return splices, cmp.Or(err, ctx.Err())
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
