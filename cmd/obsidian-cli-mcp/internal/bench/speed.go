package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const starts = 5

// speed compares us with the other servers and ripgrep, one process at a time.
func (b *bench) speed(v *vault) error {
	if !b.wants("start", "search", "typo", "idle", "regex", "queries", "append", "rename") {
		return nil
	}
	var w workload
	words, err := v.freshWords(b.samples, allBands...)
	if err != nil {
		return err
	}
	// Rare words, so that no server can answer its first search without the whole vault.
	if w.starts, err = v.freshWords(starts, rare); err != nil {
		return err
	}
	if !b.wants("start") {
		w.starts = w.starts[:1]
	}
	if b.wants("search") {
		w.searches = words
	}
	if b.wants("append") {
		w.appends = b.samples
	}
	var scans timings
	for _, word := range words {
		if took, _, ok := b.ripgrep(v, word.text); ok {
			scans = append(scans, took)
		}
	}
	rg := rival{"`rg`", scans.median()}

	var peers []figures
	for _, peer := range b.peers {
		f, err := b.runWorkload(peer, v, w, nil)
		if err != nil {
			return err
		}
		peers = append(peers, f)
	}
	ours, err := b.runWorkload(b.ours, v, w, func(s *session) {
		b.misspelt(s, v, rg)
		b.afterIdle(s, v, rg)
		b.regexes(s, v)
		b.queries(s, v, rg)
		b.rename(s, v)
	})
	if err != nil {
		return err
	}
	b.compare(ours, peers, rg)
	b.detail(w, append([]figures{ours}, append(peers, figures{name: "`rg -li`", searches: scans})...))
	return b.toolList(ours.tools)
}

// ripgrep times `rg -li` and counts the notes it lists. ok is false if rg is not installed.
func (b *bench) ripgrep(v *vault, pattern string) (took time.Duration, notes int, ok bool) {
	cmd := exec.CommandContext(b.ctx, "rg", "-li", "--no-config", "--no-ignore", "-e", pattern, ".")
	cmd.Dir = v.root
	began := time.Now()
	out, err := cmd.Output()
	took = time.Since(began)
	exit, _ := errors.AsType[*exec.ExitError](err)
	return took, strings.Count(string(out), ".md\n"), err == nil || exit != nil && exit.ExitCode() == 1
}

func fastest(peers []figures, of func(figures) timings) (best rival) {
	for _, peer := range peers {
		if t := of(peer).median(); best.time == 0 || t < best.time {
			best = rival{peer.name, t}
		}
	}
	return best
}

// compare puts the start and search rows ahead of those that only we can fill, and the rest after.
func (b *bench) compare(ours figures, peers []figures, rg rival) {
	r := &b.report
	middle := r.rows
	r.rows = nil
	if b.wants("start") {
		r.race("Start to `tools/list`", ours.list, fastest(peers, func(f figures) timings { return f.list }), 15, "15× the faster server")
		r.race("Start to first complete search", ours.firstSearch, fastest(peers, func(f figures) timings { return f.firstSearch }), 1, "No slower than the faster server")
	}
	const search = "Search, top 10 with snippets, back to back"
	r.race(search, ours.searches, fastest(peers, func(f figures) timings { return f.searches }), 100, "100× the faster server")
	r.race(search, ours.searches, rg, 20, "20× `rg`")
	r.rows = append(r.rows, middle...)

	var journalled rival
	for _, peer := range peers {
		if peer.name == "obsidian-mcp" {
			journalled = rival{peer.name, peer.appended.median()}
		}
	}
	r.race("Durable, journalled append", ours.appended, journalled, 2, "2× obsidian-mcp")
	b.comparePeaks("Peak memory", ours, peers)
}

func (b *bench) comparePeaks(measure string, ours figures, peers []figures) {
	memory := row{measure: measure, figure: megabytes(ours.peak), target: "Below the leaner server", verdict: notCompared}
	var leanest int64
	for _, peer := range peers {
		if leanest == 0 || peer.peak < leanest {
			leanest = peer.peak
			memory.comparison, memory.verdict = peer.name+" "+megabytes(leanest), metIf(ours.peak < leanest)
		}
	}
	if ours.peak > 0 {
		b.report.add(memory)
	}
}

// detail shows every contender, where the main table shows only the best of them.
func (b *bench) detail(w workload, all []figures) {
	header := []string{""}
	for _, f := range all {
		header = append(header, f.name)
	}
	b.report.detail = [][]string{header}
	line := func(name string, cell func(figures) string) {
		cells := []string{name}
		for _, f := range all {
			cells = append(cells, cell(f))
		}
		if cells[1] != "" {
			b.report.detail = append(b.report.detail, cells)
		}
	}
	timed := func(name string, of func(figures) timings) {
		line(name, func(f figures) string {
			if len(of(f)) == 0 {
				return ""
			}
			return showTime(of(f).median())
		})
	}
	timed("Start to `tools/list`", func(f figures) timings { return f.list })
	timed("Start to first search", func(f figures) timings { return f.firstSearch })
	for _, band := range allBands {
		timed(fmt.Sprintf("Search, %s words", band), func(f figures) (times timings) {
			for i, word := range w.searches {
				if word.band == band && i < len(f.searches) {
					times = append(times, f.searches[i])
				}
			}
			return times
		})
	}
	timed("Append", func(f figures) timings { return f.appended })
	line("Peak memory", func(f figures) string {
		if f.peak == 0 {
			return ""
		}
		return megabytes(f.peak)
	})
	line("Bytes of `tools/list`", func(f figures) string {
		if f.tools == nil {
			return ""
		}
		return strconv.Itoa(len(f.tools))
	})
}

func (b *bench) toolList(result json.RawMessage) error {
	var list struct {
		Tools []struct{ Description, InputSchema json.RawMessage }
	}
	if err := json.Unmarshal(result, &list); err != nil {
		return err
	}
	inputs := 0
	for _, tool := range list.Tools {
		inputs += len(tool.Description) + len(tool.InputSchema)
	}
	kilobytes := func(n int) string { return fmt.Sprintf("%.1f KB", float64(n)/1000) }
	b.report.add(row{fmt.Sprintf("`tools/list`, %d tools", len(list.Tools)), kilobytes(len(result)), "", "42 tools, under 48 KB", metIf(len(list.Tools) == 42 && len(result) < 48_000)})
	b.report.add(row{"Its descriptions and input schemas", kilobytes(inputs), "", "Under 28 KB", metIf(inputs < 28_000)})
	return nil
}
