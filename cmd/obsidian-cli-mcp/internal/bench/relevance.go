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
	best := b.ours
	best.search = bestSearch
	for _, mode := range []struct {
		name string
		contender
		// Of the other servers only mcpvault, the first, ranks its results.
		peers []contender
	}{{"`auto`", b.ours, b.peers[:min(1, len(b.peers))]}, {"`best`", best, nil}} {
		line := row{measure: fmt.Sprintf("Right note in the top three, of %d questions on %d notes, %s", len(questions), len(notes), mode.name)}
		var err error
		if line.figure, err = b.topThree(mode.contender, mode.name, v.root, questions); err != nil {
			return err
		}
		for _, peer := range mode.peers {
			if line.comparison, err = b.topThree(peer, peer.name, v.root, questions); err != nil {
				return err
			}
			line.comparison = peer.name + " " + line.comparison
		}
		b.report.add(line)
	}
	return nil
}

func (b *bench) topThree(c contender, name, root string, questions []question) (score string, err error) {
	s := b.start(c, root)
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
	if len(misses) > 0 {
		b.report.notes = append(b.report.notes, fmt.Sprintf("Questions that %s missed: %s.", name, strings.Join(misses, ", ")))
	}
	hits := len(questions) - len(misses)
	return fmt.Sprintf("%d (%.0f%%); %d first", hits, 100*float64(hits)/float64(len(questions)), first), s.close()
}

func bestSearch(query string) request {
	return request{"vault_search", arguments{"query": query, "limit": topResults, "mode": "best"}}
}
