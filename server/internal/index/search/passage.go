package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Passage is a run of whole lines of a note, exactly as they are but for the last line ending.
type Passage struct {
	Path      string `json:"path"`
	Heading   string `json:"heading,omitempty"`
	Page      int    `json:"page,omitzero"` // in a PDF, where lines count from the page's top
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Text      string `json:"text"`
}

// Passages is the answer to a question, best first.
type Passages struct {
	Passages []Passage
	Notes    int // that have any of its words
	Remarks
}

// Budget bounds the passages of an answer.
type Budget struct {
	Chars int // in UTF-16 units: the larger of the two usual counts
	Bytes int
	// Encode gives a passage as it will be sent, which is what is counted.
	Encode func(Passage) string
	// Frame, if set, gives the bytes that the rest of the answer takes from both.
	Frame func(Remarks) int
}

// take spends the budget on as much of a candidate as fits in it, and in a share of characters.
func (b *Budget) take(c candidate, share int) (Passage, bool) {
	for limit := min(share, b.Chars); ; {
		p, ok := c.passage(limit)
		if !ok || len(p.Text) > b.Bytes && p.StartLine == p.EndLine {
			return Passage{}, false
		}
		sent := b.Encode(p)
		over := max(chars(sent)-b.Chars, (len(sent)-b.Bytes+2)/3)
		if over <= 0 {
			b.Chars, b.Bytes = b.Chars-chars(sent), b.Bytes-len(sent)
			return p, true
		}
		if limit <= 0 || p.StartLine == p.EndLine {
			return Passage{}, false
		}
		limit = min(limit, chars(p.Text)) - over
	}
}

type candidate struct {
	note       index.Note
	start, end int
	anchor     int // the line that it is cut down to, if it must be
	heading    string
	score      float32
}

// BestPassages picks the best sections of the best notes for a query. Canvases are
// left out, as their text is not their lines.
func BestPassages(ctx context.Context, v *index.View, s Search, budget Budget) (Passages, error) {
	const mostNotes, leastShare = 24, 600
	r := newRun(ctx, v)
	defer r.release()
	r.everyLine = true
	within := r.prepare(s)
	covered := within.Clone()
	for id := range within.All {
		if n := r.Note(id); format.Extension(n.Path()) != format.Note && (!isPDF(n) || !n.Searched()) {
			within.Remove(id)
		}
	}
	found := r.forPassages(s, within)
	answer := Passages{Notes: found.notes.Count(), Remarks: r.remarks(found, covered)}
	if budget.Frame != nil {
		frame := budget.Frame(answer.Remarks)
		budget.Chars, budget.Bytes = budget.Chars-frame, budget.Bytes-frame
	}
	// No passage grows to more than a third of the budget, so that several notes are heard.
	share := max(leastShare, min(budget.Chars, budget.Bytes)/3)
	var candidates []candidate
	for _, hit := range index.PageOf(r.ordered(found, index.ByRelevance, mostNotes), index.Page{Limit: mostNotes}) {
		hit.lines = r.linesOf(hit, found)
		candidates = append(candidates, sectionsOf(hit)...)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if p, ok := budget.take(c, share); ok {
			answer.Passages = append(answer.Passages, p)
		}
	}
	if r.stopped() {
		return Passages{}, r.err
	}
	return answer, nil
}

// forPassages ranks a question as Best does, and leaves operators their meaning.
func (r *run) forPassages(s Search, within postings.Set) findings {
	q := s.Query
	if q.root == nil {
		return r.bestFor(s, within, r.None())
	}
	full := r.filter(q.root, within.Clone())
	if q.IsPlain() || full.Count() == 0 && q.quotesInPassing() {
		found := r.bestFor(s, within, full)
		found.Partial = found.Partial || full.Count() == 0 && !q.IsPlain() && found.notes.Count() > 0
		return found
	}
	return r.inFull(q, full)
}

// sectionsOf rates the marked sections of a note against its best, which gets the
// note's own score. A note found by its name alone offers its beginning.
func sectionsOf(hit ranked) []candidate {
	const mostSections = 4
	n, lines := hit.note, hit.lines
	o := outlineOf(n)
	var sections []candidate
	for i, span := range o.sections {
		c := candidate{note: n, start: span.Start, end: span.End, anchor: max(span.Start, o.body), heading: o.headings[i]}
		var best, sum float32
		for ; len(lines) > 0 && lines[0].line < span.End; lines = lines[1:] {
			weight := lines[0].weight
			if lines[0].line == span.Start && c.heading != "" {
				weight *= 1.5
			}
			if sum += weight; weight > best {
				best, c.anchor = weight, lines[0].line
			}
		}
		if c.score = best; best > 0 {
			c.score += best * (1 - best/sum) / 2 // further lines add up to half again
		}
		if c.anchor >= o.body {
			c.start = max(c.start, o.body) // properties are shown only if they are what matched
		}
		// The opening is what a note's name stands for. A PDF's is only its cover.
		opening := c.end > o.body && (len(sections) == 0 || sections[len(sections)-1].end <= o.body)
		opening = opening && (len(hit.lines) == 0 || !isPDF(n))
		if c.start < c.end && (c.score > 0 || opening) && strings.TrimSpace(n.PeekText()[c.start:c.end]) != "" {
			sections = append(sections, c)
		}
	}
	slices.SortStableFunc(sections, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	sections = sections[:min(len(sections), mostSections)]
	for i := range slices.Backward(sections) {
		share := float32(1)
		if i > 0 {
			share = 0.8 * (0.2 + sections[i].score) / (0.2 + sections[0].score) / float32(i)
		}
		sections[i].score = hit.score * share
	}
	return sections
}

// passage starts as the anchor's line and grows by whole lines, two down for one up, while they fit.
func (c candidate) passage(limit int) (Passage, bool) {
	source := c.note.PeekText()
	start, end := c.anchor, text.LineEnd(source, c.anchor)
	left := limit - chars(source[start:end])
	for turn, stuck := 0, 0; stuck < 3; turn++ {
		from, to := start, end
		if turn%3 != 2 && end < c.end {
			to = text.LineEnd(source, end)
		} else if turn%3 == 2 && start > c.start {
			from = strings.LastIndexByte(source[:start-1], '\n') + 1
		}
		if cost := chars(source[from:start]) + chars(source[end:to]); cost > 0 && cost <= left {
			start, end, left, stuck = from, to, left-cost, 0
		} else {
			stuck++
		}
	}
	shown := source[start:end]
	if strings.TrimSpace(shown) == "" {
		return Passage{}, false
	}
	// Blank lines at either end are dropped whole.
	end = text.LineEnd(source, start+len(strings.TrimRight(shown, " \t\r\n")))
	start += strings.LastIndexByte(shown[:len(shown)-len(strings.TrimLeft(shown, " \t\r\n"))], '\n') + 1
	shown = strings.TrimSuffix(strings.TrimSuffix(source[start:end], "\n"), "\r")
	first := strings.Count(source[:start], "\n") + 1
	p := Passage{Path: c.note.Path(), Heading: strings.Clone(c.heading), StartLine: first, Text: strings.Clone(shown)}
	if isPDF(c.note) {
		p.Page, p.StartLine = placeInPDF(c.note, start)
	}
	p.EndLine = p.StartLine + strings.Count(shown, "\n")
	return p, true
}

func chars(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
