package markdown

import "strings"

// Embedded returns what an embed with this subpath shows: the body, a section
// with its heading, or a block with its children. id is that block's "^id",
// which is not shown. As for a link, the first of two namesakes wins.
func (d *Doc) Embedded(subpath string) (shown, id Span, ok bool) {
	if strings.Trim(subpath, "# ") == "" {
		return Span{d.Body, len(d.Text)}, Span{}, true
	}
	if name, isBlock := strings.CutPrefix(subpath, "#^"); isBlock {
		for _, b := range d.namedBlocks() {
			if strings.EqualFold(b.id, strings.TrimSpace(name)) {
				before := trimSpan(d.Text, Span{b.lines.Start, b.caret})
				return b.lines, Span{before.End, b.caret + len("^") + len(b.id)}, true
			}
		}
		return Span{}, Span{}, false
	}
	steps := newOutline(d).walk(headingNames(subpath))
	if len(steps) == 0 {
		return Span{}, Span{}, false
	}
	section := d.sectionAt(steps[len(steps)-1])
	return Span{section.Heading.Span.Start, section.Body.End}, Span{}, true
}
