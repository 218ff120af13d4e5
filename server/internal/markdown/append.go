package markdown

import "strings"

// Append adds content at the end of the note, above any tail, or after the last
// text of a heading's section. It starts a new line unless inline, and at the
// end of the file adds nothing after content.
func Append(text, content, heading string, inline bool) (string, error) {
	doc := scanBlocks(text)
	return doc.withFrontmatter(content, false, func(content string) (string, error) {
		p, err := doc.atEnd(heading, content)
		if err != nil || content == "" {
			return text, err
		}
		p.bare = true
		// The line ending of the file's last line is taken at its word.
		if endedLine := heading == "" && p.at.End == len(text) && endsLine(text); inline && !endedLine {
			return doc.continueLine(p, heading != "")
		}
		placed, err := doc.place(p)
		return placed.Text, err
	})
}

// AppendLines is Append for whole lines that hold no frontmatter, and says where they went.
func AppendLines(text, content, heading string) (Placed, error) {
	doc := scanBlocks(text)
	p, err := doc.atEnd(heading, content)
	if err != nil {
		return Placed{}, err
	}
	return doc.place(p)
}

// atEnd finds the place for content at the end of a section, or with no heading of the body.
func (d *Doc) atEnd(heading, content string) (placement, error) {
	text, tail := d.Text, d.Tail()
	body, laneStart := Span{d.Body, tail}, tail
	if heading != "" {
		section, err := d.Section(heading)
		if err != nil {
			return placement{}, err
		}
		body, laneStart = section.Body, section.Body.Start
	}
	at := endOfText(text, body)
	lane, inLane := d.laneAt(laneStart)
	switch reachesTail := skip(text, body.End, isSpace) == skip(text, tail, isSpace); {
	case heading == "" && tail == len(text):
		at = tail
		if inLane && startsWithItem(content) && lane.Cards != nil {
			at = lane.End(text)
		}
	case inLane && startsWithItem(content):
		at = lane.End(text)
	case reachesTail && tail == d.definitions && tail < d.data && onlyDefinitions(content):
		at = endOfText(text, Span{tail, d.data})
	case body.End < len(text):
		at = d.aboveClosingRule(Span{body.Start, at})
	}
	if inLane {
		content = lane.WithBullet(content)
	}
	return placement{at: Span{at, at}, content: content}, nil
}

// aboveClosingRule returns the end of a section's text without the rule that
// parts it from what follows. A rule directly under the heading only adorns that.
func (d *Doc) aboveClosingRule(body Span) int {
	last, ok := d.lineAbove(body.End)
	if !ok || last.leaf.kind != rule || last.in != nil || last.Start <= body.Start {
		return body.End
	}
	return endOfText(d.Text, Span{body.Start, last.Start})
}

// continueLine adds the first line of content to the line above its place, before
// any block id. A line that more text would spoil, such as a fence, is left alone.
func (d *Doc) continueLine(p placement, inSection bool) (string, error) {
	text := d.Text
	last, ok := d.lineAbove(p.at.Start)
	if !ok || !canContinue(text, last, inSection) {
		placed, err := d.place(p)
		return placed.Text, err
	}
	content := matchEndings(text, p.content)
	end, next := lineEnd(text, lineStart(text, p.at.Start-1))
	firstEnd, restStart := lineEnd(content, 0)
	at := end
	if caret := blockIDStart(trimSpan(text, Span{0, end}).In(text)); caret >= 0 && !last.leaf.verbatim() {
		caret += skip(text, 0, isSpace)
		at = trimSpan(text, Span{last.Start, caret}).End
		if at == caret { // an embed's id needs no space, but one after text does
			content, firstEnd, restStart = content[:firstEnd]+" "+content[firstEnd:], firstEnd+1, restStart+1
		}
	}
	if rest := content[restStart:]; strings.TrimSpace(rest) != "" && !last.leaf.unclosed() {
		text, next = Apply(text, insertion(at, content[:firstEnd])), next+firstEnd
		if next == len(text) && !endsLine(text) {
			text += content[firstEnd:restStart]
			next = len(text)
		}
		placed, err := scanBlocks(text).place(placement{at: Span{next, next}, content: rest, bare: true})
		return placed.Text, err
	}
	rest := content[firstEnd:]
	if next > end {
		rest = strings.TrimSuffix(rest, text[end:next])
	}
	return Apply(text, insertion(at, content[:firstEnd]), insertion(end, rest)), nil
}

func canContinue(text string, last layoutLine, inSection bool) bool {
	switch last.leaf.kind {
	case heading:
		return !inSection && strings.HasPrefix(strings.TrimSpace(last.In(text)), "#")
	case rule, linkDefinition:
		return false
	case paragraph, table:
		return !isBareID(text, last.Span)
	}
	return last.leaf.closer == "" || last.leaf.unclosed()
}
