package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// baselines are the nDCG@10 of each public set: that of textbook BM25 with the
// language's Snowball stemmer, and that of the search at 6ed1aec.
var baselines = []struct {
	set            string
	bm25, released float64
}{
	{"xquad-en", .974, .972},
	{"xquad-ar", .944, .904},
	{"xquad-ru", .959, .961},
	{"xquad-zh", .974, .936},
}

// judged is a line of a set's files: a document, or a question and the document that answers it.
type judged struct {
	ID, Text string
	Relevant []string
}

func readJudged(path string) (items []judged, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var item judged
		if err := decoder.Decode(&item); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		items = append(items, item)
	}
	return items, nil
}

// judgedSets measures mode best on the public sets, if VAULT_CORPUS names a folder that has them.
func (b *bench) judgedSets() error {
	corpus := os.Getenv("VAULT_CORPUS")
	if !b.wants("relevance") {
		return nil
	} else if corpus == "" {
		b.report.notes = append(b.report.notes, "VAULT_CORPUS is not set, so ranking was not measured on the public sets.")
		return nil
	}
	for _, baseline := range baselines {
		folder := filepath.Join(corpus, "retrieval", baseline.set)
		documents, err := readJudged(filepath.Join(folder, "corpus.jsonl"))
		if err != nil {
			return err
		}
		questions, err := readJudged(filepath.Join(folder, "queries.jsonl"))
		if err != nil {
			return err
		}
		v := vault{root: filepath.Join(b.work, baseline.set)}
		for _, document := range documents {
			if err := v.write(document.ID+".md", document.Text); err != nil {
				return err
			}
		}
		clean, misspelt := keywordQuestions(questions, documents)
		s := b.start(b.ours, v.root)
		whole, empty := s.gain(questions)
		cleanGain, _ := s.gain(clean)
		misspeltGain, _ := s.gain(misspelt)
		if err := s.close(); err != nil {
			return err
		}
		least := max(baseline.bm25, baseline.released) - .01
		b.report.add(row{
			fmt.Sprintf("nDCG@10 of `best`, %d questions of `%s`", len(questions), baseline.set),
			fmt.Sprintf("%.3f; %d empty", whole, empty), fmt.Sprintf("BM25 %.3f", baseline.bm25),
			fmt.Sprintf("%.3f, none empty", least), metIf(whole >= least && empty == 0),
		})
		b.report.add(row{
			fmt.Sprintf("The same, as three keywords with one typo (%d)", len(misspelt)),
			fmt.Sprintf("%.3f", misspeltGain), fmt.Sprintf("%.3f without the typo; %.1f%%", cleanGain, 100*misspeltGain/cleanGain),
			"90% of that", metIf(misspeltGain >= .9*cleanGain),
		})
	}
	return nil
}

// gain returns the mean nDCG@10 of questions that have one relevant document each. An error fails the session.
func (s *session) gain(questions []judged) (mean float64, empty int) {
	for _, q := range questions {
		paths, err := s.found(s.call(bestSearch(q.Text)))
		if s.fail(err); len(paths) == 0 {
			empty++
		}
		if place := slices.Index(paths, q.Relevant[0]+".md"); place >= 0 {
			mean += 1 / math.Log2(float64(place+2)) / float64(len(questions))
		}
	}
	return mean, empty
}

// keywordQuestions cuts each question that has three keywords down to those, and misspells one of them.
func keywordQuestions(questions, documents []judged) (clean, misspelt []judged) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, q := range questions {
		words := keywordsOf(q.Text, documents)
		if len(words) < keywords {
			continue
		}
		clean = append(clean, judged{Text: strings.Join(words, " "), Relevant: q.Relevant})
		wrong := random.IntN(keywords)
		words[wrong] = misspell(random, words[wrong], documents[random.IntN(len(documents))].Text)
		misspelt = append(misspelt, judged{Text: strings.Join(words, " "), Relevant: q.Relevant})
	}
	return clean, misspelt
}
