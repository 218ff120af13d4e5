package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A wholeJob is a call that does what would take many, over a whole vault.
type wholeJob struct {
	measure string
	// requests are made in turn. Those that write leave the vault as it was.
	requests []request
	right    func(jobResult) bool
}

type jobResult struct {
	Total, TotalMentions, Replacements int
	Notes, Missing                     []json.RawMessage
	NextCursor                         string
}

const subpathLinks = 1000

func (v *vault) readingJobs() []wholeJob {
	some := func(got jobResult) bool { return got.Total > 0 }
	var week []string
	for range 7 {
		week = append(week, v.anyNote())
	}
	return []wholeJob{
		{"Read 7 notes", []request{{"note_read", arguments{"paths": week}}}, func(got jobResult) bool {
			return len(got.Missing) == 0 && (len(got.Notes) == len(week) || got.NextCursor != "")
		}},
		{"Folder tree", []request{{"note_list", arguments{"folders": true}}}, some},
		{"Properties", []request{{"vault_properties", arguments{}}}, some},
		{"A property's values", []request{{"vault_properties", arguments{"name": "tags"}}}, some},
		{"Broken links and headings, with suggestions", []request{{"unresolved_links", arguments{"subpaths": true}}}, func(got jobResult) bool {
			return got.Total >= min(subpathLinks, len(v.notes))/2
		}},
		{"Unlinked mentions", []request{{"backlinks_get", arguments{"path": hubName, "unlinked": true}}}, func(got jobResult) bool {
			return got.Total == len(v.hubLinked) && got.TotalMentions == 0
		}},
	}
}

func (v *vault) writingJobs() []wholeJob {
	thereAndBack := func(tool, from, to, one, other string) []request {
		return []request{{tool, arguments{from: one, to: other}}, {tool, arguments{from: other, to: one}}}
	}
	everyHubLink := func(got jobResult) bool { return got.Replacements == len(v.hubLinked) }
	hub, spare, n := "[["+hubName+"]]", strings.TrimSuffix(logPath, ".md"), len(v.hubLinked)
	return []wholeJob{
		{fmt.Sprintf("Replace in %d notes", n), thereAndBack("vault_replace", "find", "content", "See "+hub, "Read "+hub), everyHubLink},
		{fmt.Sprintf("Retarget links in %d notes", n), thereAndBack("link_retarget", "from", "to", hubName, spare), everyHubLink},
	}
}

func (b *bench) startExtended(v *vault) *session {
	extended := b.ours
	extended.argv = func(root string) []string { return append(b.ours.argv(root), "--preset", "extended") }
	return b.start(extended, v.root)
}

// timeWholeJobs returns the times of the reading jobs and of the writing ones.
func (b *bench) timeWholeJobs(v *vault) (reads, writes []timings, err error) {
	s := b.startExtended(v)
	// The generated notes link to no heading.
	var links strings.Builder
	for _, note := range v.notes[:min(subpathLinks, len(v.notes))] {
		if !strings.HasPrefix(note, "Benchmark ") {
			fmt.Fprintf(&links, "[[%s#A heading that is gone]]\n", note)
		}
	}
	const linksPath = "Benchmark links.md"
	s.call(request{"note_create", arguments{"path": linksPath, "content": links.String()}})
	measure := func(jobs []wholeJob, rounds int) (times []timings) {
		for _, job := range jobs {
			answers, took := s.callAll(slices.Repeat(job.requests, rounds))
			for _, a := range answers {
				var got jobResult
				s.fail(a.decode(&got))
				b.report.check(s.err != nil || job.right(got), "%s gave %.300s", job.measure, a.text())
			}
			times = append(times, took)
		}
		return times
	}
	reads, writes = measure(v.readingJobs(), b.samples), measure(v.writingJobs(), 2)
	s.fail(os.Remove(filepath.Join(v.root, linksPath)))
	return reads, writes, s.close()
}

// wholeJobs measures them on a generated vault and, unless it is nil, on one ten times its size.
func (b *bench) wholeJobs(v, large *vault) error {
	if !b.wants("jobs") || v.facts == nil {
		return nil
	}
	var scans timings
	for range 5 {
		if took, _, ok := b.ripgrep(v, hubName); ok {
			scans = append(scans, took)
		}
	}
	if err := b.languages(v, large, rival{"`rg`", scans.median()}); err != nil {
		return err
	}
	reads, writes, err := b.timeWholeJobs(v)
	if err != nil {
		return err
	}
	for i, job := range v.readingJobs() {
		b.report.race(job.measure, reads[i], rival{"`rg`", scans.median()}, 1, "Faster than `rg`")
	}
	for i, job := range v.writingJobs() {
		took := writes[i].median()
		b.report.add(row{job.measure, showTime(took), "", "Under 2 s", metIf(took < 2*time.Second)})
	}
	if large == nil {
		return nil
	}
	largeReads, largeWrites, err := b.timeWholeJobs(large)
	if err != nil {
		return err
	}
	before, after := slices.Concat(reads, writes), slices.Concat(largeReads, largeWrites)
	for i, job := range slices.Concat(v.readingJobs(), v.writingJobs()) {
		growth := float64(after[i].median()) / float64(before[i].median())
		b.report.add(row{
			fmt.Sprintf("At %d notes: %s", 10*b.notes, strings.ToLower(job.measure)), showTime(after[i].median()),
			fmt.Sprintf("%.2f×", growth), "At most 12×", metIf(growth <= 12),
		})
	}
	return nil
}
