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
	source = markdown.BlankPayload(source)
	doc := markdown.Scan(source)
	return Content{Text: source, Doc: doc, Links: doc.Links}, nil
}

func (note) Skim(source string, wanted func(string) bool) Content {
	source = markdown.BlankPayload(source)
	return Content{Text: source, Doc: markdown.ScanOutline(source, wanted)}
}

func (note) Retarget(source string, retarget Retarget) (string, error) {
	var splices []markdown.Splice
	links := markdown.Scan(source).Links
	wanted := make([]Reference, len(links))
	for i, link := range links {
		to, err := retarget(referenceOf(link))
		if wanted[i] = to; err != nil {
			return "", err
		}
		if to.Target == link.Target && to.Subpath == link.Subpath {
			continue
		}
		edits, err := markdown.Redirect(source, link, to.Target, to.Subpath)
		if err != nil {
			return "", err
		}
		splices = append(splices, edits...)
		if label, ok := renamedLabel(source, link, to.Target); ok && to.Relabel && label.End <= edits[0].Start {
			splices = append(splices, label)
		}
	}
	if len(splices) == 0 {
		return source, nil
	}
	rewritten := markdown.Apply(source, splices...)
	reads := func(link markdown.Link, to Reference) bool {
		return link.Target == to.Target && link.Subpath == to.Subpath
	}
	if !slices.EqualFunc(markdown.Scan(rewritten).Links, wanted, reads) {
		return "", errUnwritable
	}
	return rewritten, nil
}

func referenceOf(link markdown.Link) Reference {
	if link.Markdown {
		return Reference{Target: link.Target, Subpath: link.Subpath, Syntax: MarkdownLink}
	}
	return Reference{Target: link.Target, Subpath: link.Subpath}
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

func splice(start, end int, with string) markdown.Splice {
	return markdown.Splice{Span: markdown.Span{Start: start, End: end}, Text: with}
}
