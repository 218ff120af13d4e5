package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The jobs in this file are those that the other servers are not asked to do.

func (b *bench) afterIdle(s *session, v *vault, rg rival) {
	if !b.wants("idle") {
		return
	}
	words, err := v.freshWords(max(3, b.samples/2), allBands...)
	s.fail(err)
	var times, idleScans timings
	for _, w := range words {
		time.Sleep(2 * time.Second)
		times = append(times, b.searchAll(s, v, []word{w})...)
	}
	// A pause empties the processor's caches for ripgrep too.
	for _, w := range words {
		time.Sleep(2 * time.Second)
		if took, _, ok := b.ripgrep(v, w.text); ok {
			idleScans = append(idleScans, took)
		}
	}
	b.report.race("Search after two idle seconds, sweep included", times, rg, 3, "3× `rg`")
	b.report.race("The same, beside `rg` after two idle seconds", times, rival{"`rg`", idleScans.median()}, 3, "3× `rg`")

	time.Sleep(2 * time.Second)
	if used, known := s.cpuDuring(10 * time.Second); known {
		b.report.add(row{"CPU in 10 idle seconds", showTime(used), "", "None (under 10 ms)", metIf(used < 10*time.Millisecond)})
	}
}

func (b *bench) regexes(s *session, v *vault) {
	if !b.wants("regex") {
		return
	}
	words, err := v.freshWords(max(3, b.samples/3), allBands...)
	s.fail(err)
	var withLiteral []string
	for _, w := range words {
		withLiteral = append(withLiteral, w.text+`[a-z]*[,.]? [a-z0-9]+`)
	}
	ours, rg := b.regexAll(s, v, withLiteral)
	b.report.race("Regex with a required literal", ours, rival{"`rg`", rg.median()}, 1/1.5, "Within 1.5× `rg`")

	n := v.random.IntN(3)
	without := []string{
		fmt.Sprintf(`[a-z]{%d,}[0-9]`, 9+n), fmt.Sprintf(`[0-9]{4}[^0-9a-z\n][a-z]{%d}`, 8+n), fmt.Sprintf(`([aeiou][^aeiou\s]){%d}`, 6+n),
	}
	ours, rg = b.regexAll(s, v, without)
	slowest := slices.Index(ours, slices.Max(ours))
	line := row{"Regex with no literal, slowest of 3", showTime(ours[slowest]), "", "Under 2 s", metIf(ours[slowest] < 2*time.Second)}
	if len(rg) == len(ours) {
		line.comparison = "`rg` " + showTime(rg[slowest])
	}
	b.report.add(line)

	// The cancellation comes a quarter of the way through, so most of the work is still to do.
	id := s.ask("tools/call", s.search("/"+without[slowest]+"[a-z]?/"))
	time.Sleep(ours[slowest] / 4)
	s.send(message{Method: "notifications/cancelled", Params: arguments{"requestId": id}})
	if used, known := s.cpuDuring(ours[slowest] + time.Second); known {
		b.report.add(row{"CPU spent on that regex after cancelling it", showTime(used), "", "Cancellable (under 50 ms)", metIf(used < 50*time.Millisecond)})
	}
}

func (b *bench) regexAll(s *session, v *vault, patterns []string) (ours, rg timings) {
	var requests []request
	for _, pattern := range patterns {
		requests = append(requests, s.search("/"+pattern+"/"))
	}
	answers, ours := s.callAll(requests)
	for i, pattern := range patterns {
		var result searchResult
		if s.fail(answers[i].decode(&result)); s.err != nil {
			break
		}
		compiled := regexp.MustCompile("(?i)" + pattern)
		for _, hit := range result.Results {
			b.report.check(compiled.MatchString(hit.Path+"\n"+v.read(hit.Path)), "/%s/ does not match %s", pattern, hit.Path)
		}
		if took, notes, ok := b.ripgrep(v, pattern); ok {
			rg = append(rg, took)
			// We may find more, since names and canvases are searched too.
			b.report.check(result.Total >= notes, "/%s/ found %d files; rg finds %d notes", pattern, result.Total, notes)
		}
	}
	return ours, rg
}

type queryResult struct {
	Total      int
	Content    string
	NextCursor string
}

// queries asks for tags, tasks and notes over the whole vault, their most costly form.
func (b *bench) queries(s *session, v *vault, rg rival) {
	if !b.wants("queries") {
		return
	}
	ask := func(measure, tool string, args func() arguments, right func(path string, got queryResult) bool) {
		var requests []request
		for range b.samples {
			requests = append(requests, request{tool, args()})
		}
		answers, times := s.callAll(requests)
		for i, a := range answers {
			var got queryResult
			s.fail(a.decode(&got))
			path, _ := requests[i].Arguments["path"].(string)
			if s.err == nil && !right(path, got) {
				b.report.check(false, "%s %v gave a total of %d, and %d bytes of content", tool, requests[i].Arguments, got.Total, len(got.Content))
				break
			}
		}
		b.report.race(measure, times, rg, 20, "20× `rg`")
	}
	anyNote := func() arguments { return arguments{"path": v.anyNote()} }
	none := func() arguments { return arguments{} }
	ask("Backlinks", "backlinks_get", anyNote, func(path string, got queryResult) bool {
		if path == hubName+".md" {
			return got.Total == len(v.hubLinked)
		}
		return v.facts == nil || got.Total == v.facts.backlinks[path]
	})
	ask("Tags", "vault_tags", none, func(_ string, got queryResult) bool {
		return v.facts == nil || got.Total == len(v.facts.tags)
	})
	ask("Open tasks", "tasks_list", func() arguments { return arguments{"status": "todo"} }, func(_ string, got queryResult) bool {
		return v.facts == nil || got.Total == v.facts.openTasks
	})
	ask("List", "note_list", none, func(_ string, got queryResult) bool { return got.Total == len(v.notes) })
	ask("Read", "note_read", anyNote, v.isTextOf)
}

func (v *vault) isTextOf(path string, got queryResult) bool {
	text, content := strings.TrimPrefix(v.read(path), "\ufeff"), strings.TrimPrefix(got.Content, "\ufeff")
	return content == text || got.NextCursor != "" && strings.HasPrefix(text, content)
}

// rename moves the hub there and back, twice, which leaves the vault as it was.
func (b *bench) rename(s *session, v *vault) {
	if !b.wants("rename") {
		return
	}
	var times timings
	from, to := hubName, hubName+" renamed"
	for range 4 {
		times = append(times, s.call(request{"note_rename", arguments{"path": from + ".md", "name": to}}).took)
		stale := slices.IndexFunc(v.hubLinked, func(note string) bool { return !strings.HasSuffix(v.read(note), "See [["+to+"]].\n") })
		b.report.check(s.err != nil || stale < 0 && v.read(to+".md") != "", "renaming %q to %q left the note or its links behind", from, to)
		from, to = to, from
	}
	b.report.add(row{fmt.Sprintf("Rename with %d backlinks", len(v.hubLinked)), showTime(times.median()), "", "Under 2 s", metIf(times.median() < 2*time.Second)})
}
