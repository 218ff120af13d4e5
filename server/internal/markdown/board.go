package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// boardSettings opens the comment that must end a Kanban board.
const boardSettings = "%% kanban:settings"

// The plugin writes these two words in the language of the app.
var (
	completeWords = []string{"Complete", "Fertiggestellt", "Completato", "Concluído", "Выполнено", "完成", "完了", "완료됨"}
	archiveWords  = []string{"Archive", "Archiv", "Archivio", "Arquivado", "Архивировать", "归档", "アーカイブ", "보관됨"}
)

var cardLimit = regexp.MustCompile(`\s*\(\d+\)$`)

// findBoardSettings finds the settings of a board. In a note that lacks the mark they count only at the very end.
func (d *Doc) findBoardSettings() {
	body := d.Text[d.Body:]
	if d.Kind != Board && !strings.HasSuffix(strings.TrimRight(body, " \t\r\n"), "%%") {
		return
	}
	at := strings.LastIndex(body, boardSettings)
	if at < 0 || at > 0 && body[at-1] != '\n' {
		return
	}
	if d.Kind == Board || strings.Count(body[at:], "%%") == 2 {
		d.data = d.Body + at
	}
}

func (d *Doc) hasLanes() bool { return d.Kind == Board || d.Kind == "" && d.data < len(d.Text) }

// archiveRule returns the start of the rule that makes heading i a board's archive.
func (d *Doc) archiveRule(i int) (start int, ok bool) {
	if i < 0 || !d.hasLanes() || !slices.Contains(archiveWords, d.Headings[i].Text) {
		return 0, false
	}
	above := trimSpan(d.Text, Span{d.Body, d.Headings[i].Span.Start})
	start = lineStart(d.Text, above.End)
	line := d.Text[start:above.End]
	underlines := i > 0 && d.Headings[i-1].Span.End >= above.End
	return start, above.Start < above.End && strings.IndexByte("*-_", line[0]) >= 0 && isThematicBreak(line) && !underlines
}

// Lane is a column of a Kanban board.
type Lane struct {
	Heading  Heading
	Name     string // the heading's text without the card limit
	Complete bool   // a card that enters it is checked
	Archive  bool
	Body     Span   // the lines under the heading, up to the next lane or the tail
	Cards    []Span // whole lines, with all that is nested in each

	marker Span // the line that says "Complete"
	bullet byte // the last character of the cards' list marker
	strays int  // lines that the plugin drops when it saves
}

// Lanes returns a board's lanes, the archive among them. Other notes have none.
func (d *Doc) Lanes() (lanes []Lane) {
	for i, h := range d.Headings {
		if d.hasLanes() && h.Span.Start < d.data {
			lanes = append(lanes, d.lane(i))
		}
	}
	return lanes
}

// lane reads the lane under heading i. Whatever its level, it ends at the next heading.
func (d *Doc) lane(i int) Lane {
	text, h := d.Text, d.Headings[i]
	lane := Lane{Heading: h, Name: cardLimit.ReplaceAllString(h.Text, ""), Body: d.bodyUpTo(i, i+1)}
	_, lane.Archive = d.archiveRule(i)
	listEnded := false
	for _, l := range layout(text, lane.Body) {
		top := l.in.top()
		if top.is(listItem) && lane.bullet == 0 {
			lane.bullet = text[top.marker.End-1]
		}
		whole := wholeLines(text, l.Span)
		switch isCard := top.is(listItem) && text[top.marker.End-1] == lane.bullet && !listEnded; {
		case isCard && top.marker.Start >= l.Start:
			lane.Cards = append(lane.Cards, whole)
		case isCard:
			lane.Cards[len(lane.Cards)-1].End = whole.End
		case lane.Cards == nil && slices.Contains(completeWords, strings.Trim(l.In(text), "*_ \t")):
			lane.Complete, lane.marker = true, whole
		default:
			lane.strays++
			listEnded = lane.Cards != nil
		}
	}
	return lane
}

// laneAt returns the lane that an offset of a board lies in or ends.
func (d *Doc) laneAt(offset int) (Lane, bool) {
	i, _ := slices.BinarySearchFunc(d.Headings, offset, func(h Heading, offset int) int { return h.Span.Start - offset })
	if i == 0 || !d.hasLanes() || offset > d.data {
		return Lane{}, false
	}
	return d.lane(i - 1), true
}

// Start returns where a card goes to be the lane's first.
func (l Lane) Start(text string) int {
	if len(l.Cards) > 0 {
		return l.Cards[0].Start
	}
	return l.End(text)
}

// End returns where a card goes to be the lane's last.
func (l Lane) End(text string) int {
	if n := len(l.Cards); n > 0 {
		return l.Cards[n-1].End
	}
	return endOfText(text, l.Body)
}

// WithBullet gives the top-level items of content the bullet of the lane's cards.
// Another would start a second list, which the plugin drops.
func (l Lane) WithBullet(content string) string {
	isBullet := func(c byte) bool { return c == '-' || c == '*' || c == '+' }
	var splices []Splice
	for _, line := range layout(content, Span{0, len(content)}) {
		top := line.in.top()
		if top == nil && line.leaf.kind == heading {
			break
		}
		if top.is(listItem) && isBullet(l.bullet) && top.marker.Start >= line.Start {
			splices = append(splices, Splice{top.marker, string(l.bullet)})
		}
	}
	return Apply(content, splices...)
}

// startsWithItem reports whether content's first text is a list item.
func startsWithItem(content string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
	return listMarker(strings.TrimSpace(first)) > 0
}

// strayLines counts the lines of a board that are in no card, and are no part of its frame.
func (d *Doc) strayLines() int {
	above := Span{d.Body, d.data}
	if len(d.Headings) > 0 {
		above.End = min(above.End, d.Headings[0].Span.Start)
	}
	n := len(layout(d.Text, above))
	for _, lane := range d.Lanes() {
		n += lane.strays
	}
	return n
}

func (d *Doc) hasArchive() bool {
	return slices.ContainsFunc(d.Lanes(), func(lane Lane) bool { return lane.Archive })
}

// settingsJoinCard reports whether no blank line parts the settings from a card, which they then continue.
func (d *Doc) settingsJoinCard() bool {
	lane, ok := d.laneAt(d.data)
	return ok && d.data < len(d.Text) && lane.Cards != nil && lane.End(d.Text) == d.data
}

// settingsAreRead reports whether the plugin finds the board's settings, which it looks for at the very end.
func (d *Doc) settingsAreRead() bool {
	return d.data < len(d.Text) && strings.HasSuffix(strings.TrimRight(d.Text, "%`\r\n"), "}")
}
