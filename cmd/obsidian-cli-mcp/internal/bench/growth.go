package main

import (
	"errors"
	"fmt"
	"time"
)

// growth runs the same jobs on a generated vault and on one ten times its size.
func (b *bench) growth(small *vault) (err error) {
	if !b.wants("growth", "cache") {
		return b.wholeJobs(small, nil)
	}
	if small.facts == nil {
		if small, err = b.prepareVault("small", "", b.notes); err != nil {
			return err
		}
	}
	large, err := b.prepareVault("large", "", 10*b.notes)
	if err != nil {
		return err
	}
	if err := b.cache(large, 150e6); err != nil || !b.wants("growth") {
		return err
	}
	var at, merged [2]figures
	for i, v := range []*vault{small, large} {
		words, err := v.freshWords(3+b.samples, rare)
		if err != nil {
			return err
		}
		if at[i], err = b.runWorkload(b.ours, v, workload{words[:3], words[3:], b.samples}, nil); err != nil {
			return err
		}
		if merged[i], err = b.onceMerged(v); err != nil {
			return err
		}
	}
	grown := func(measure string, before, after float64, show func(float64) string, most float64, target string) {
		b.report.add(row{
			fmt.Sprintf("At %d notes: %s", 10*b.notes, measure), show(after),
			fmt.Sprintf("%s at %d; %.2f×", show(before), b.notes, after/before), target, metIf(after/before <= most),
		})
	}
	timed := func(measure string, before, after timings, most float64, target string) {
		grown(measure, float64(before.median()), float64(after.median()), func(t float64) string { return showTime(time.Duration(t)) }, most, target)
	}
	timed("start to first complete search", at[0].firstSearch, at[1].firstSearch, 12, "At most 12×")
	if at[0].peak > 0 {
		grown("peak memory", float64(at[0].peak), float64(at[1].peak), func(n float64) string { return megabytes(int64(n)) }, 12, "At most 12×")
	}
	calls := func(when string, at [2]figures) {
		timed("search for a rare word, "+when, at[0].searches, at[1].searches, 3, "At most 3×")
		timed("append, "+when, at[0].appended, at[1].appended, 1.2, "No growth (1.2× for noise)")
	}
	calls("while the first index is merged", at)
	calls("afterwards", merged)
	return b.wholeJobs(small, large)
}

// onceMerged times searches and appends on a server whose cache has settled.
func (b *bench) onceMerged(v *vault) (f figures, err error) {
	words, err := v.freshWords(b.samples, rare)
	if err != nil {
		return f, err
	}
	s := b.startIndexed(v)
	s.awaitCache()
	f.searches, f.appended = b.searchAll(s, v, words), b.appendAll(s, v, b.samples)
	return f, errors.Join(s.close(), v.resetLog())
}
