package postings

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// model is what a table should hold.
type model map[string][]ID

func randomNotes(random *rand.Rand, count int) (notes [][]string) {
	letters := []string{"a", "b", "c", "d", "é", "я", "東", " ", strings.Repeat("long", 9)}
	for range count {
		var keys []string
		for range random.IntN(80) {
			var key strings.Builder
			for range random.IntN(8) {
				key.WriteString(letters[random.IntN(len(letters))])
			}
			keys = append(keys, key.String())
		}
		notes = append(notes, keys)
	}
	return notes
}

func build(notes [][]string) (*Table, model) {
	var b Builder
	want := model{}
	for id, keys := range notes {
		b.AddKeys(keys...)
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			want[key] = append(want[key], ID(id))
		}
	}
	table := b.Table()
	table.AddFilter()
	return &table, want
}

func collect(t *testing.T, list func(string, func(string, List)), part string) model {
	got, last := model{}, ""
	list(part, func(term string, notes List) {
		if len(got) > 0 && term <= last {
			t.Fatalf("%q came after %q", term, last)
		}
		for id := range notes.All {
			got[term], last = append(got[term], id), term
		}
	})
	return got
}

func check(t *testing.T, table *Table, want model) {
	t.Helper()
	if len(table.Filter) == 0 {
		t.Fatalf("%d terms are too few to try the filter", len(table.Ends))
	}
	for _, part := range []string{"", "a", "ab", "abc", "é東", "яяя", "gl", "longa", "d d", "zzz"} {
		for name, c := range map[string]struct {
			list  func(string, func(string, List))
			holds func(term, part string) bool
		}{"Containing": {table.Containing, strings.Contains}, "WithPrefix": {table.WithPrefix, strings.HasPrefix}} {
			holding := maps.Clone(want)
			maps.DeleteFunc(holding, func(term string, _ []ID) bool { return !c.holds(term, part) })
			if got := collect(t, c.list, part); !reflect.DeepEqual(got, holding) {
				t.Errorf("%s(%q) gave %d terms, want %d, or other notes", name, part, len(got), len(holding))
			}
		}
		if _, found := table.Lookup(part); found != (want[part] != nil) {
			t.Errorf("Lookup(%q) gave %v", part, found)
		}
	}
}

func TestATableHoldsWhatWasAdded(t *testing.T) {
	table, want := build(randomNotes(rand.New(rand.NewPCG(1, 1)), 400))
	check(t, table, want)
}

func TestMergingEqualsBuildingAfresh(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			var sources []Source
			var kept [][]string
			for _, count := range []int{300, 0, 1, 200} {
				notes := randomNotes(random, count)
				table, _ := build(notes)
				source := Source{Table: table}
				for _, keys := range notes {
					id := None
					if random.IntN(4) > 0 {
						id, kept = ID(len(kept)), append(kept, keys)
					}
					source.IDs = append(source.IDs, id)
				}
				sources = append(sources, source)
			}
			var drained []byte
			merged := Merge(sources, nil)
			streamed := Merge(sources, func(lists []byte) { drained = append(drained, lists...) })
			if streamed.Lists = drained; !reflect.DeepEqual(streamed, merged) {
				t.Error("a drained merge differs from one kept in memory")
			}
			merged.AddFilter()
			_, want := build(kept)
			check(t, &merged, want)
		})
	}
}
