package query_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func TestTextSortsAsInJavaScript(t *testing.T) {
	for want, collator := range map[string]*query.Collator{
		"_a 10 9 a A a10 a2 b é Z": {},
		"_a 9 10 a A a2 a10 b é Z": {Numeric: true},
	} {
		words := strings.Fields(want)
		slices.Sort(words)
		if slices.SortFunc(words, collator.Compare); strings.Join(words, " ") != want {
			t.Errorf("got %q, want %q", words, want)
		}
	}
}

func TestTheShortcutForASCIIAgreesWithTheUnicodeTables(t *testing.T) {
	random, tables, collator := rand.New(rand.NewPCG(1, 2)), collate.New(language.English), &query.Collator{}
	word := func() string {
		var letters []rune
		for range random.IntN(4) {
			letters = append(letters, []rune{'a', 'A', 'é', '\u0301', random.Int32N(128), random.Int32N(128)}[random.IntN(6)])
		}
		return string(letters)
	}
	for range 20000 {
		if a, b := word(), word(); collator.Compare(a, b) != tables.CompareString(a, b) {
			t.Fatalf("%q and %q: got %d", a, b, collator.Compare(a, b))
		}
	}
}

func TestAnErrorCountsColumnsInCharacters(t *testing.T) {
	const source = "LIST\r\nFROM é?"
	got := query.ErrorAt(source, strings.Index(source, "?"), "expected %s", "more").Error()
	if got != "line 2, column 7: expected more" {
		t.Error(got)
	}
}

func TestABudgetUnwindsARun(t *testing.T) {
	spend := func(ctx context.Context, steps int) (err error) {
		defer query.Recover(&err)
		query.NewBudget(ctx, "the query").Spend(steps)
		return nil
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := spend(t.Context(), query.MaxSteps); err != nil {
		t.Error(err)
	}
	if err := spend(t.Context(), query.MaxSteps+1); !errors.Is(err, query.ErrTooLarge) {
		t.Error(err)
	}
	if err := spend(ended, 1); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
