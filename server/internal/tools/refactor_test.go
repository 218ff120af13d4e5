package tools_test

import (
	"maps"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// wantRefactoring checks a call's dry run, the files that it changes, and its undo.
func wantRefactoring(v *vaulttest.Vault, tool string, args vaulttest.Args, changed vaulttest.Files) {
	v.T.Helper()
	before, after := v.Snapshot(), v.Snapshot()
	maps.Copy(after, changed)
	args["dryRun"] = true
	preview := v.Call(tool, args)
	v.WantFiles(before)
	args["dryRun"] = false
	result := v.Call(tool, args).Want("changes", preview.Get("changes"))
	v.WantFiles(after)
	v.Call("change_undo", vaulttest.Args{"changeId": result.Get("changeId")})
	v.WantFiles(before)
}

func TestTagRename(t *testing.T) {
	t.Parallel()
	const untouched = " #workshop #home/work `#work` https://example.org/#work\r\n```\r\n#work\r\n```\r\n"
	vaulttest.Each(t, vaulttest.Files{
		"A.md": "\ufeff#work #Work/q1" + untouched,
		"B.md": "---\ntags: [\"#work\", x] # why\ntitle: work\n---\n",
		"C.md": "---\ntags:\n  - job\n  - work\n---\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		wantRefactoring(v, "tag_rename", vaulttest.Args{"from": "#work", "to": "job"}, vaulttest.Files{
			"A.md": "\ufeff#job #job/q1" + untouched,
			"B.md": "---\ntags: [\"#job\", x] # why\ntitle: work\n---\n",
			"C.md": "---\ntags:\n  - job\n---\n",
		})
		v.Fail("tag_rename", `{"from":"wor","to":"job"}`, "not_found", "vault_tags")
		for _, bad := range []string{"two words", "2027", "a/", ""} {
			v.Fail("tag_rename", vaulttest.Args{"from": "work", "to": bad}, "invalid_argument", "not a tag")
		}
	})
}

func TestHeadingRename(t *testing.T) {
	t.Parallel()
	const untouched = " [[Other#Goals]] [[Plan#Goals 2]] [[#Goals]] `[[Plan#Goals]]` [t](https://example.org/Plan#Goals)"
	vaulttest.Each(t, vaulttest.Files{
		"a/Plan.md": "# Top\n## Goals\n[[#Goals]]\n### Q1\n## Goals 2\n",
		"Other.md":  "---\nup: \"[[Plan#goals]]\"\n---\n# Goals\n![[Plan#Goals#Q1|x]] [t](a/Plan.md#Goals)" + untouched,
		"C.base":    "formulas:\n  a: link(\"Plan#Goals\")\n  b: 'link(\"[[Plan#goals#Q1|x]]\", 1)'\n  c: link(\"Other#Goals\")\n",
		"B.canvas":  `{"nodes":[{"id":"a","type":"file","file":"a/Plan.md","subpath":"#Goals"},{"id":"b","type":"text","text":"[[Plan#Goals]]"}]}`,
	}, func(_ *testing.T, v *vaulttest.Vault) {
		wantRefactoring(v, "heading_rename", vaulttest.Args{"path": "a/Plan", "heading": "Goals", "name": "Aims: new"}, vaulttest.Files{
			"a/Plan.md": "# Top\n## Aims: new\n[[#Aims new]]\n### Q1\n## Goals 2\n",
			"Other.md":  "---\nup: \"[[Plan#Aims new]]\"\n---\n# Goals\n![[Plan#Aims new#Q1|x]] [t](a/Plan.md#Aims%20new)" + untouched,
			"C.base":    "formulas:\n  a: link(\"Plan#Aims new\")\n  b: 'link(\"[[Plan#Aims new#Q1|x]]\", 1)'\n  c: link(\"Other#Goals\")\n",
			"B.canvas":  `{"nodes":[{"id":"a","type":"file","file":"a/Plan.md","subpath":"#Aims new"},{"id":"b","type":"text","text":"[[Plan#Aims new]]"}]}`,
		})
		v.Fail("heading_rename", `{"path":"a/Plan","heading":"Goals","name":"Goals 2"}`, "invalid_argument", "no other heading")
		v.Fail("heading_rename", `{"path":"a/Plan","heading":"Aims","name":"x"}`, "not_found", "Goals")
		v.Fail("heading_rename", `{"path":"a/Plan","heading":"Goals","name":"a\nb"}`, "invalid_argument", "one line")
	})
}

func TestRenamesUnderPathRules(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		"N.md": "# A\n# B\n#a #b", "Hidden/H.md": "[[N#A]] #a #secret", "Fixed/F.md": "[[N#B]] #b",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		wantRefactoring(v, "tag_rename", vaulttest.Args{"from": "a", "to": "z"}, vaulttest.Files{"N.md": "# A\n# B\n#z #b"})
		wantRefactoring(v, "heading_rename", vaulttest.Args{"path": "N", "heading": "A", "name": "Z"}, vaulttest.Files{"N.md": "# Z\n# B\n#a #b"})
		v.Fail("tag_rename", `{"from":"secret","to":"z"}`, "not_found")
		v.Fail("tag_rename", `{"from":"b","to":"z"}`, "denied", "Fixed/F.md")
		v.Fail("heading_rename", `{"path":"N","heading":"B","name":"Z"}`, "denied", "Fixed/F.md")
	}, func(c *server.Config) { c.Paths.Deny, c.Paths.ReadOnly = []string{"Hidden/**"}, []string{"Fixed/**"} })
}
