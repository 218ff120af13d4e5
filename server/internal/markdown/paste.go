package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Pasted is a note that has taken in a passage.
type Pasted struct {
	Placed

	passage *Passage
	renamed map[string]string // the passage's block ids and labels that the note had too, by folded anchor name
	// The anchors of the note that the passage left, before and after, and of this one.
	before, rest, after *Anchors
}

// Placer puts lines into a note.
type Placer func(text, lines string) (Placed, error)

// AtEnd is the Placer that adds lines to the body, after a blank line.
func AtEnd(text, lines string) (Placed, error) {
	doc := scanBlocks(text)
	gap := doc.gapBefore()
	if last, ok := doc.lineAbove(doc.Tail()); ok && last.in.top().is(listItem) && strings.IndexAny(lines, " \t") == 0 {
		gap += "<!-- -->\n\n" // or the list would take in the indented text
	}
	if _, _, isFrontmatter := findFrontmatter(lines); isFrontmatter && len(text) == textStart(text) {
		gap = "\n"
	}
	return AppendLines(text, gap+lines, "")
}

// Paste puts the passage into a note. Its block ids and labels that the note
// has too get a number, so that each still means what it did.
func (p *Passage) Paste(text string, place Placer) (*Pasted, error) {
	pasted := &Pasted{passage: p, renamed: map[string]string{}, Placed: Placed{Text: text}}
	lines, definitions := p.distinctFrom(Scan(text), pasted.renamed)
	if lines == "" {
		return pasted, nil
	}
	placed, err := place(text, lines)
	if err != nil {
		return nil, err
	}
	pasted.Content = placed.Content
	pasted.Text, err = addDefinitions(placed.Text, definitions)
	if !strings.HasPrefix(pasted.Text, placed.Text[:placed.Content.End]) { // they went above, as in a board's archive
		pasted.Content = placed.Content.shift(len(pasted.Text) - len(placed.Text))
	}
	return pasted, err
}

// distinctFrom returns the passage with names that other lacks, and notes those that changed.
func (p *Passage) distinctFrom(other *Doc, renamed map[string]string) (lines, definitions string) {
	const above, between = "\n", "\n\n" // the first keeps a rule from opening frontmatter
	doc := Scan(above + p.Text + between + p.definitions)
	var splices []Splice
	if strings.Contains(other.Text, "^") {
		splices = distinctIDs(doc, other, renamed)
	}
	splices = slices.Concat(splices, distinctLabels(doc, other, renamed), keptAsText(doc, other))
	end := len(above) + len(p.Text)
	part := func(s Span) string {
		var inside []Splice
		for _, splice := range splices {
			if s.Start <= splice.Start && splice.End <= s.End {
				inside = append(inside, Splice{splice.shift(-s.Start), splice.Text})
			}
		}
		text := Apply(s.In(doc.Text), inside...)
		return text[:endOfText(text, Span{0, len(text)})] // a definition that was dropped leaves blank lines
	}
	return part(Span{len(above), end}), part(Span{end + len(between), len(doc.Text)})
}

func distinctIDs(doc, other *Doc, renamed map[string]string) (splices []Splice) {
	blocks, theirs, ours := doc.namedBlocks(), map[string]bool{}, map[string]bool{}
	for _, b := range other.namedBlocks() {
		theirs[foldText(b.id)] = true
	}
	for _, b := range blocks {
		ours[foldText(b.id)] = true
	}
	for _, b := range blocks {
		if theirs[foldText(b.id)] {
			id := numbered(b.id, func(id string) bool { return theirs[foldText(id)] || ours[foldText(id)] })
			renamed["^"+foldText(b.id)] = "^" + id
			splices = append(splices, Splice{Span{b.caret + 1, b.caret + 1 + len(b.id)}, id})
		}
	}
	return splices
}

func distinctLabels(doc, other *Doc, renamed map[string]string) (splices []Splice) {
	definitions := doc.allDefinitions()
	if definitions == nil {
		return nil
	}
	uses, theirs, ours := doc.labelUses(), map[string]bool{}, map[string]bool{}
	for _, use := range other.labelUses() { // even one that means nothing yet must not start to
		theirs[use.label] = true
	}
	for _, use := range uses {
		ours[use.label] = true
	}
	words := func(text string, definition definitionAt) string {
		return strings.Join(strings.Fields(definition.lines.In(text)), " ")
	}
	shared := map[string]bool{}
	for _, definition := range other.allDefinitions() {
		// One that uses another label may mean something else in the same words.
		written := words(other.Text, definition)
		shared[written] = strings.Count(written, "[") == 1
	}
	var dropped Spans
	for _, definition := range definitions {
		if shared[words(doc.Text, definition)] {
			dropped = append(dropped, trimSpan(doc.Text, definition.lines))
			splices = append(splices, Splice{Span: dropped[len(dropped)-1]})
		} else if label := definition.label; theirs[label] {
			taken := func(open string) bool { return theirs[open+"]"] || ours[open+"]"] }
			renamed[label] = numbered(strings.TrimSuffix(label, "]"), taken) + "]"
		}
	}
	for _, use := range uses {
		if label, ok := renamed[use.label]; ok && !dropped.Touch(use.Span) {
			splices = append(splices, use.relabelled(doc.Text, label))
		}
	}
	return splices
}

// keptAsText escapes the brackets that mean nothing in doc, and would mean one of other's definitions.
func keptAsText(doc, other *Doc) (splices []Splice) {
	captured := map[string]bool{}
	for _, definition := range other.allDefinitions() {
		captured[definition.label] = true
	}
	for _, definition := range doc.allDefinitions() {
		delete(captured, definition.label)
	}
	if len(captured) == 0 {
		return nil
	}
	for _, use := range doc.labelUses() {
		if captured[use.label] {
			splices = append(splices, insertion(use.Start, `\`))
		}
	}
	return splices
}

// Follow says where a subpath of the note that the passage left should lead
// now: into this note if moved, and otherwise into rest, what Cut left of that one.
func (p *Pasted) Follow(subpath, rest string) (followed string, moved bool, err error) {
	if p.before == nil {
		p.before, p.rest, p.after = p.passage.from.Anchors(), Scan(rest).Anchors(), Scan(p.Text).Anchors()
	}
	i := p.before.find(subpath)
	if i < 0 {
		return subpath, false, nil
	}
	within := func(s Span) func(int) bool { return func(at int) bool { return s.Start <= at && at < s.End } }
	target, inPassage := p.before.list[i], within(p.passage.lines)
	if moved = inPassage(target.start) || p.passage.gone[target.name]; target.kind != headingAnchor {
		if name, ok := p.renamed[foldText(target.name)]; ok && moved {
			subpath = "#" + name
		}
		return subpath, moved, nil
	}
	peers := p.before.among(headingAnchor, func(at int) bool { return inPassage(at) == moved })
	now, fits := p.rest, func(int) bool { return true }
	if moved {
		now, fits = p.after, within(p.Content)
	}
	candidates := now.among(headingAnchor, fits)
	if len(candidates) != len(peers) {
		return "", false, fmt.Errorf("a link to %.*q would lose its heading", maxChoiceLength, subpath)
	}
	followed, err = now.subpathTo(candidates[slices.Index(peers, i)], subpath)
	return followed, moved, err
}
