package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// seeker is a needle's progress through a note.
type seeker struct {
	*needle
	root              string // what is looked for: the needle, or in a question its root
	forms             []string
	weight            float32
	marks, wholeWords int
}

func (m *marker) seekers(needles []*needle) []seeker {
	var telling, fillers []seeker
	for _, n := range needles {
		if n.text == "" {
			continue
		}
		s := seeker{needle: n, root: n.text, weight: 1}
		asked := m.rank.weights == &questionWeights
		if e := m.evidence[*n]; e != nil && e.weight > 0 {
			s.weight, s.forms = e.weight, e.forms
			if asked && e.root != "" && !n.keepCase {
				s.root = e.root
			}
		}
		if asked && isFiller(n) {
			fillers = append(fillers, s)
		} else {
			telling = append(telling, s)
		}
	}
	if len(telling) == 0 {
		return fillers
	}
	return telling
}

// words marks, for each needle, the lines that hold it.
func (m *marker) words(needles []*needle, s subject) {
	seekers := m.seekers(needles)
	alone := len(m.rank.terms) <= 1 && !m.everyLine
	for start, end, busy := 0, 0, len(seekers) > 0; start < len(s.text) && busy && !m.stopped(); start = end {
		end = chunkEnd(s.text, start)
		raw, folded, keptCase := s.text[start:end], "", false
		busy = false
		for i := range seekers {
			k := &seekers[i]
			if k.marks >= maxMarks || alone && k.wholeWords >= maxSnippets {
				continue
			}
			if k.unspaced && !s.note.Reshaped() {
				m.seek(k, raw, raw, s, s.start+start)
			} else {
				if folded == "" || keptCase != k.keepCase {
					folded, keptCase = m.Fold(raw, k.keepCase), k.keepCase
				}
				m.seek(k, raw, folded, s, s.start+start)
			}
			busy = true
		}
	}
}

// seek marks the best occurrence on each line of a chunk that begins at an offset of the note.
func (m *marker) seek(k *seeker, raw, folded string, s subject, offset int) {
	rawLine, foldedLine := 0, 0
	for from := 0; k.marks < maxMarks; {
		at := terms.Index(folded[from:], k.root)
		if at < 0 {
			return
		}
		at += from
		for next := text.LineEnd(folded, foldedLine); next <= at; next = text.LineEnd(folded, foldedLine) {
			rawLine, foldedLine = text.LineEnd(raw, rawLine), next
		}
		from = text.LineEnd(folded, at)
		at, fit := k.bestIn(folded[foldedLine:from], at-foldedLine)
		if fit == 0 {
			continue
		}
		if k.marks++; fit == 1 {
			k.wholeWords++
		}
		line := raw[rawLine:text.LineEnd(raw, rawLine)]
		at = offset + rawLine + terms.Unfold(line, at, len(line) == from-foldedLine)
		if rawLine == 0 && offset == s.start {
			m.add(s.note, at, k.weight*fit) // the subject may begin within a line
		} else {
			m.marks = append(m.marks, mark{offset + rawLine, at, k.weight * fit})
		}
	}
}

// bestIn rates the occurrences in a folded line from an offset on: 1 is a whole word, 0 nothing.
func (k *seeker) bestIn(line string, at int) (best int, fit float32) {
	const otherForm, fragment = 0.8, 0.3
	for {
		exact := strings.HasPrefix(line[at:], k.text)
		switch {
		case exact && standsAlone(line, at, at+len(k.text)):
			return at, 1
		case k.whole || fit == otherForm:
		case slices.Contains(k.forms, wordAround(line, at)):
			best, fit = at, otherForm
		case exact && fit == 0:
			best, fit = at, fragment
		}
		from := at + 1
		if k.whole || fit > 0 {
			from = max(from, terms.WordEnd(line, at)) // nothing better begins within this word
		}
		next := terms.Index(line[from:], k.root)
		if next < 0 {
			return best, fit
		}
		at = from + next
	}
}

// wordAround returns the word of a folded line that holds an offset, or a part of one that is very long.
func wordAround(line string, at int) string {
	const reach = 64
	start := at
	for at-start < reach && terms.ClassBefore(line, start) == terms.Letter {
		_, width := utf8.DecodeLastRuneInString(line[:start])
		start -= width
	}
	return line[start:terms.WordEnd(line[:min(len(line), at+reach)], at)]
}
