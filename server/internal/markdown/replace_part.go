package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// replaceSection puts content under a heading in place of what is there. What a
// caller may have copied from the tail is not doubled, and a lane stays complete.
func (d *Doc) replaceSection(section Section, content string) (string, error) {
	same := func(content string) bool { return matchEndings(d.Text, content) == section.Body.In(d.Text) }
	if same(content) {
		return d.Text, nil
	}
	return d.withFrontmatter(content, false, func(content string) (string, error) {
		doc, content := d, d.withoutTail(content)
		if text, rest := d.takeDefinitions(content); section.Body.End <= d.definitions {
			if content = rest; text != d.Text {
				doc = scanBlocks(text)
			}
		}
		if same(content) {
			return doc.Text, nil
		}
		if lane, ok := d.laneAt(section.Body.Start); ok && lane.Complete && (content == "" || startsWithItem(content)) {
			content = d.Text[section.Body.Start:lane.marker.End] + content
		}
		placed, err := doc.place(placement{at: section.Body, content: content})
		return placed.Text, err
	})
}

// replaceBlock keeps the block's id, and a list item's marker unless content brings its own.
func (d *Doc) replaceBlock(b namedBlock, content string) (string, error) {
	if matchEndings(d.Text, content) == b.text.In(d.Text) {
		return d.Text, nil
	}
	return d.withFrontmatter(content, false, func(content string) (edited string, err error) {
		content = strings.TrimRight(matchEndings(d.Text, content), "\r\n")
		if caret := blockIDStart(content); caret >= 0 && strings.EqualFold(content[caret+1:], b.id) {
			content = strings.TrimRight(content[:caret], " \t\r\n")
		}
		lines := wholeLines(d.Text, Span{b.text.Start, b.caret + 1})
		if lines.Start >= d.data && d.Kind == Drawing { // a text element, whose text is not Markdown
			return Apply(d.Text, Splice{b.text, content}), nil
		}
		for _, written := range d.blockSpellings(b, lines, content) {
			var placed Placed
			if placed, err = d.place(placement{at: lines, content: written}); err != nil {
				continue
			}
			if _, err = scanBlocks(placed.Text).findBlock(b.id); err == nil || content == "" {
				return placed.Text, nil
			}
			err = fmt.Errorf("with this content the block would lose its id ^%s; close any code or comment in it", b.id)
		}
		return "", err
	})
}

// blockSpellings returns what a block's lines could become, the most literal first.
func (d *Doc) blockSpellings(b namedBlock, lines Span, content string) []string {
	if content == "" {
		return []string{""}
	}
	text, target, eol := d.Text, b.text, lineEnding(d.Text)
	hasMarker := b.inItem && startsWithItem(content)
	if hasMarker {
		content = strings.TrimLeft(content, " \t")
		target.Start = skip(text, lines.Start, func(c byte) bool { return isBlank(c) || c == '>' })
	}
	head, id := text[lines.Start:target.Start], text[b.caret:lines.End]
	gap := text[target.End:b.caret]
	if gap == "" {
		gap = " "
	}
	// Later lines may have to stay in the item or the quote. After code, say, an id needs a paragraph of its own.
	margin := marginUnder(head)
	inside := head + strings.ReplaceAll(content, "\n", "\n"+margin)
	return slices.Compact([]string{
		head + content + gap + id,
		inside + gap + id,
		inside + eol + strings.TrimRight(margin, " \t") + eol + margin + id,
	})
}

// marginUnder returns what must start a line to stay inside the containers that head opens.
func marginUnder(head string) string {
	if box := strings.IndexByte(head, '['); box >= 0 {
		head = head[:box]
	}
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, head)
}
