package template

import (
	"strings"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
)

// Templater is what its commands can know.
type Templater struct {
	Path string // of the note being made
	// Properties are that note's own, not the template's.
	Properties markdown.Properties
	Now        time.Time
	Locale     *moment.Locale
	// MaxBytes, if set, has Run stop as soon as its text is longer than this.
	MaxBytes int
}

// Skipped is a command that was left as text.
type Skipped struct {
	Command string // as written
	Reason  error
}

// Run replaces each command that only computes with its result.
func (t Templater) Run(template string) (text string, skipped []Skipped) {
	var out strings.Builder
	for t.MaxBytes == 0 || out.Len() <= t.MaxBytes {
		before, rest, opened := strings.Cut(template, "<%")
		if !opened {
			return out.String() + template, skipped
		}
		inner, after, closed := strings.Cut(rest, "%>")
		if !closed {
			return out.String() + template, append(skipped, Skipped{"<%" + rest, errUnclosed})
		}
		command := splitCommand(inner)
		if result, err := t.evaluate(command.code); err != nil {
			skipped = append(skipped, Skipped{"<%" + inner + "%>", err})
			out.WriteString(before + "<%" + inner + "%>")
			template = after
		} else {
			out.WriteString(command.trimBefore(before) + result)
			template = command.trimAfter(after)
		}
	}
	return out.String(), skipped
}

// command is a tag's code, and the marks at its ends: '-' removes one line break, '_' all white space.
type command struct {
	code          string
	before, after byte
}

func splitCommand(inner string) (c command) {
	if inner != "" && (inner[0] == '-' || inner[0] == '_') {
		c.before, inner = inner[0], inner[1:]
	}
	if last := len(inner) - 1; last >= 0 && (inner[last] == '-' || inner[last] == '_') {
		c.after, inner = inner[last], inner[:last]
	}
	c.code = inner
	return c
}

func (c command) trimBefore(text string) string {
	if c.before == '_' {
		return strings.TrimRightFunc(text, unicode.IsSpace)
	}
	if line, broken := strings.CutSuffix(text, "\n"); broken && c.before == '-' {
		return strings.TrimSuffix(line, "\r")
	}
	return text
}

func (c command) trimAfter(text string) string {
	if c.after == '_' {
		return strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if rest, broken := strings.CutPrefix(strings.TrimPrefix(text, "\r"), "\n"); broken && c.after == '-' {
		return rest
	}
	return text
}
