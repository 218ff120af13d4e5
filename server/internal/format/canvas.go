package format

import (
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// jsonCanvas is a canvas. Its text cards hold Markdown, and its other cards name files by whole paths.
type jsonCanvas struct{}

func holdsMarkdown(ref canvas.Ref) bool { return ref.Field == "text" }
func holdsPath(ref canvas.Ref) bool     { return ref.Field == "file" || ref.Field == "background" }

// Read gives the canvas's decoded strings, each ending a line, in place of its JSON.
func (jsonCanvas) Read(source string) (Content, error) {
	refs, err := canvas.Refs(source)
	if err != nil {
		return Content{}, err
	}
	var (
		content Content
		text    []byte
	)
	for _, ref := range refs {
		at := len(text)
		content.Pieces = append(content.Pieces, Piece{Start: at, Line: ref.Line})
		text = append(append(text, ref.Value...), '\n')
		for _, link := range cardLinks(ref) {
			// The copies let go of the JSON.
			link.Target, link.Subpath = strings.Clone(link.Target), strings.Clone(link.Subpath)
			link.Span, link.Line = markdown.Span{Start: at + link.Span.Start, End: at + link.Span.End}, ref.Line
			content.Links = append(content.Links, link)
		}
	}
	content.Text = string(text)
	return content, nil
}

func cardLinks(ref canvas.Ref) []markdown.Link {
	switch {
	case holdsMarkdown(ref):
		return markdown.Scan(ref.Value).Links
	case holdsPath(ref) && ref.Value != "":
		return []markdown.Link{{Target: "/" + ref.Value, Subpath: ref.Subpath, Embed: true}}
	}
	return nil
}

func (jsonCanvas) Retarget(source string, retarget Retarget) (string, error) {
	refs, err := canvas.Refs(source)
	if err != nil {
		return "", UnparsedError{err}
	}
	subpaths, files := map[int]string{}, 0
	source, err = editStrings(source, refs, func(ref canvas.Ref) (string, error) {
		if holdsMarkdown(ref) {
			return note{}.Retarget(ref.Value, retarget)
		}
		if !holdsPath(ref) {
			return ref.Value, nil
		}
		to, err := retarget(Reference{Target: ref.Value, Subpath: ref.Subpath, Syntax: WholePath})
		if ref.Field == "file" {
			if to.Subpath != ref.Subpath {
				subpaths[files] = to.Subpath
			}
			files++
		}
		return to.Target, err
	})
	if err != nil || len(subpaths) == 0 {
		return source, err
	}
	return canvas.SetSubpaths(source, subpaths), nil
}

func (jsonCanvas) EditMarkdown(source string, edit func(string) (string, error)) (string, error) {
	refs, _ := canvas.Refs(source) // a canvas that is not valid has no cards
	return editStrings(source, refs, func(ref canvas.Ref) (string, error) {
		if holdsMarkdown(ref) {
			return edit(ref.Value)
		}
		return ref.Value, nil
	})
}

func editStrings(source string, refs []canvas.Ref, edit func(canvas.Ref) (string, error)) (string, error) {
	var splices []markdown.Splice
	for _, ref := range refs {
		value, err := edit(ref)
		if err != nil {
			return "", err
		}
		if value != ref.Value {
			splices = append(splices, splice(ref.Start, ref.End, canvas.Quote(value)))
		}
	}
	return markdown.Apply(source, splices...), nil
}
