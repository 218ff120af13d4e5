package format

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

var errUnwritable = errors.New("the new name cannot be written inside a link")

// note is a Markdown file.
type note struct{}

func (note) Read(source string) (Content, error) {
	doc := markdown.Scan(source)
	return Content{Text: source, Doc: doc, Links: doc.Links}, nil
}

func (note) Retarget(source string, targets Targets) (string, error) {
	var splices []markdown.Splice
	links := markdown.Scan(source).Links
	wanted := make([]string, len(links))
	for i, link := range links {
		target, err := targets.Link(link.Target, link.Markdown)
		if wanted[i] = target; err != nil {
			return "", err
		}
		if target == link.Target {
			continue
		}
		splice, err := markdown.Retarget(source, link, target)
		if err != nil {
			return "", err
		}
		splices = append(splices, splice)
		if label, ok := renamedLabel(source, link, target); ok && label.End <= splice.Start {
			splices = append(splices, label)
		}
	}
	if len(splices) == 0 {
		return source, nil
	}
	rewritten := markdown.Apply(source, splices...)
	reads := func(link markdown.Link, target string) bool { return link.Target == target }
	if !slices.EqualFunc(markdown.Scan(rewritten).Links, wanted, reads) {
		return "", errUnwritable
	}
	return rewritten, nil
}

// renamedLabel follows Obsidian in turning [Old](Old.md) into [New](New.md).
func renamedLabel(source string, link markdown.Link, target string) (markdown.Splice, bool) {
	old, renamed := strings.TrimSuffix(path.Base(link.Target), Note), strings.TrimSuffix(path.Base(target), Note)
	showsName := link.Markdown && !link.InProperty && strings.HasPrefix(source[link.Span.Start:], "["+old+"](")
	if !showsName || strings.ContainsAny(renamed, "[]\\`<|$") {
		return markdown.Splice{}, false
	}
	start := link.Span.Start + 1
	return splice(start, start+len(old), renamed), true
}

func (note) EditMarkdown(source string, edit func(string) (string, error)) (string, error) {
	return edit(source)
}

func (note) ReplaceSubpaths(source string, _ func(string) bool, _ func(string) (string, error)) (string, error) {
	return source, nil
}

func splice(start, end int, with string) markdown.Splice {
	return markdown.Splice{Span: markdown.Span{Start: start, End: end}, Text: with}
}
