package review

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk is one run of changed lines, with no line numbers. Blank lines and line
// endings are left out: tools add them to suit whatever text they meet.
type Hunk struct {
	Removed []string `json:"removed,omitzero"`
	Added   []string `json:"added,omitzero"`
	// Above and Below are its neighbours, and empty at the ends of the file.
	Above string `json:"above,omitzero"`
	Below string `json:"below,omitzero"`
	// Landmark is a removed line that the file had only once.
	Landmark string `json:"landmark,omitzero"`
}

// content is a text's lines that are not blank, and the number that are.
type content struct {
	lines  []string
	blanks int
}

func split(data []byte) (c content) {
	for line := range strings.Lines(string(data)) {
		if strings.Trim(line, " \t\r\n") == "" {
			c.blanks++
		} else {
			c.lines = append(c.lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return c
}

func tally(lines []string) map[string]int {
	counts := make(map[string]int, len(lines))
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

func lineAt(lines []string, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	return lines[i]
}

func commonPrefix(a, b []string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func hunksBetween(before, after []string) (hunks []Hunk) {
	// Among repeated lines, this takes an addition to lie as low as it can, where an append does.
	skip, counts := commonPrefix(before, after), tally(before)
	for _, d := range lcs.DiffLines(before[skip:], after[skip:]) {
		start, end := skip+d.Start, skip+d.End
		hunk := Hunk{Above: lineAt(before, start-1), Below: lineAt(before, end)}
		hunk.Removed = append(hunk.Removed, before[start:end]...)
		hunk.Added = append(hunk.Added, after[skip+d.ReplStart:skip+d.ReplEnd]...)
		if i := slices.IndexFunc(hunk.Removed, func(line string) bool { return counts[line] == 1 }); i >= 0 {
			hunk.Landmark = hunk.Removed[i]
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// replays reports whether after is before with just these hunks applied, each
// in its own place: at its landmark, or beside one of its neighbours. An edit
// by line number that has slipped to other text is in neither.
func replays(hunks []Hunk, before, after []string) bool {
	counts := tally(before)
	from, to := 0, 0
	for _, hunk := range hunks {
		fitsAt := func(n int) bool {
			start, end := from+n, from+n+len(hunk.Removed)
			inPlace := counts[hunk.Landmark] == 1 || lineAt(before, start-1) == hunk.Above || lineAt(before, end) == hunk.Below
			return inPlace && commonPrefix(before[start:], hunk.Removed) == len(hunk.Removed) &&
				commonPrefix(after[to+n:], hunk.Added) == len(hunk.Added)
		}
		n := commonPrefix(before[from:], after[to:])
		for n >= 0 && !fitsAt(n) {
			n--
		}
		if n < 0 {
			return false
		}
		from, to = from+n+len(hunk.Removed), to+n+len(hunk.Added)
	}
	return slices.Equal(before[from:], after[to:])
}

// addsOnly reports whether the hunks remove nothing, and after is before with
// some of their lines added. omitted are the other lines of the hunks.
func addsOnly(hunks []Hunk, before, after []string) (omitted []string, ok bool) {
	unused := map[string]int{}
	for _, hunk := range hunks {
		if len(hunk.Removed) > 0 {
			return nil, false
		}
		for _, line := range hunk.Added {
			unused[line]++
		}
	}
	for _, line := range after {
		if len(before) > 0 && before[0] == line {
			before = before[1:]
		} else if unused[line]--; unused[line] < 0 {
			return nil, false
		}
	}
	for line, count := range unused {
		if count > 0 {
			omitted = append(omitted, line)
		}
	}
	return omitted, len(before) == 0
}
