package dataview_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
)

// survive runs any text over any note: neither may panic, and a rewritten reference must still compile.
func survive(t *testing.T, text, note string) {
	defer func() {
		if r := recover(); r != nil {
			t.Fatalf("%q over %q: %v", text, note, r)
		}
	}()
	r := request(&memoryVault{files: map[string]string{"Books/Dune.md": shelf.files["Books/Dune.md"], "N.md": note}})
	r.Markdown = len(note)%2 == 0
	answer(t, text, r)
	answer(t, `LIST row.file + {} FROM "N"`, r)
	for _, ref := range dataview.References(text) {
		if ref.Write == nil {
			continue
		}
		if written, ok := ref.Write(`a "b`); ok {
			if _, err := dataview.Compile(text[:ref.Start] + written + text[ref.End:]); err != nil {
				t.Errorf("%q no longer compiles with %s for %s: %v", text, written, ref.Value, err)
			}
		}
	}
}

func seeds() []string {
	return slices.Sorted(maps.Keys(cases(expressions + strings.TrimSpace(queries) + mistakes)))
}

func FuzzQuery(f *testing.F) {
	for _, text := range seeds() {
		f.Add(text, shelf.files["Log 2027-03-15.md"])
	}
	f.Fuzz(survive)
}

const rounds = 2000

func TestMangledQueriesAndNotesDoNoHarm(t *testing.T) {
	random, token := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`(?s)\w+|.`)
	mangler := func(texts []string) func() string {
		pieces := token.FindAllString(strings.Join(texts, " "), -1)
		return func() string {
			tokens := token.FindAllString(texts[random.IntN(len(texts))]+" ", -1)
			for range 1 + random.IntN(3) {
				piece := pieces[random.IntN(len(pieces))]
				at := random.IntN(len(tokens))
				tokens[at] = []string{"", piece, piece + tokens[at], piece[:1]}[random.IntN(4)]
			}
			return strings.Join(tokens, "")
		}
	}
	anyQuery, anyNote := mangler(seeds()), mangler(slices.Sorted(maps.Values(shelf.files)))
	for range rounds {
		survive(t, anyQuery(), anyNote())
	}
}

func TestEveryFunctionAndOperatorMeetsEveryType(t *testing.T) {
	values := strings.Split(`null;true;0;-1.5;3;0/0;1/0;"";"é😀 y'M";"+";[];[1, null, "a"];[[1], []];{};{a: 1};`+
		`date(now);dur(-1.5 mo);[[Emma#a]];[[Gone]];elink("u");(x) => x;this;[[Log 2027-03-15]].file.tasks[0]`, ";")
	random := rand.New(rand.NewPCG(3, 4))
	pick := func() string { return "(" + values[random.IntN(len(values))] + ")" }
	_, listed, _ := strings.Cut(answer(t, "= unknown()", request(shelf)), "the functions are ")
	functions, operators := strings.Split(listed, ", "), strings.Fields("+ - * / % = < & |")
	if len(functions) < 60 {
		t.Fatalf("the functions are %q", functions)
	}
	for i := range 5 * rounds {
		args := []string{pick(), pick(), pick()}[:1+random.IntN(3)]
		call := functions[i%len(functions)] + "(" + strings.Join(args, ", ") + ")"
		text := []string{call, call, call + "[" + pick() + "]", pick() + operators[i%len(operators)] + pick()}[random.IntN(4)]
		func() {
			defer func() {
				if r := recover(); r != nil {
					t.Errorf("%s: %v", text, r)
				}
			}()
			answer(t, "= "+text, request(shelf))
		}()
	}
}
