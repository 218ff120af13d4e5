package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed testdata/relevance.txtar
var relevanceSet []byte

type question struct{ text, answer string }

func readRelevanceSet() (questions []question, notes []txtar.File) {
	files := txtar.Parse(relevanceSet).Files
	for line := range strings.Lines(string(files[0].Data)) {
		text, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
		questions = append(questions, question{text, answer})
	}
	return questions, files[1:]
}

// relevance sends each question as it stands, and counts the answers in the top three.
func (b *bench) relevance() error {
	if !b.wants("relevance") {
		return nil
	}
	questions, notes := readRelevanceSet()
	v := vault{root: filepath.Join(b.work, "relevance")}
	for _, note := range notes {
		if err := v.write(note.Name, string(note.Data)); err != nil {
			return err
		}
	}
	line := row{measure: fmt.Sprintf("Right note in the top three, of %d questions on %d notes", len(questions), len(notes)), verdict: noTarget}
	// Of the other servers only mcpvault, the first, ranks its results.
	for _, c := range append([]contender{b.ours}, b.peers[:min(1, len(b.peers))]...) {
		s := b.start(c, v.root)
		var misses []string
		first := 0
		for _, q := range questions {
			paths, err := c.found(s.call(c.search(q.text)))
			s.fail(err)
			switch place := slices.Index(paths, q.answer); {
			case place == 0:
				first++
			case place < 0 || place >= 3:
				misses = append(misses, fmt.Sprintf("%q", q.text))
			}
		}
		if err := s.close(); err != nil {
			return err
		}
		hits := len(questions) - len(misses)
		score := fmt.Sprintf("%d (%.0f%%); %d first", hits, 100*float64(hits)/float64(len(questions)), first)
		if c.name == b.ours.name {
			line.figure = score
		} else {
			line.comparison = c.name + " " + score
		}
		if len(misses) > 0 {
			b.report.notes = append(b.report.notes, fmt.Sprintf("Questions that %s missed: %s.", c.name, strings.Join(misses, ", ")))
		}
	}
	b.report.add(line)
	return nil
}
