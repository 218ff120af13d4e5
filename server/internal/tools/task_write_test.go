package tools_test

import (
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestTaskCreate(t *testing.T) {
	t.Parallel()
	const tool, board = "task_create", "%% kanban:settings\n```\n{}\n```\n%%"
	runEditCases(t, []editCase{
		{"# A\r\n\r\n# B\r\n", tool, `"text":"Pay #a","heading":"A","tags":["A","#b"],"due":"2027-01-03","scheduled":"2027-01-02","priority":"high"`,
			"# A\r\n- [ ] Pay #a #b ⏫ ⏳ 2027-01-02 📅 2027-01-03\r\n\r\n# B\r\n"},
		{"last", tool, `"text":"- [ ] Pay 🔁 every day","due":"2027-01-03","priority":"none"`, "last\n- [ ] Pay 🔁 every day 📅 2027-01-03"},
		{"<div></div>\n", tool, `"text":"Pay"`, "<div></div>\n\n- [ ] Pay\n"},
		{"## Done\n\n- [x] a\n\n\n" + board, tool, `"text":"Pay","heading":"Done"`, "## Done\n\n- [x] a\n- [ ] Pay\n\n\n" + board},
		{"## Done\n" + board, tool, `"text":"Pay"`, "## Done\n- [ ] Pay\n" + board},
		{"## Done\n" + board, "note_append", `"content":"- [ ] Pay","heading":"Done"`, "## Done\n- [ ] Pay\n" + board},
		{"## Done\n" + board + "\ntext", tool, `"text":"Pay","heading":"Done"`, "## Done\n" + board + "\ntext\n- [ ] Pay"},
		{"## Done ^d1\n", tool, `"text":"Pay","heading":"Done"`, "## Done ^d1\n- [ ] Pay\n"},
		{"```\n", tool, `"text":"Pay"`, "invalid_argument: never closed"},
		{"", tool, `"text":"a\nb"`, "invalid_argument: one line"},
		{"", tool, `"text":"Pay","due":"2027-02-30"`, "invalid_argument: not a date"},
		{"", tool, `"text":"Pay","priority":"urgent"`, "invalid_argument: highest"},
		{"", tool, `"text":"Pay","tags":["a b"]`, "invalid_argument: not a tag"},
	})
}

func TestTaskUpdate(t *testing.T) {
	t.Parallel()
	const tool, two = "task_update", "- [ ] Pay rent\n- [ ] Pay tax\n```\n- [ ] code\n```\n"
	runEditCases(t, []editCase{
		{"> 1. [ ] Pay ⏫ 📅 2027-01-03 ^a\n", tool, `"line":1,"match":"pay","status":"done","text":"Owe","priority":""`, "> 1. [x] Owe 📅 2027-01-03 ^a\n"},
		{"- [x] Pay [due:: 2027-01-03]", tool, `"match":"Pay","status":"todo","due":"2027-02-01"`, "- [ ] Pay [due:: 2027-02-01]"},
		{"- [ ] Pay 📅 2027-01-03", tool, `"line":1,"status":"/","due":""`, "- [/] Pay"},
		{two, tool, `"match":"Pay","status":"done"`, "ambiguous: line 2"},
		{two, tool, `"match":"code","status":"done"`, "not_found: Pay rent"},
		{two, tool, `"line":4,"status":"done"`, "not_found: not a task"},
		{two, tool, `"line":1,"match":"tax","status":"done"`, "conflict: Pay rent"},
		{two, tool, `"line":1,"status":"finished"`, "invalid_argument: one character"},
		{two, tool, `"status":"done"`, "invalid_argument: line or match"},
		{two, tool, `"line":1`, "invalid_argument: nothing to change"},
	})
}

func TestCompletingARecurringTask(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"N.md": "- [ ] Howl 🔁 every full moon\n"}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("task_create", `{"path":"N","text":"Pay 🔁 every month","due":"2027-01-31"}`).Want("line", "2")
		v.Call("task_update", `{"path":"N","line":2,"status":"done"}`).Want("line", "3").Want("nextLine", "2").Want("warnings.*")
		if warnings := v.Call("task_update", `{"path":"N","match":"Howl","status":"done"}`).All("warnings.*"); len(warnings) != 1 {
			t.Errorf("warnings %q, want one about the rule", warnings)
		}
		v.Want("N.md", "- [x] Howl 🔁 every full moon\n- [ ] Pay 🔁 every month 📅 2027-02-28\n- [x] Pay 🔁 every month 📅 2027-01-31\n")
	})
}

func TestNewFieldsFollowTheTasksPluginsNotation(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/plugins/obsidian-tasks-plugin/data.json": `{"taskFormat":"dataview"}`,
		"N.md": "- [ ] Plain\n- [ ] Emoji ⏫\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("task_create", `{"path":"N","text":"New","due":"2027-01-03"}`)
		v.Call("task_update", `{"path":"N","line":1,"priority":"low"}`)
		v.Call("task_update", `{"path":"N","line":2,"due":"2027-01-04"}`)
		v.Want("N.md", "- [ ] Plain  [priority:: low]\n- [ ] Emoji ⏫ 📅 2027-01-04\n- [ ] New  [due:: 2027-01-03]\n")
	})
}
