package search

import (
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/language"
)

// glanceAt searches files through a glance at an index that has only some, or old versions. It rereads from later.
func glanceAt(begun *index.Index, files, later vault, visible func(string) bool, s Search) (results Results, err error) {
	g := begun.Glance(s.Sieve(), func(f index.File) []byte { return []byte(later[f.Path]) })
	var listing []index.File
	for path, text := range files {
		listing = append(listing, index.File{Path: path, Size: int64(len(text)), Modified: int64(len(text) % 7)})
	}
	stale, gone := g.Compare(listing)
	for _, path := range gone {
		g.Remove(path)
	}
	for _, f := range stale {
		var lent []byte
		if format.HasText(f.Path) {
			lent = []byte(files[f.Path])
		}
		g.Put(f, lent)
		clear(lent)
	}
	g.Commit()
	err = g.Read(begun.Scope(visible), func(v *index.View) (err error) {
		results, err = Run(background, v, s)
		return err
	})
	return results, err
}

func TestAGlanceAnswersAsTheWholeIndexOrNotAtAll(t *testing.T) {
	words := []string{"ink", "Pink", "inks", "inking", "red", "Café", "чай", "ЧАЙНИК", "東京", "タワー", "plan", "häuser", "haus", "inkz"}
	between := []string{" ", " ", " ", " the ", " and ", " und die ", "\n", "\r\n", "\n\n", "\n# ", "\n  ## ", "\n===\n", "\n-\n", "\n> # ", "\n```\n", "", "\u00ad"}
	fronts := []string{"", "", "\ufeff", "---\naliases: [red, 京]\n---\n", "---\nAliases:\n  - \"\\x69nk\"\n---\n", "---\nk: ink\n---\n", "---\nexcalidraw-plugin: parsed\n---\n"}
	asked, answered := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		files, begun := drawVault(t), vault{"Gone.md": "ink"}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if format.Extension(path) == format.Note {
				files[path] = rapid.SampledFrom(fronts).Draw(t, "front") + joined(slices.Concat(words[:13], between, between), 40).Draw(t, "text")
			}
			if state := rapid.IntRange(0, 5).Draw(t, "indexed"); state < 2 {
				begun[path] = files[path] + strings.Repeat(" red", state)
			}
		}
		visible := rapid.SampledFrom([]func(string) bool{nil, func(path string) bool { return !strings.HasPrefix(path, "hidden/") }}).Draw(t, "visible")
		whole := viewOf(files.index().Scope(visible))
		for range 10 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 2).Draw(t, "query"), " ")
			s := Search{
				Query: mustParse(t, text), Mode: rapid.SampledFrom([]Mode{Auto, Best, Exact}).Draw(t, "mode"),
				Order: rapid.SampledFrom([]index.Order{"", index.ByModified}).Draw(t, "order"), Page: index.Page{Limit: 4},
			}
			got, err := glanceAt(begun.index(), files, files, visible, s)
			if asked++; errors.Is(err, index.ErrMissed) {
				continue
			}
			if want := mustSearch(t, whole, s); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %+v, %v; want %+v", text, got, err, want)
			}
			answered++
		}
	})
	if answered < asked/3 {
		t.Errorf("a glance answered only %d of %d searches", answered, asked)
	}
}

func TestAGlanceKnowsWhatItLacks(t *testing.T) {
	files := vault{"a.md": "# Garden\nthe roses and the tulips\n", "b.md": "a rose\n"}
	for _, c := range []struct {
		name, query string
		later       vault
		want        error
	}{
		{"a word", "roses", files, nil},
		{"a fragment, whose language only all notes can tell", "tulip", files, index.ErrMissed},
		{"a slip, which only all words can correct", "tulpis", files, index.ErrMissed},
		{"a note that has changed since it was skimmed", "roses", vault{"a.md": "# Garden\nthe tulips and the roses\n"}, index.ErrMissed},
	} {
		if _, err := glanceAt(index.New(), files, c.later, nil, Search{Query: mustParse(t, c.query), Page: everything}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func TestOnlyAFewKeywordsHaveASieve(t *testing.T) {
	for query, want := range map[string]bool{
		"roses": true, "pruning roses": true, "東京タワー": true,
		"how do I prune roses": false, "tag:garden": false, "/rose/": false, "x1": false, "ant bee cat dog elk fox gnu": false,
	} {
		equal(t, query, Search{Query: mustParse(t, query)}.Sieve() != nil, want)
	}
}

func TestEveryMarkerCanBeACompanion(t *testing.T) {
	short := regexp.MustCompile(`^[a-z]{2,3}$`)
	for _, latin := range language.Latin {
		for _, marker := range latin.Markers {
			equal(t, marker, short.MatchString(marker), true)
		}
	}
}
