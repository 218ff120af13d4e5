package index

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

var linked = vault{
	"Plan.md":   "# Goals\n[[#Goals]] [[Gone]] ![[map.png]]\n",
	"a/Plan.md": "[[./Plan]] [[gone.md#x]]",
	"a/n.md":    "---\nup: \"[[plan]]\"\n---\n`[[Plan]]`\n  [t](Plan.md#Goals) and [[a/Plan]]\n",
	"map.png":   "",
	"Lone.md":   "",
	"b.base":    "filters: file.hasLink(link(\"Plan\"))\n",
	"c.canvas":  "{\"nodes\":[\n{\"id\":\"1\",\"file\":\"Plan.md\",\"subpath\":\"#Goals\"},\n{\"id\":\"2\",\"text\":\"x\\nsee [[Plan]]\"},\n{\"id\":\"3\",\"file\":\"n.md\"}]}",
}

func TestLinks(t *testing.T) {
	v := linked.view()
	equal(t, "backlinks", v.Backlinks("Plan.md"), []Backlink{
		{"a/n.md", 2, `up: "[[plan]]"`}, {"a/n.md", 5, "[t](Plan.md#Goals) and [[a/Plan]]"}, {"c.canvas", 2, "Plan.md"}, {"c.canvas", 3, "see [[Plan]]"},
	})
	equal(t, "outlinks", v.Outlinks("c.canvas"), []Outlink{
		{"Plan.md", "#Goals", "Plan.md", 2, true}, {"Plan", "", "Plan.md", 3, false}, {"n.md", "", "", 4, true},
	})
	equal(t, "mentioning", v.Mentioning("PLAN.md"), []string{"a/Plan.md", "a/n.md", "b.base", "c.canvas"})
	equal(t, "unresolved", v.Unresolved(Area{}, 1), []Unresolved{{Target: "Gone", Count: 2, Sources: []Source{{"Plan.md", 2}}}, {Target: "n.md", Count: 1, Sources: []Source{{"c.canvas", 4}}}})
	equal(t, "orphans", v.Orphans(), []string{"Lone.md", "a/n.md", "c.canvas"})
	equal(t, "dead ends", v.DeadEnds(), []string{"Lone.md", "a/Plan.md"})
	route, _ := v.Route(background, "map.png", "a/Plan.md", 9)
	equal(t, "route", route, []Node{{Path: "map.png"}, {"Plan.md", 1, "map.png", "in"}, {"a/n.md", 2, "Plan.md", "in"}, {"a/Plan.md", 3, "a/n.md", "out"}})
	route, _ = v.Route(background, "map.png", "a/Plan.md", 2)
	equal(t, "route past the depth", route, nil)
}

func TestBrokenLinksAreThoseThatResolveToNothing(t *testing.T) {
	names := strings.Fields("LICENSE LICENSE.md a/LICENSE v1.2 v1.2.md a/v1.2.md x.png x.png.md a/x.png n.md a/n.md n.md.md N.MD b/É.md")
	var links strings.Builder
	for _, name := range names {
		for _, target := range []string{name, name + ".md", strings.TrimSuffix(name, ".md"), strings.ToLower(name), "./" + name, "/" + name, "b/" + name} {
			fmt.Fprintf(&links, "[[%s]]\n", target)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		files := vault{"a/from.md": links.String()}
		for range 1 + random.IntN(5) {
			files[names[random.IntN(len(names))]] = ""
		}
		v := files.view()
		var want, got []int
		for _, l := range v.Outlinks("a/from.md") {
			if l.Path == "" {
				want = append(want, l.Line)
			}
		}
		all := v.Unresolved(Area{}, math.MaxInt)
		for _, missing := range all {
			for _, source := range missing.Sources {
				got = append(got, source.Line)
			}
		}
		slices.Sort(got)
		equal(t, fmt.Sprint("the broken lines among ", v.Paths()), got, want)
		page, total := v.Broken(Area{}, Page{Offset: 3, Limit: 4}, math.MaxInt, nil)
		equal(t, "a page", []any{page, total}, []any{all[3:7], len(all)})
	}
}

func TestPropertiesOfOneNoteDoNotRunIntoTheNext(t *testing.T) {
	v := vault{
		"a.md": "---\nk: [{x: [1, 2]}, [p, q]]\n---\n", "b.md": "---\nk: [{y: [3]}, [r]]\n---\n", "c.md": "---\nk: []\nz: 1\n---\n",
	}.view()
	census := markdown.PropertyCensus{Of: "k"}
	v.CountProperties(Area{}, &census)
	var values []string
	for _, counted := range census.Values() {
		written, _ := counted.Value.MarshalJSON()
		values = append(values, string(written))
	}
	slices.Sort(values)
	equal(t, "values", values, []string{`["p","q"]`, `["r"]`, "null", `{"x":[1,2]}`, `{"y":[3]}`})
}

func TestWideWalk(t *testing.T) {
	files := vault{"hub.md": ""}
	for i := range 100 {
		files[fmt.Sprintf("near%d.md", i)], files[fmt.Sprintf("far%d.md", i)] = "[[hub]]", fmt.Sprintf("[[near%d]]", i)
	}
	nodes, _ := files.view().Neighbors(background, "hub.md", 2, "")
	equal(t, "nodes", len(nodes), 200)
	equal(t, "first far one", nodes[100], Node{"far0.md", 2, "near0.md", "in"})
}

func TestTagsCountFiles(t *testing.T) {
	v := vault{"a.md": "#Work #work #work/q1", "b.md": "#Work #home", "c/d.md": "---\ntags: [work]\n---\n~~~\n#aabbcc\n~~~"}.view()
	equal(t, "all", v.Tags(Area{}, ""), []TagCount{{"Work", 3}, {"home", 1}, {"work/q1", 1}})
	equal(t, "by prefix", v.Tags(Area{Path: "a.md"}, "#WORK/"), []TagCount{{"work/q1", 1}})
	equal(t, "by folder", v.Tags(Area{Folder: "c"}, ""), []TagCount{{"work", 1}})
	equal(t, "of a note", v.TagsOf("a.md"), []string{"Work", "work/q1"})
}

func TestCompareAndSkip(t *testing.T) {
	ix := New()
	same, changed, unread, fresh := File{Path: "same.md", Size: 1}, File{Path: "changed.md", Stamp: 1}, File{Path: "unread.md"}, File{Path: "new.md"}
	ix.Put(same, []byte("[[unread]]"))
	ix.Put(File{Path: changed.Path}, nil)
	ix.Put(File{Path: "gone.canvas"}, []byte("{"))
	ix.Skip(unread, "not downloaded")
	stale, gone := ix.BeginSweep().Compare([]File{same, same, changed, unread, fresh})
	equal(t, "stale", stale, []File{changed, unread, fresh})
	equal(t, "gone", gone, []string{"gone.canvas"})
	scope := ix.Scope(nil)
	equal(t, "skipped, with the broken canvas", len(viewOf(scope).Skipped()), 2)
	equal(t, "a skipped file's backlinks", len(viewOf(scope).Backlinks(unread.Path)), 1)
	ix.Remove("gone.canvas")
	equal(t, "skipped", viewOf(scope).Skipped(), []Skipped{{"unread.md", "not downloaded"}})
	equal(t, "skipped but hidden", viewOf(ix.Scope(func(string) bool { return false })).Skipped(), nil)
	ix.Put(unread, []byte("here"))
	equal(t, "skipped once read", viewOf(scope).Skipped(), nil)
}

func TestTagsKeepTheirCase(t *testing.T) {
	v := vault{"a.md": "---\ntags: [Été]\n---\n#Work #work #Work/Q1 #Cafe\u0301"}.view()
	equal(t, "tags", v.TagsOf("a.md"), []string{"Été", "Work", "Work/Q1", "café"})
}

func TestWhatIsDerivedLastsAsLongAsItsNote(t *testing.T) {
	ix, calls := New(), 0
	derived := func(key any) (value any) {
		_ = ix.Scope(nil).Read(func(v *View) error {
			value = v.Derived("a.md", key, func() any { calls++; return v.Text("a.md") })
			return nil
		})
		return value
	}
	ix.Put(File{Path: "a.md"}, []byte("one"))
	derived(1)
	ix.Put(File{Path: "b.md"}, []byte("other"))
	ix.Put(File{Path: "0.md"}, []byte("hidden"))
	equal(t, "asked again", []any{derived(1), calls}, []any{"one", 1})
	equal(t, "under another key", []any{derived(2), calls}, []any{"one", 2})
	_ = ix.Scope(func(path string) bool { return path != "0.md" }).Read(func(v *View) error {
		at := v.DerivedAt(1, func(path string) any { return "new " + v.Text(path) })
		equal(t, "by place", []any{at(0), at(1)}, []any{"one", "new other"})
		return nil
	})
	ix.Put(File{Path: "a.md"}, []byte("two"))
	equal(t, "after an edit", []any{derived(1), calls}, []any{"two", 3})
	ix.Remove("a.md")
	equal(t, "of no file", derived(1), any(""))
}
