package policy_test

import (
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

func guardOf(t *testing.T, rules policy.Paths) *policy.Guard {
	t.Helper()
	guard, err := policy.NewGuard(rules)
	if err != nil {
		t.Fatal(err)
	}
	return guard
}

func wantVerdicts(t *testing.T, what string, verdict func(string) bool, yes, no []string) {
	t.Helper()
	for want, paths := range map[bool][]string{true: yes, false: no} {
		for _, path := range paths {
			if verdict(path) != want {
				t.Errorf("%s(%q) is %t", what, path, !want)
			}
		}
	}
}

func TestWhatARuleCovers(t *testing.T) {
	for _, c := range []struct {
		rule            string
		covered, others []string
	}{
		{"Private", []string{"Private", "Private/a.md", "PRIVATE/x/y.md", "Pri\u200cvate/a.md"}, []string{"Private.md", "Privateer/a.md", "Work/Private/a.md"}},
		{" /Work/Pay/ ", []string{"work/pay/a.md"}, []string{"Work/a.md", "Work/Payroll/a.md"}},
		{`.\Work\Pay`, []string{"Work/Pay/a.md"}, []string{"Work"}},
		{"Diary.md", []string{"diary.MD"}, []string{"Diary/a.md", "Old/Diary.md"}},
		{"Cafe\u0301", []string{"Caf\u00e9/a.md", "CAFE\u0301/a.md"}, []string{"Cafe/a.md"}},
		{"Straße", []string{"STRASSE/a.md"}, []string{"Strase/a.md"}},
		{"My notes", []string{"My\u00a0notes/a.md", "My\u202fnotes/a.md"}, []string{"Mynotes/a.md"}},
		{"*.pdf", []string{"a.PDF"}, []string{"Files/a.pdf"}},
		{"**/*.pdf", []string{"a.pdf", "x/y/a.pdf"}, []string{"a.pdf.md"}},
		{"**/Private", []string{"Private/a.md", "x/y/private/z/a.md"}, []string{"x/Private.md"}},
		{"Clients/*/Pay", []string{"Clients/Acme/Pay/2026/a.md"}, []string{"Clients/Pay/a.md", "Clients/a/b/Pay/a.md"}},
		{"Private/**", []string{"Private", "Private/x/a.md"}, []string{"Privateer/a.md"}},
		{"{Home,Work}/202[0-4]-??.md", []string{"Work/2021-01.md"}, []string{"Work/2025-01.md", "Play/2021-01.md"}},
		{"Shared[ -_]*", []string{"Shared 2026/a.md"}, []string{"Shared/secret.md"}},
		{"**/Notes[!s]*", []string{"x/Notes1/a.md"}, []string{"Notes/private.md", "x/Notes/private.md"}},
		{"**/a/b/**/c", []string{"a/a/b/c/d.md", "x/a/b/a/b/y/c"}, []string{"a/b", "a/x/b/c", "c/a/b/d.md"}},
		{"{Home/,Work/{Pay,Tax}}", []string{"Home/a.md", "Work/Tax/a.md"}, []string{"Work/a.md", "Tax/a.md"}},
		{"{,Home}", []string{"Home/a.md"}, []string{"a.md", "Work/a.md"}},
		{"{a[,}]b,c}", []string{"a,b/x.md", "a}b", "c"}, []string{"a", "b", "ab"}},
		{"[Private]", []string{"[Private]/a.md"}, []string{"Private/a.md"}},
		{"/", []string{"a.md", "x/a.md"}, nil},
	} {
		t.Run(c.rule, func(t *testing.T) {
			rule := []string{c.rule}
			wantVerdicts(t, "deny: Visible", guardOf(t, policy.Paths{Deny: rule}).Visible, c.others, c.covered)
			wantVerdicts(t, "allow: Visible", guardOf(t, policy.Paths{Allow: rule}).Visible, c.covered, c.others)
			wantVerdicts(t, "readOnly: Writable", guardOf(t, policy.Paths{ReadOnly: rule}).Writable, c.others, c.covered)
			wantVerdicts(t, "readOnly: Visible", guardOf(t, policy.Paths{ReadOnly: rule}).Visible, c.covered, nil)
			wantVerdicts(t, "both: Visible", guardOf(t, policy.Paths{Allow: rule, Deny: rule}).Visible, nil, c.covered)
		})
	}
}

func TestNoRuleShowsABlockedName(t *testing.T) {
	guard := guardOf(t, policy.Paths{Allow: []string{"**", ".obsidian"}, Blocked: []string{"Trash"}}).Hiding("conf/token", "state/journal")
	blocked := []string{
		".obsidian/app.json", ".OBSIDIAN/app.json", "a/.Git/n.md", ".Trash/a.md", "a/.DS_Store", ".mcp.json", "\u200c.git/config",
		"Trash/a.md", "a/TRASH/b/c.md", "conf/token", "Conf/TOKEN", "conf/token.1", "state/journal/x/y",
	}
	wantVerdicts(t, "Visible", guard.Visible, []string{"Trash.md", "a.b/c.md", "conf/token.md", "conf/tokens"}, blocked)
	wantVerdicts(t, "Writable", guard.Writable, nil, blocked)
	wantVerdicts(t, "Reachable", guard.Reachable, []string{"", "conf"}, blocked)
}

func TestFoldersOnTheWay(t *testing.T) {
	guard := guardOf(t, policy.Paths{Allow: []string{"Work/Open", "Clients/*/Shared", "{Team/Plans,Wiki}/*.md"}, Deny: []string{"Clients/Bank"}})
	wantVerdicts(t, "Reachable", guard.Reachable,
		[]string{"", "Work", "Work/Open/x", "Clients", "Clients/Acme", "Clients/Acme/Shared", "Team", "Wiki"},
		[]string{"Home", "Team/Pay", "Work/Closed", "Clients/Bank", "Clients/Acme/Pay"})
	wantVerdicts(t, "Visible", guard.Visible, nil, []string{"Work", "Clients/Acme"})
}

func TestAFolderIsOwnedOnlyIfNoRuleReachesIntoIt(t *testing.T) {
	guard := guardOf(t, policy.Paths{Deny: []string{"A/Private", "B/*/Pay"}, ReadOnly: []string{"C/Kept"}, Blocked: []string{"Trash"}}).Hiding("D/token")
	wantVerdicts(t, "Owns", guard.Owns, []string{"E", "A/Open", "B/x/Open"}, []string{"A", "B", "B/x", "C", "C/Kept/x", "D"})
	wantVerdicts(t, "Owns", guardOf(t, policy.Paths{Blocked: []string{"Drafts"}}).Owns, nil, []string{"E"})
}

func TestNarrowingNeverWidens(t *testing.T) {
	top := guardOf(t, policy.Paths{Allow: []string{"A", "B"}, Deny: []string{"A/Private"}, ReadOnly: []string{"A/Kept"}, Blocked: []string{"Drafts"}})
	narrowed, err := top.Narrow(policy.Paths{Allow: []string{"A", "C"}, Deny: []string{}, Blocked: []string{}})
	if err != nil {
		t.Fatal(err)
	}
	wantVerdicts(t, "Writable", narrowed.Writable, []string{"A/a.md"}, []string{"B/a.md", "C/a.md", "A/Private/a.md", "A/Kept/a.md", "A/Drafts/a.md"})
	wantVerdicts(t, "the top's Writable", top.Writable, []string{"B/a.md"}, nil)
	wantVerdicts(t, "empty allow: Visible", guardOf(t, policy.Paths{Allow: []string{}}).Visible, nil, []string{"a.md"})
	if !narrowed.Restricted() || guardOf(t, policy.Paths{Blocked: []string{"Trash"}}).Restricted() {
		t.Error("only rules beyond the defaults should count as a restriction")
	}
}

func TestARuleThatWouldProtectNothingIsRefused(t *testing.T) {
	for _, rule := range []string{"", " ", "../x", "a/../b", "~/Vault/x", `C:\Vault\x`, "a[", "{a", "a[/]b", strings.Repeat("{a,b}", 40)} {
		if _, err := policy.NewGuard(policy.Paths{Deny: []string{rule}}); err == nil || !strings.HasPrefix(err.Error(), "paths.deny: ") {
			t.Errorf("deny %q: %v", rule, err)
		}
	}
	for _, name := range []string{"", "a/b", "*.pdf", "Draft?"} {
		if _, err := policy.NewGuard(policy.Paths{Blocked: []string{name}}); (err == nil) != (name == "Draft?") {
			t.Errorf("blocked %q: %v", name, err)
		}
	}
}

// A folder's verdicts must agree with those of the files in it, or a folder move would get past a rule.
func FuzzGuard(f *testing.F) {
	f.Add("a/*/c", "a/b", "c/d.md")
	f.Add("{a/b,c}/d", "a", "b/d")
	f.Add("**/[x-z]?", "É", "yy")
	f.Add("a[!x]b", "a", "b")
	f.Fuzz(func(t *testing.T, rule, folder, rest string) {
		path := folder + "/" + rest
		denying, err := policy.NewGuard(policy.Paths{Deny: []string{rule}})
		if err != nil || len(rule) > 24 || strings.Contains("/"+path+"/", "//") || strings.ContainsFunc(path, func(r rune) bool { return r == '.' || r > 'ſ' }) {
			return
		}
		if !denying.Visible(path) && denying.Owns(folder) || denying.Visible(path) && !denying.Visible(folder) {
			t.Errorf("deny %q: %q and its folder disagree", rule, path)
		}
		if allowing := guardOf(t, policy.Paths{Allow: []string{rule}}); allowing.Visible(path) && !allowing.Reachable(folder) {
			t.Errorf("allow %q: %q is visible in a folder out of reach", rule, path)
		}
	})
}
