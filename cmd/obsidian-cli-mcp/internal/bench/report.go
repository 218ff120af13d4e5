package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

type timings []time.Duration

// median is 0 for something that was not measured.
func (t timings) median() time.Duration {
	if len(t) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(t))
	return (sorted[(len(t)-1)/2] + sorted[len(t)/2]) / 2
}

func (t timings) percentile99() time.Duration {
	return slices.Sorted(slices.Values(t))[(len(t)-1)*99/100]
}

func showTime(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms >= 1000:
		return fmt.Sprintf("%.2f s", ms/1000)
	case ms >= 10:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.2f ms", ms)
	}
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

type verdict string

const (
	met         verdict = "met"
	missed      verdict = "**missed**"
	notCompared verdict = "not compared"
	noTarget    verdict = ""
)

func metIf(ok bool) verdict {
	if ok {
		return met
	}
	return missed
}

type row struct {
	measure, figure, comparison, target string
	verdict                             verdict
}

type report struct {
	about  []string
	rows   []row
	detail [][]string // a second table, header first
	notes  []string
	wrong  []string
}

func (r *report) add(row row) { r.rows = append(r.rows, row) }

// check records a wrong answer unless ok.
func (r *report) check(ok bool, format string, args ...any) {
	if !ok {
		r.wrong = append(r.wrong, fmt.Sprintf(format, args...))
	}
}

// A rival is a time to be compared with. It is zero if the rival did not run.
type rival struct {
	name string
	time time.Duration
}

// race adds a row whose target is to be at least factor times as fast as the rival.
func (r *report) race(measure string, ours timings, against rival, factor float64, target string) {
	if len(ours) == 0 {
		return
	}
	line := row{measure: measure, figure: showTime(ours.median()), target: target, verdict: notCompared}
	if against.time > 0 {
		ratio := float64(against.time) / float64(ours.median())
		line.comparison = fmt.Sprintf("%s %s; %.1f× as fast", against.name, showTime(against.time), ratio)
		if ratio < 1 {
			line.comparison = fmt.Sprintf("%s %s; %.2f× as long", against.name, showTime(against.time), 1/ratio)
		}
		line.verdict = metIf(ratio >= factor)
	}
	r.add(line)
}

func (r *report) print(w io.Writer) {
	var out strings.Builder
	table := func(rows [][]string) {
		for i, cells := range rows {
			if fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | ")); i == 0 {
				out.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
			}
		}
		out.WriteString("\n")
	}
	out.WriteString(strings.Join(r.about, "\n") + "\n\n")
	rows := [][]string{{"Measure", "obsidian-cli-mcp", "Comparison", "Target", "Result"}}
	for _, row := range r.rows {
		rows = append(rows, []string{row.measure, row.figure, row.comparison, row.target, string(row.verdict)})
	}
	if table(rows); len(r.detail) > 1 {
		table(r.detail)
	}
	for _, note := range r.notes {
		out.WriteString(note + "\n\n")
	}
	if len(r.wrong) > 0 {
		fmt.Fprintf(&out, "**%d wrong answers**, so the figures above do not count:\n\n", len(r.wrong))
		for _, wrong := range r.wrong[:min(len(r.wrong), 30)] {
			out.WriteString("- " + wrong + "\n")
		}
	}
	fmt.Fprint(w, out.String())
}
