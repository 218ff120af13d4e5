package diff_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
)

func numbered(n int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf("line %d of a note that is long enough\n", i))
	}
	return lines
}

func joined(lines []string) []byte { return []byte(strings.Join(lines, "")) }

func stored(t testing.TB, old, edited []byte) (patch *diff.Patch, size int) {
	t.Helper()
	data := slices.Concat(diff.Between(old, edited).Encode()...)
	patch, err := diff.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return patch, len(data)
}

func TestUnifiedPrintsWhatTheLibraryDoes(t *testing.T) {
	long := string(joined(numbered(30)))
	for _, c := range [][2]string{
		{"", ""}, {"", "a"}, {"a\n", ""}, {"a", "a\n"}, {"a\nb", "a\nb\nc"}, {"a\r\nb\r\n", "a\r\nc\r\n"}, {"ab\n", "b\n"},
		{long, strings.NewReplacer("line 2 ", "", "line 9 ", "", "line 17 ", "x\n", "line 29 ", "").Replace(long)},
	} {
		if got, want := diff.Unified("a", "b", []byte(c[0]), []byte(c[1]), diff.Whole), udiff.Unified("a", "b", c[0], c[1]); got != want {
			t.Errorf("%q gave\n%s\nwant\n%s", c, got, want)
		}
	}
}

func TestAPatchRevertsAndPrintsAnyChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	pieces := []string{"\n", "\n", "a\n", "é", "\r\n", "- task\n", strings.Repeat("long ", 40)}
	for round := range 300 {
		lines := numbered([]int{0, 5, 400, 400, 400, 6000}[round%6])
		for range random.IntN(len(lines) + 3) {
			if at := random.IntN(len(lines) + 1); at < len(lines) {
				lines[at] = pieces[random.IntN(len(pieces))]
			}
		}
		old := joined(lines)
		for range 1 + random.IntN([]int{2, 9, 200, 4, 30}[round%5]) {
			at := random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(at+random.IntN(3), len(lines)), pieces[:random.IntN(3)*3]...)
		}
		edited := joined(lines)
		patch, _ := stored(t, old, edited)
		if got, ok := patch.Revert(edited); !ok || !bytes.Equal(got, old) {
			t.Fatalf("round %d does not revert", round)
		}
		if got, ok := patch.TakeBack(t.Context(), edited); ok && !bytes.Equal(got, old) {
			t.Fatalf("round %d merges to\n%q, want\n%q", round, got, old)
		}
		if got, whole := patch.Original(); whole && !bytes.Equal(got, old) {
			t.Fatalf("round %d has another original", round)
		}
		for _, printed := range []string{patch.Unified("a", "b"), diff.Unified("a", "b", old, edited, diff.Whole)} {
			if got := applied(t, printed, old); !bytes.Equal(got, edited) {
				t.Fatalf("round %d prints\n%s", round, printed)
			}
		}
	}
}

// applied follows a unified diff strictly.
func applied(t *testing.T, printed string, old []byte) (out []byte) {
	t.Helper()
	lines, at := slices.Collect(strings.Lines(string(old))), 0
	rows := slices.Collect(strings.Lines(printed))
	for i := 2; i < len(rows); i++ {
		mark, line := rows[i][0], rows[i][1:]
		if i+1 < len(rows) && rows[i+1][0] == '\\' {
			line = line[:len(line)-1]
		}
		if mark == '@' {
			var from, to int
			fields := strings.Fields(strings.ReplaceAll(line, ",", "x"))
			_, _ = fmt.Sscanf(fields[1], "-%d", &from)
			_, _ = fmt.Sscanf(fields[2], "+%d", &to)
			out, at = append(out, joined(lines[at:max(from-1, 0)])...), max(from-1, 0)
			if got := diff.CountLines(out) + 1; got != max(to, 1) {
				t.Fatalf("%q starts at line %d", rows[i], got)
			}
		}
		if mark == ' ' || mark == '-' {
			if lines[at] != line {
				t.Fatalf("line %d is %q, not %q", at+1, lines[at], line)
			}
			at++
		}
		if mark == ' ' || mark == '+' {
			out = append(out, line...)
		}
	}
	return append(out, joined(lines[at:])...)
}

func TestASmallEditIsSmallWhateverTheTextHolds(t *testing.T) {
	for name, body := range map[string]string{
		"prose": string(joined(numbered(50_000))), "blank": strings.Repeat("\n", 2<<20), "one line": strings.Repeat("é", 1<<20) + "\n",
	} {
		old, edited := []byte("top\n"+body+"end\n"), []byte("the top\n"+body+"the end\n")
		if _, size := stored(t, old, edited); size > 17<<10 {
			t.Errorf("the patch of %s takes %d bytes", name, size)
		}
		var printed string
		allocations := testing.AllocsPerRun(1, func() { printed = diff.Unified("a", "b", old, edited, diff.Whole) })
		if diff.CountLines([]byte(printed)) > 14 || allocations > 200 {
			t.Errorf("the diff of %s took %v allocations:\n%.500s", name, allocations, printed)
		}
	}
	if printed := diff.Unified("a", "b", nil, bytes.Repeat([]byte("\n"), 1<<20), 100); len(printed) > 102 {
		t.Errorf("a diff limited to 100 bytes has %d", len(printed))
	}
}

func TestTakeBackKeepsLaterEdits(t *testing.T) {
	const conflict = "conflict"
	long, same := string(joined(numbered(2000))), strings.Repeat("the same line\n", 5000)
	for name, c := range map[string]struct{ old, edited, present, want string }{
		"a stamp on the next line":  {"s: 1\nu: 1\n", "s: 2\nu: 1\n", "s: 2\nu: 2\n", "s: 1\nu: 2\n"},
		"new frontmatter":           {"T\n", "T\nA\n", "---\nu: 1\n---\nT\nA\n", "---\nu: 1\n---\nT\n"},
		"a later append":            {"T", "T\nA", "T\nA\nB", "T\nB"},
		"CRLF and a BOM":            {"\ufeffT", "\ufeffU\r\nA", "\ufeffS\r\nU\r\nA\r\nB", "\ufeffS\r\nT\r\nB"},
		"an ending that we added":   {"S\nT", "S\nT\nA\n", "R\nT\nA\n", "R\nT"},
		"an ending that they kept":  {"T", "T\nA\n", "T\nA\nB\n", "T\nB\n"},
		"a paragraph put before":    {"T\n", "T\n\nA\n", "T\n\nB\n\nA\n", "T\n\nB\n"},
		"removed lines come back":   {"1\n2\n3\n", "1\n3\n", "0\n1\n3\n4\n", "0\n1\n2\n3\n4\n"},
		"already taken back":        {"1\n2\n", "1\n2\nA\n", "0\n1\n2\n", "0\n1\n2\n"},
		"our line's twin":           {"x\n1\n2\n", "x\n1\n2\nx\n", "x\n1\n2\n", "x\n1\n2\n"},
		"our line edited":           {"T\n", "T\nA\n", "T\nA!\n", conflict},
		"our line continued":        {"T", "T\nA", "T\nAB", conflict},
		"a line among ours":         {"T\n", "T\nA\nB\n", "T\nA\nx\nB\n", conflict},
		"a removed line typed anew": {"1\nk: a\n3\n", "1\n3\n", "1\nk: b\n3\n", conflict},
		"far from both ends":        {long + "old\n" + same, long + "new\n" + same, "S\n" + long + "new\n" + same + "E\n", "S\n" + long + "old\n" + same + "E\n"},
		"edits near a far change": {
			long, strings.Replace(long, "line 900 ", "ours ", 1),
			strings.NewReplacer("line 900 ", "ours ", "line 899 ", "x", "line 901 ", "y", "line 5 ", "").Replace(long),
			strings.NewReplacer("line 899 ", "x", "line 901 ", "y", "line 5 ", "").Replace(long),
		},
		"a far line edited":      {long, strings.Replace(long, "line 900 ", "ours ", 1), strings.Replace(long, "line 900 ", "our ", 1), conflict},
		"a text that repeats":    {same, same + "A\n", "S\n" + same + "A\nB\n", "S\n" + same + "B\n"},
		"one line, again":        {same, same + "the same line\n", "S\n" + same + "the same line\n", "S\n" + same},
		"nothing left to go by":  {long, long + "A\n", "all new\nA\n", conflict},
		"a passage copied since": {long + "old\n" + same, long + "new\n" + same, long + "new\n" + same + long + "new\n" + same, conflict},
	} {
		patch, _ := stored(t, []byte(c.old), []byte(c.edited))
		merged, ok := patch.TakeBack(t.Context(), []byte(c.present))
		if !ok {
			merged = []byte(conflict)
		}
		if string(merged) != c.want {
			t.Errorf("%s gave %.200q, want %.200q", name, merged, c.want)
		}
	}
}

func TestEditsOfOtherLinesAlwaysMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for round := range 200 {
		old := numbered([]int{12, 150, 1500}[round%3])
		edited, present, want := slices.Clone(old), slices.Clone(old), slices.Clone(old)
		for i, at := range random.Perm(len(old) / 2)[:6] {
			line := []string{"", "changed " + old[2*at], old[2*at] + fmt.Sprintf("added %d\n", i)}[random.IntN(3)]
			if present[2*at] = line; i%2 == 0 {
				edited[2*at] = line
			} else {
				want[2*at] = line
			}
		}
		patch, _ := stored(t, joined(old), joined(edited))
		if merged, ok := patch.TakeBack(t.Context(), joined(present)); !ok || !bytes.Equal(merged, joined(want)) {
			t.Fatalf("round %d (merged: %t):\n%s", round, ok, diff.Unified("want", "got", joined(want), merged, 2000))
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add([]byte("a\nb"), []byte("a\nc\n"), []byte("x\na\nc\n"))
	f.Fuzz(func(t *testing.T, old, edited, present []byte) {
		patch, _ := stored(t, old, edited)
		if got, ok := patch.Revert(edited); !ok || !bytes.Equal(got, old) {
			t.Fatalf("reverted to %q", got)
		}
		patch.TakeBack(t.Context(), present)
		if patch, err := diff.Decode(present); err == nil {
			patch.Revert(edited)
			patch.TakeBack(t.Context(), edited)
			patch.Unified("a", "b")
		}
	})
}

func TestAbridgedShortensOnlyWhatComesOrGoes(t *testing.T) {
	passage, paragraph := strings.Repeat("line\n", 40), strings.Repeat("word ", 500)
	got := diff.Abridged("a", "b", []byte("top\n"+passage), []byte("top\n[[Link]]\n"), diff.Whole)
	if want := " top\n" + strings.Repeat("-line\n", 30) + "\\ 10 more lines (50 bytes) left out\n+[[Link]]\n"; !strings.HasSuffix(got, want) {
		t.Errorf("a passage that goes:\n%s", got)
	}
	old, reworded := []byte(paragraph+"old\n"), []byte(paragraph+"new\n")
	if got := diff.Abridged("a", "b", old, reworded, diff.Whole); got != diff.Unified("a", "b", old, reworded, diff.Whole) {
		t.Errorf("a reworded paragraph:\n%s", got)
	}
}
