package main

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

func generated(t *testing.T, seed uint64) map[string]string {
	t.Helper()
	root, notes := t.TempDir(), map[string]string{}
	if _, err := generate(root, 150, seed); err != nil {
		t.Fatal(err)
	}
	err := walk(root, func(name, text string) error {
		if path.Ext(name) == ".md" {
			notes[name] = text
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return notes
}

func TestTheSeedAloneDecidesTheVault(t *testing.T) {
	notes := generated(t, 1)
	if !maps.Equal(notes, generated(t, 1)) || maps.Equal(notes, generated(t, 2)) {
		t.Error("want the same notes from one seed, and others from another")
	}
	bytes, names := 0, map[string]bool{}
	for name, text := range notes {
		bytes, names[path.Base(name)] = bytes+len(text), true
	}
	if len(notes) != 150 || bytes < 150*4000 || bytes > 150*6500 || len(names) > 140 {
		t.Errorf("%d notes, %d bytes, %d names; want 150 of about 5 KB, many sharing a name", len(notes), bytes, len(names))
	}
}

func TestEveryQuestionHasItsNote(t *testing.T) {
	questions, notes := readRelevanceSet()
	if len(questions) < 30 {
		t.Errorf("only %d questions", len(questions))
	}
	for _, q := range questions {
		if !slices.ContainsFunc(notes, func(note txtar.File) bool { return note.Name == q.answer }) {
			t.Errorf("%q is answered by %q, which is not in the set", q.text, q.answer)
		}
	}
}

func TestATargetIsMetOnlyByTheMedianAgainstARivalThatRan(t *testing.T) {
	ours := timings{time.Millisecond, 10 * time.Millisecond, time.Second}
	for against, want := range map[time.Duration]verdict{200 * time.Millisecond: met, 199 * time.Millisecond: missed, 0: notCompared} {
		var r report
		r.race("Search", ours, rival{"rg", against}, 20, "20×")
		var out strings.Builder
		if r.print(&out); !strings.Contains(out.String(), "| 20× | "+string(want)+" |") {
			t.Errorf("against %v:\n%s", against, &out)
		}
	}
}
