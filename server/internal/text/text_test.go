package text

import (
	"slices"
	"testing"
)

func TestFoldIgnoresCaseAndFormButNotAccents(t *testing.T) {
	if Fold("CAFE\u0301\u00a0Noir") != Fold("caf\u00e9 noir") || Fold("caf\u00e9") == Fold("cafe") {
		t.Errorf("got %q and %q", Fold("CAFE\u0301\u00a0Noir"), Fold("caf\u00e9"))
	}
}

func TestParseWikilink(t *testing.T) {
	for whole, want := range map[string]Wikilink{
		"[[Plan]]":                 {Target: "Plan", TargetAt: 2, SubpathAt: 6},
		" ![[ Plan #Goals |all]] ": {Target: "Plan", Subpath: "#Goals", Display: "all", TargetAt: 5, SubpathAt: 10},
		`[[Plan\|in a table]]`:     {Target: "Plan", Display: "in a table", TargetAt: 2, SubpathAt: 6},
		"[[#^id]]":                 {Subpath: "#^id", TargetAt: 2, SubpathAt: 2},
		"[[|x]]":                   {Target: "|x", TargetAt: 2, SubpathAt: 4},
	} {
		if got, ok := ParseWikilink(whole); !ok || got != want {
			t.Errorf("%q: got %+v, want %+v", whole, got, want)
		}
	}
	if _, ok := ParseWikilink("Plan]]"); ok {
		t.Error("a name without both brackets is no link")
	}
}

func TestOnlyNearMissesAreSuggested(t *testing.T) {
	for name, want := range map[string][]string{
		"plna": {"Plan"}, "PLAN": {"Plan", "Project plan"}, "Budjet": {"Budget"}, "2027.01.03": {"2027-01-03"},
		"2027-01-04": nil, "Dog": nil, "Coal": nil, "Meeting": nil,
	} {
		misses := NewNearMisses("another", name)
		for _, known := range []string{"Project plan", "Plan", "2027-01-03", "Budget", "Cat"} {
			misses.Offer(known, known)
		}
		if got := misses.Of(1); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
