package tools_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestTasksQueriesAgreeWithThePluginsOwnAnswers(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Corpus(t, "queries/vault"))
	for _, want := range recordedAnswers(t, "tasks.json") {
		v.Write(tasksData, cmp.Or(string(want.Settings), "{}"))
		want.check(t, v, "tasks")
	}
}

func tasksQuery(source string) vaulttest.Args {
	return vaulttest.Args{"language": "tasks", "query": source, "today": "2027-01-20"}
}

func TestTasksQueriesFollowTheVault(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{
		tasksData: `{"globalFilter":"#task","globalQuery":"path does not include Old"}`,
		"Old.md":  "- [ ] #task old\n",
		"N.md":    "- [ ] #task dig 📅 2027-01-19\n- [ ] plain 📅 2027-01-19\n- [ ] #task sow 📅 2027-01-21\n",
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("vault_query", tasksQuery("not done\ngroup by due")).Want("rows.*.line", "1", "3").
			Want("rows.0.text", "#task dig 📅 2027-01-19").Want("groups.*.value", "2027-01-19 Tuesday", "2027-01-21 Thursday")
		v.Call("task_update", `{"path":"N","match":"dig","status":"done"}`)
		v.Call("vault_query", tasksQuery("not done")).Want("rows.*.line", "3")
		v.Fail("vault_query", tasksQuery("done\nfilter by function true"), "invalid_argument", "line 2", "JavaScript")
		v.Write(tasksData, "{")
		result := v.Call("vault_query", tasksQuery("not done")).Want("total", "3")
		wantWarning(v, result, "data.json")
	})
}

func TestRenamesFollowIntoTasksBlocks(t *testing.T) {
	t.Parallel()
	const block = "> ```tasks\n> (path includes Work/Plan) OR \\\n>   (folder includes Work/)\n> root includes Work\n" +
		"> tags include #old\n> description includes [[Goal]]\n> heading does not include Work\n> ```\n"
	files := vaulttest.Files{"Home.md": block, "Work/Plan.md": "- [ ] dig [[Goal]] #old\n", "Goal.md": "", "Re.md": "```tasks\npath regex matches /Work/\n```\n"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("file_move", `{"path":"Work","to":"Job"}`), "Re.md")
		v.Call("tag_rename", `{"from":"old","to":"new"}`)
		v.Call("note_move", `{"path":"Goal","to":"Aim"}`)
		v.Want("Home.md", strings.NewReplacer("includes Work", "includes Job", "#old", "#new", "Goal", "Aim").Replace(block))
		wantWarning(v, v.Call("file_move", `{"path":"Job","to":"Areas/Job"}`), "Home.md")
	})
}
