package search

import (
	"context"
	"flag"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

func TestMain(m *testing.M) {
	// A seed on the command line, parsed later, still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type vault map[string]string

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var (
	everything = index.Page{Limit: math.MaxInt}
	background = context.Background()
)

func put(ix *index.Index, path, text string) {
	var data []byte
	if format.HasText(path) {
		data = []byte(text)
	}
	ix.Put(index.File{Path: path, Size: int64(len(text)), Modified: int64(len(text) % 7)}, data)
}

func (files vault) index() *index.Index {
	ix := index.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		put(ix, path, files[path])
	}
	return ix
}

// view is safe to keep, as nothing changes its index.
func (files vault) view() *index.View { return viewOf(files.index().Scope(nil)) }

func viewOf(s *index.Scope) (view *index.View) {
	_ = s.Read(func(v *index.View) error { view = v; return nil })
	return view
}

func mustParse(t failer, text string) *Query {
	t.Helper()
	q, err := ParseQuery(text, false)
	if err != nil {
		t.Fatalf("ParseQuery(%q): %v", text, err)
	}
	return q
}

func mustSearch(t failer, v *index.View, s Search) Results {
	t.Helper()
	results, err := Run(background, v, s)
	if err != nil {
		t.Fatalf("Search: %v", err)
	}
	return results
}

func search(t failer, v *index.View, text string) Results {
	t.Helper()
	return mustSearch(t, v, Search{Query: mustParse(t, text), Page: everything})
}

func (r Results) paths() []string {
	var paths []string
	for _, hit := range r.Hits {
		paths = append(paths, hit.Path)
	}
	return paths
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
