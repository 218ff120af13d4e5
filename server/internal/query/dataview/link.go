package dataview

import (
	"cmp"
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A link is kept as written, since where it leads depends on who asks.
type link struct {
	target  string
	subpath string // "#Heading", "#^block" or ""
	display string
	embed   bool
	from    string // the note in which it is written; "" is the query's own
	exact   bool   // target is the path of a file that the caller sees
	literal bool   // it stands in the query, where meta and string see it as written
}

type externalLink struct{ url, display string }

func (l externalLink) String() string { return "[" + l.display + "](" + l.url + ")" }

func linkTo(path, subpath string) *link { return &link{target: path, subpath: subpath, exact: true} }

// cleanSubpath drops a heading's punctuation, as Dataview does.
func cleanSubpath(subpath string) string {
	if _, block, isBlock := strings.Cut(subpath, "#^"); isBlock {
		return "#^" + block
	}
	heading, _, _ := strings.Cut(strings.TrimPrefix(subpath, "#"), "#")
	return headingSubpath(heading)
}

func headingSubpath(heading string) string {
	words := strings.FieldsFunc(heading, func(r rune) bool { return !isNameRune(r) })
	if len(words) == 0 {
		return ""
	}
	return "#" + strings.Join(words, " ")
}

func (l *link) kind() string {
	switch {
	case strings.HasPrefix(l.subpath, "#^"):
		return "block"
	case l.subpath != "":
		return "header"
	}
	return "file"
}

// title is the text that a link to destination shows.
func (l *link) title(destination string) string {
	if l.display != "" {
		return l.display
	}
	if l.subpath != "" {
		return noteName(destination) + " > " + strings.TrimLeft(l.subpath, "#^")
	}
	return noteName(destination)
}

func noteName(file string) string {
	return strings.TrimSuffix(file[strings.LastIndexByte(file, '/')+1:], ".md")
}

func isNote(file string) bool {
	return strings.HasSuffix(file, ".md") || strings.EqualFold(path.Ext(file), ".md")
}

// resolve gives the path that a link reaches, or else its target as written.
func (e *evaluator) resolve(l *link) (destination string, found bool) {
	if l.exact {
		return l.target, true
	}
	from := cmp.Or(l.from, e.This)
	if l.target == "" {
		return from, from != ""
	}
	e.Spend(callSteps + len(l.target)/query.WordBytes)
	key := [2]string{l.target, text.FolderOf(from)}
	destination, known := e.resolved[key]
	if !known {
		e.Spend(100 + len(l.target))
		e.Keep(rowBytes + len(l.target))
		destination, _ = e.Vault.Resolve(l.target, from)
		e.resolved[key] = destination
	}
	return cmp.Or(destination, l.target), destination != ""
}

// linkPath is the path that meta and string give.
func (e *evaluator) linkPath(l *link) string {
	if l.literal {
		return l.target
	}
	destination, _ := e.resolve(l)
	return destination
}

// pageOf gives the page of the note that a link reaches, or nil.
func (e *evaluator) pageOf(l *link) Value {
	if destination, found := e.resolve(l); found && isNote(destination) {
		return e.page(destination)
	}
	return nil
}
