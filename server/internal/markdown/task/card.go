package task

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// FindItem returns the line of the task that line and match name, or on a
// Kanban board of such a card, which needs no checkbox.
func FindItem(doc *markdown.Doc, line int, match string) (int, error) {
	found, err := Find(doc, line, match)
	if target, _ := errors.AsType[*markdown.TargetError](err); err == nil || target != nil && target.Ambiguous {
		return found.Line, err
	}
	var fitting []int
	for _, lane := range doc.Lanes() {
		for _, card := range lane.Cards {
			first, _, _ := strings.Cut(card.In(doc.Text), "\n")
			if strings.Contains(strings.ToLower(first), strings.ToLower(match)) {
				fitting = append(fitting, markdown.LineAt(doc.Text, card.Start))
			}
		}
	}
	switch {
	case slices.Contains(fitting, line):
		return line, nil
	case line == 0 && len(fitting) == 1:
		return fitting[0], nil
	case line == 0 && len(fitting) > 1:
		return 0, fmt.Errorf("%d cards match %.120q; give more of its text, or its line", len(fitting), match)
	}
	return 0, err
}

// EnterLane does to the item on a line what the Kanban plugin does to a card
// that is dragged into a lane, and leaves it where it is: a complete lane checks
// it, and leaving one for an ordinary lane unchecks it.
func (r Rules) EnterLane(note string, line int, lane markdown.Lane, today time.Time) (Updated, error) {
	doc, items := markdown.ScanItems(note)
	unchanged := Updated{Text: note, Line: line}
	i := slices.IndexFunc(items, func(item markdown.Item) bool { return item.Line == line })
	if i < 0 || lane.Archive {
		return unchanged, nil
	}
	item, start := items[i], markdown.LineSpan(note, line, line).Start
	wasComplete := slices.ContainsFunc(doc.Lanes(), func(from markdown.Lane) bool {
		return from.Complete && slices.ContainsFunc(from.Cards, func(card markdown.Span) bool { return card.Start == start })
	})
	var status rune
	switch isDone := item.Status != 0 && r.Status(item.Status).Type == Done; {
	case lane.Complete && !isDone:
		status = r.DoneSymbol()
	case !lane.Complete && wasComplete && isDone:
		status = ' '
	default:
		return unchanged, nil
	}
	if item.Status == 0 {
		doc = markdown.Scan(markdown.Apply(note, insertion(item.Marker.End, " [ ]")))
	}
	card, err := Find(doc, line, "")
	if err != nil {
		return unchanged, err
	}
	if r.Governs(card.Span.In(doc.Text)) {
		return r.Update(doc, card, Change{Status: status}, today)
	}
	return Updated{Text: markdown.Apply(doc.Text, markdown.Splice{Span: card.Box, Text: string(status)}), Line: line}, nil
}
