package index

import (
	"slices"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	for _, c := range []struct{ files, target, from, want string }{
		{"x/Plan.md", "pLAN", "n.md", "x/Plan.md"},
		{"Plan.md a/Plan.md", "Plan", "a/n.md", "Plan.md"},
		{"Plan.md a/Plan.md", "./Plan", "a/n.md", "a/Plan.md"},
		{"a/deep/Plan.md b/Plan.md", "Plan", "a/n.md", "a/deep/Plan.md"},
		{"a/deep/Plan.md b/Plan.md", "Plan", "c/n.md", "b/Plan.md"},
		{"a/deep/Plan.md", "deep/Plan", "c/n.md", "a/deep/Plan.md"},
		{"a/deep/Plan.md", "other/Plan", "n.md", ""},
		{"a/deep/Plan.md", "/Plan", "n.md", ""},
		{"v1.2.md", "v1.2", "n.md", "v1.2.md"},
		{"a.png a.png.md", "a.png", "n.md", "a.png"},
		{"map.canvas", "map", "n.md", ""},
		{"Plan.md", "Roadmap", "n.md", ""},
		{"Plan.md", "", "n.md", "n.md"},
		{"x/Plan.md", "Plan.md", "n.md", "x/Plan.md"},
		{"a/Plan.md b/Plan.md", "../b/Plan", "a/n.md", "b/Plan.md"},
		{"a/Plan.md b/Plan.md", "/b/Plan", "a/n.md", "b/Plan.md"},
		{"b/Plan.md a/Plan.md", "Plan", "n.md", "a/Plan.md"},
		{"abc/Plan.md éé/Plan.md", "Plan", "n.md", "éé/Plan.md"},
		{"a/deep/Plan.md", "eep/Plan", "n.md", "a/deep/Plan.md"},
		{"ab/x/Plan.md c/Plan.md", "Plan", "a/n.md", "ab/x/Plan.md"},
		{"Café.md", "cafe\u0301", "n.md", "Café.md"},
		{"Café.md", "cafe", "n.md", ""},
		{"LICENSE", "LICENSE", "n.md", ""},
	} {
		got, ok := NewResolver(strings.Fields(c.files)).Resolve(c.target, c.from)
		if got != c.want || ok != (c.want != "") {
			t.Errorf("[[%s]] in %s among %s: got %q, want %q", c.target, c.from, c.files, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	if got := NewResolver([]string{"b/plan.md", "a/Plan.md", "a/Plans.md"}).Named("PLAN.md"); !slices.Equal(got, []string{"a/Plan.md", "b/plan.md"}) {
		t.Errorf("Named gave %v", got)
	}
}
