package main

import (
	"fmt"
	"log"
	"strings"
	"time"
)

// A languageJob is a query over the whole vault, and how many rows it must have.
type languageJob struct {
	measure, language, query string
	total                    func(*vault) int
}

var languageJobs = []languageJob{
	{
		"Dataview TABLE over every note, with WHERE and SORT", "dataview",
		`TABLE status, rating, created, file.folder WHERE status != "unused" AND file.size > 0 SORT created DESC, file.name`,
		func(v *vault) int { return len(v.notes) },
	},
	{
		"Tasks query over every task", "tasks", "not done\nsort by due\ngroup by root",
		func(v *vault) int { return v.facts.openTasks },
	},
}

// startIndexed starts our server with its opt-in tools, and waits for its index.
func (b *bench) startIndexed(v *vault) *session {
	s := b.startExtended(v)
	s.call(request{"vault_tags", arguments{}})
	return s
}

// timeLanguages gives the times of each of languageJobs. The first of each includes parsing the notes.
func (b *bench) timeLanguages(v *vault) (all []timings, err error) {
	log.Printf("measuring queries on %d notes", len(v.notes))
	s := b.startIndexed(v)
	for _, job := range languageJobs {
		var times timings
		for range 1 + b.samples {
			var got queryResult
			a := s.call(request{"vault_query", arguments{"language": job.language, "query": job.query}})
			if s.fail(a.decode(&got)); s.err == nil && len(times) == 0 {
				b.report.check(got.Total == job.total(v), "%q gave %d rows, not %d", job.query, got.Total, job.total(v))
			}
			times = append(times, a.took)
		}
		all = append(all, times)
	}
	return all, s.close()
}

// languages measures vault_query on a generated vault and, unless it is nil, on one ten times its size.
func (b *bench) languages(v, large *vault, rg rival) error {
	all, err := b.timeLanguages(v)
	if err != nil {
		return err
	}
	for i, job := range languageJobs {
		b.report.race(job.measure, all[i][1:], rg, 0.5, "Within 2× `rg`")
		b.report.add(row{measure: "The first such query of a process", figure: showTime(all[i][0]), verdict: notCompared})
	}
	if err := b.runawayQuery(v); err != nil || large == nil {
		return err
	}
	grown, err := b.timeLanguages(large)
	if err != nil {
		return err
	}
	for i, job := range languageJobs {
		before, after := all[i][1:].median(), grown[i][1:].median()
		ratio := float64(after) / float64(before)
		b.report.add(row{
			fmt.Sprintf("At %d notes: %s", 10*b.notes, job.measure), showTime(after),
			fmt.Sprintf("%s at %d; %.2f×", showTime(before), b.notes, ratio), "At most 12×", metIf(ratio <= 12),
		})
	}
	return nil
}

// runawayQuery measures how soon a query that could never finish is refused.
func (b *bench) runawayQuery(v *vault) error {
	s := b.startIndexed(v)
	runaway := "LIST" + strings.Repeat(" FLATTEN file.lists AS item", 6)
	result, took := s.exchange("tools/call", request{"vault_query", arguments{"query": runaway}})
	if err := s.close(); err != nil {
		return err
	}
	b.report.check(strings.Contains(string(result), "too_large"), "%q was not refused", runaway)
	b.report.add(row{
		"Refusing six nested FLATTENs", fmt.Sprintf("%s, %s", showTime(took), megabytes(s.peak)), "",
		"Within 5 s and 500 MB", metIf(took < 5*time.Second && s.peak < 500e6),
	})
	return nil
}
