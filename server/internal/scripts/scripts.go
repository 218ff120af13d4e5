// Package scripts finds the JavaScript in a note that a plugin would run. Such
// code has all the rights of the app, so it would get round every path rule.
//
// The search is by text, and errs on the side of finding. Obsidian's parser is
// not ours, so code is not passed over because it seems to lie in a comment or
// in another code block.
package scripts

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Runner is a plugin that runs code.
type Runner string

// The plugins whose code is found.
const (
	Templater  Runner = "Templater"
	Dataview   Runner = "Dataview"
	Tasks      Runner = "Tasks"
	Excalidraw Runner = "Excalidraw"
)

// Script is a piece of code, as written.
type Script struct {
	Runner Runner
	Code   string
}

// Syntax is how a vault has Dataview mark JavaScript. The usual marks always count as well.
type Syntax struct{ Keyword, InlinePrefix string }

// Find returns the scripts in a note.
func (s Syntax) Find(note string) []Script {
	found := slices.Concat(templaterTags(note), s.blocks(note), s.inline(note))
	if strings.Contains(note, onloadProperty) && strings.HasPrefix(strings.TrimPrefix(note, "\ufeff"), "---") {
		if code, ok := markdown.Scan(note).Properties.Get(onloadProperty); ok {
			found = append(found, Script{Excalidraw, onloadProperty + ": " + code.Text})
		}
	}
	return found
}

const onloadProperty = "excalidraw-onload-script"

var (
	escaped = regexp.MustCompile(`\\([[:punct:]])`)
	htmlTag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
)

// FindDisguised is Find for a writer who may be hiding code. Some plugins read
// the page that Obsidian draws, in which escapes, entities and HTML are decoded.
func (s Syntax) FindDisguised(note string) []Script {
	decoded := html.UnescapeString(escaped.ReplaceAllString(note, "$1"))
	found := s.Find(note)
	if decoded != note {
		found = append(found, s.Find(decoded)...)
	}
	for _, element := range codeElements(note) {
		opening, _, _ := strings.Cut(strings.ToLower(html.UnescapeString(element)), ">")
		shown := html.UnescapeString(htmlTag.ReplaceAllString(element, ""))
		isBlock := slices.ContainsFunc(s.keywords(), func(keyword string) bool { return strings.Contains(opening, keyword) })
		if isBlock || s.opensInline(shown) {
			found = append(found, Script{Dataview, element})
		} else if strings.Contains(opening, "tasks") {
			found = append(found, taskFunctions(shown)...)
		}
	}
	return found
}

// Added returns the scripts of after that before lacks, each as often as it is new.
func Added(before, after []Script) (added []Script) {
	had := map[Script]int{}
	for _, script := range before {
		had[script]++
	}
	for _, script := range after {
		if had[script]--; had[script] < 0 {
			added = append(added, script)
		}
	}
	return added
}

// templaterTags finds the closed tags. One that is open stops Templater, and becomes a script when it is closed.
func templaterTags(note string) (found []Script) {
	for {
		_, rest, opened := strings.Cut(note, "<%")
		code, after, closed := strings.Cut(rest, "%>")
		if !opened || !closed {
			return found
		}
		found, note = append(found, Script{Templater, "<%" + code + "%>"}), after
	}
}

var codeElement = regexp.MustCompile(`(?is)<code\b.*?(?:</code>|$)`)

func codeElements(note string) []string { return codeElement.FindAllString(note, -1) }
