package markdown

import (
	"fmt"
	"strings"
)

// withFrontmatter runs an edit of the body on content without the frontmatter
// that may open it, and joins that to the note's own: a note has one block.
//
// wholeBody says that content stands for the whole note, so its values win.
// Otherwise lists are united, and two values for another property are an error.
func (d *Doc) withFrontmatter(content string, wholeBody bool, edit func(content string) (string, error)) (string, error) {
	given, rest := d.splitContent(content, wholeBody)
	if given == nil {
		return edit(content)
	}
	edited := d.Text
	if rest != "" || wholeBody {
		var err error
		if edited, err = edit(rest); err != nil {
			return "", err
		}
	}
	block, start := matchEndings(d.Text, given.Text[:given.Body]), textStart(d.Text)
	switch {
	case d.Body == start:
		if !strings.HasSuffix(block, "\n") && len(edited) > start {
			block += lineEnding(edited, block)
		}
		return Apply(edited, insertion(start, block)), nil
	case block == d.Text[start:d.Body]:
		return edited, nil
	}
	var merge PropertyEdit
	for _, p := range given.Properties {
		old, had := d.Properties.Get(p.Name)
		isList := old.Kind == List || p.Value.Kind == List || isTagsKey(p.Name)
		switch {
		case wholeBody || !had || old.Kind == Null:
			merge.Set = append(merge.Set, p)
		case old.equal(p.Value) || p.Value.Kind == Null:
		case isList && old.Kind != Map && p.Value.Kind != Map:
			merge.AddValues = append(merge.AddValues, p)
		default:
			return "", fmt.Errorf("content starts with frontmatter that gives %.*q another value than the note has; "+
				"leave it out, and change properties with note_set_frontmatter", maxChoiceLength, p.Name)
		}
	}
	return EditProperties(edited, merge)
}

// splitContent returns the frontmatter that opens content, perhaps after blank lines, or nil.
func (d *Doc) splitContent(content string, wholeBody bool) (block *Doc, rest string) {
	text := strings.TrimLeft(strings.TrimPrefix(content, bom), "\r\n")
	yaml, body, found := findFrontmatter(text)
	if !found {
		return nil, content
	}
	block = &Doc{Text: text}
	block.readFrontmatter()
	isOwn := matchEndings(d.Text, text[:body]) == d.Text[textStart(d.Text):d.Body]
	// Between two rules, a heading or a paragraph such as "Note: soon" is valid YAML too.
	lines := "\n" + yaml.In(text)
	readsAsProse := strings.Contains(lines, "\n#") || isSpace(byteAt(lines, 1))
	if !isOwn && (len(block.Properties) == 0 || readsAsProse && !wholeBody) {
		return nil, content
	}
	return block, text[body:]
}
