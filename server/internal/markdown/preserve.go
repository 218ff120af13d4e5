package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Preserve is the last look at any new text for a note, however it was made. It
// puts back a drawing's payload, which callers are not shown and so cannot send,
// and warns of what else the note would lose.
func Preserve(old, edited string) (text string, warnings []string) {
	if mayBe(Drawing, old) {
		if before := newDoc(old); before.HasPayload() {
			var warning string
			if edited, warning = keepPayload(before, edited); warning != "" {
				warnings = append(warnings, warning)
			}
			warnings = append(warnings, drawingWarnings(before, newDoc(edited))...)
		}
	}
	if warnings == nil && mayBe(Drawing, edited) && lacksPayload(edited) && !lacksPayload(old) {
		warnings = append(warnings, "this drawing has Excalidraw's data but no picture, since reads leave that out; "+
			"to copy a drawing, give it to note_create as template")
	}
	if mayBe(Board, old) {
		warnings = append(warnings, boardWarnings(scanBlocks(old), scanBlocks(edited))...)
	}
	if hasSecondFrontmatter(edited) && !hasSecondFrontmatter(old) {
		warnings = append(warnings, "a second block of properties now follows the frontmatter, and Obsidian shows it as text; "+
			"move its properties with note_set_frontmatter, and delete its lines")
	}
	if strings.Count(edited, "]:") < strings.Count(old, "]:") {
		warnings = append(warnings, lostDefinitions(old, edited)...)
	}
	return edited, warnings
}

func hasSecondFrontmatter(text string) bool {
	body := BodyStart(text)
	if body == textStart(text) {
		return false
	}
	block, _ := new(Doc).splitContent(text[body:], false)
	return block != nil
}

func lacksPayload(text string) bool {
	d := newDoc(text)
	return d.Kind == Drawing && d.data < len(text) && !d.HasPayload()
}

func drawingWarnings(before, after *Doc) (warnings []string) {
	if !after.HasPayload() {
		return nil
	}
	if textAfterPayload(after) > textAfterPayload(before) {
		warnings = append(warnings, "Excalidraw drops text below the drawing's data at its next save; put it above")
	}
	if after.strayData() > before.strayData() {
		warnings = append(warnings, "Excalidraw rebuilds the drawing's data at each save, and will drop or misread part of it now; "+
			"keep its headings, end each text element with its id and a blank line, and put other text above the data")
	}
	return warnings
}

func textAfterPayload(d *Doc) int { return len(strings.TrimSpace(d.Text[d.Payload.End:])) }

func boardWarnings(before, after *Doc) (warnings []string) {
	if before.Kind != Board || after.Kind != Board {
		return nil
	}
	if before.settingsAreRead() && !after.settingsAreRead() {
		warnings = append(warnings, "the board's settings no longer end the note, so the Kanban plugin will lose them")
	}
	if after.settingsJoinCard() && !before.settingsJoinCard() {
		warnings = append(warnings, "the Kanban plugin will show the board's settings as part of the last card; put a blank line above them")
	}
	switch {
	case after.strayLines() <= before.strayLines():
	case before.hasArchive() && !after.hasArchive():
		warnings = append(warnings, `the board has no archive now, and the Kanban plugin shows any cards of it as a lane; `+
			`an archive is a "***" line and then the heading that the plugin gave it`)
	default:
		warnings = append(warnings, `the Kanban plugin keeps only headings and the first list under each, `+
			`and drops other text at its next save; write a card as "- [ ] text"`)
	}
	return warnings
}

// lostDefinitions warns of the footnotes and reference links whose definitions an edit removed.
func lostDefinitions(old, edited string) []string {
	labels := func(text string) map[string]bool {
		set := map[string]bool{}
		for _, d := range definitionsIn(text, Span{BodyStart(text), len(text)}) {
			set[d.label] = true
		}
		return set
	}
	before, after := labels(old), labels(edited)
	var lost []string
	for piece := range strings.SplitAfterSeq(edited, "]") {
		open := strings.LastIndexByte(piece, '[')
		if open < 0 || byteAt(piece, open-1) == '[' {
			continue
		}
		if label := foldText(piece[open:]); before[label] && !after[label] {
			lost, after[label] = append(lost, label), true
		}
	}
	if lost == nil {
		return nil
	}
	slices.Sort(lost)
	return []string{fmt.Sprintf("the note still uses %.200s, which this edit leaves with no definition", strings.Join(lost, ", "))}
}
