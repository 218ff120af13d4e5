package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

// A workload is the jobs that every server can do. All get the same words, and no process is
// asked for a word twice.
type workload struct {
	starts   []word // a new process for each; the last stays for the other jobs
	searches []word
	appends  int
}

type figures struct {
	name                                  string
	list, firstSearch, searches, appended timings
	peak                                  int64
	tools                                 json.RawMessage
}

// runWorkload runs a workload on one server, and then more in its last process.
func (b *bench) runWorkload(c contender, v *vault, w workload, more func(*session)) (figures, error) {
	log.Printf("measuring %s on %d notes", c.name, len(v.notes))
	f := figures{name: c.name}
	var s *session
	for _, first := range w.starts {
		if s != nil {
			if err := s.close(); err != nil {
				return f, err
			}
		}
		if err := os.RemoveAll(c.cache); err != nil { // each is a first start
			return f, err
		}
		s = b.start(c, v.root)
		a := s.call(c.search(first.text))
		f.list, f.firstSearch = append(f.list, s.listedIn), append(f.firstSearch, time.Since(s.started))
		b.checkSearch(s, v, first, a)
	}
	f.searches = b.searchAll(s, v, w.searches)
	if more != nil {
		more(s)
	}
	f.appended = b.appendAll(s, v, w.appends)
	if err := s.close(); err != nil {
		return f, err
	}
	f.peak, f.tools = s.peak, s.tools
	return f, v.resetLog()
}

func (b *bench) searchAll(s *session, v *vault, words []word) timings {
	var requests []request
	for _, w := range words {
		requests = append(requests, s.search(w.text))
	}
	answers, times := s.callAll(requests)
	for i, a := range answers {
		b.checkSearch(s, v, words[i], a)
	}
	return times
}

// checkSearch holds our answer to a plain scan of the vault. The other servers have their own
// ideas of a match, so of them it is only noted if they find nothing.
func (b *bench) checkSearch(s *session, v *vault, w word, a answer) {
	if s.err != nil {
		return
	}
	if s.name != b.ours.name {
		paths, err := s.found(a)
		if s.fail(err); len(paths) == 0 {
			b.report.notes = append(b.report.notes, fmt.Sprintf("%s found nothing for %q, which %d files hold.", s.name, w.text, w.files))
		}
		return
	}
	var result searchResult
	s.fail(a.decode(&result))
	b.report.check(result.Total >= w.files && result.Total <= w.files+v.canvases && len(result.Results) == min(topResults, result.Total) && !result.Partial,
		"search for %q gave %d results of %d; a scan finds %d files", w.text, len(result.Results), result.Total, w.files)
	for _, hit := range result.Results {
		if strings.HasSuffix(hit.Path, ".canvas") {
			continue
		}
		name, text, _ := strings.Cut(v.folded[hit.Path], "\n")
		wanted, lines := fold(w.text), strings.Split(text, "\n")
		cited := len(hit.Matches) > 0
		for _, m := range hit.Matches {
			cited = cited && m.Line >= 1 && m.Line <= len(lines) && strings.Contains(lines[m.Line-1], wanted) && strings.Contains(fold(m.Text), wanted)
		}
		b.report.check(cited || strings.Contains(name, wanted), "search for %q gave %s without a true snippet: %v", w.text, hit.Path, hit.Matches)
	}
}

func (b *bench) appendAll(s *session, v *vault, count int) timings {
	entry := func(i int) string { return fmt.Sprintf("- appended entry %d.\n", i) }
	var requests []request
	for i := range count {
		requests = append(requests, s.append(logPath, entry(i)))
	}
	_, times := s.callAll(requests)
	text := v.read(logPath)
	for i := range count {
		b.report.check(s.err != nil || strings.Count(text, strings.TrimSpace(entry(i))) == 1, "%s: append %d is not in the note exactly once", s.name, i)
	}
	return times
}
