package tools_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const (
	tasksData     = ".obsidian/plugins/obsidian-tasks-plugin/data.json"
	tasksStatuses = `{"statusSettings":{"customStatuses":[
		{"symbol":"d","name":"Delivered","nextStatusSymbol":"!","type":"DONE"},
		{"symbol":"!","name":"Urgent","nextStatusSymbol":"d","type":"TODO"},
		{"symbol":"~","name":"Dropped","nextStatusSymbol":" ","type":"CANCELLED"}]}}`
)

func tasksEnabled() vaulttest.Files {
	return vaulttest.Files{".obsidian/community-plugins.json": `["obsidian-tasks-plugin"]`}
}

func TestTasksAreWrittenAsThePluginWould(t *testing.T) {
	t.Parallel()
	const create, update, done = "task_create", "task_update", `"line":1,"status":"done"`
	const filter, dataview = `{"globalFilter":"#task"}`, `{"taskFormat":"dataview"}`
	cases := []struct{ settings, note, tool, args, want, warning string }{
		{filter, "", create, `"text":"dig"`, "- [ ] #task dig\n", ""},
		{filter, "", create, `"text":"dig","tags":["task"]`, "- [ ] dig #task\n", ""},
		{filter, "- [ ] #task dig", update, `"line":1,"text":"sow"`, "- [ ] #task sow", ""},
		{filter, "- [ ] plain 🔁 every day", update, done, "- [x] plain 🔁 every day", "global filter"},
		{`{"setCreatedDate":true}`, "", create, `"text":"dig","due":"2027-01-03"`, "- [ ] dig ➕ TODAY 📅 2027-01-03\n", ""},
		{"", "- [ ] a ^k\r\n", update, done, "- [x] a ✅ TODAY ^k\r\n", ""},
		{"", "- [x] a ✅ 2020-01-02", update, `"line":1,"status":"todo"`, "- [ ] a", ""},
		{"", "- [x] a ✅ 2020-01-02", update, `"line":1,"status":"-"`, "- [-] a ❌ TODAY", ""},
		{"", "- [x] a ✅ 2020-01-02", update, done, "- [x] a ✅ 2020-01-02", ""},
		{`{"setDoneDate":false}`, "- [ ] a", update, done, "- [x] a", ""},
		{`{"setDoneDate":`, "- [ ] a", update, done, "- [x] a ✅ TODAY", "data.json"},
		{dataview, "- [ ] a", update, done, "- [x] a  [completion:: TODAY]", ""},
		{dataview, "- [x] a  [completion:: 2020-01-02]", update, `"line":1,"status":"todo"`, "- [ ] a", ""},
		{dataview, "- [ ] a 📅 2020-01-02", update, `"line":1,"due":"2027-01-03"`, "- [ ] a  [due:: 2027-01-03]", ""},
		{dataview, "", create, `"text":"a 🔁 every day"`, "- [ ] a  [repeat:: every day]\n", ""},
		{tasksStatuses, "- [x] a ✅ 2020-01-02", update, `"line":1,"status":"d"`, "- [d] a ✅ 2020-01-02", ""},
		{tasksStatuses, "- [!] a 🔁 every day", update, `"line":1,"status":"d"`, "- [!] a 🔁 every day\n- [d] a 🔁 every day ✅ TODAY", ""},
		{"", "- [ ] water 🔁 every day 🏁 delete 📅 2021-01-03\n", update, done, "- [ ] water 🔁 every day 🏁 delete 📅 2021-01-04\n", ""},
		{"", "- [ ] a 🏁 delete\n  - b\n", update, done, "  - b\n", "nested"},
		{"", "- [ ] a 🔁 every moon 🏁 delete", update, done, "- [x] a 🔁 every moon 🏁 delete ✅ TODAY", "not understood"},
		{`{"recurrenceOnNextLine":true}`, "- [ ] a 🔁 every day ➕ 2020-01-01\n\t- b\n- c", update, done,
			"- [x] a 🔁 every day ➕ 2020-01-01 ✅ TODAY\n\t- b\n- [ ] a 🔁 every day\n- c", ""},
		{`{"removeScheduledDateOnRecurrence":true,"setDoneDate":false}`, "- [ ] a 🔁 every week 🛫 2021-01-01 ⏳ 2021-01-03", update, done,
			"- [ ] a 🔁 every week 🛫 2021-01-08\n- [x] a 🔁 every week 🛫 2021-01-01 ⏳ 2021-01-03", ""},
	}
	vaulttest.Each(t, tasksEnabled(), func(t *testing.T, v *vaulttest.Vault) {
		for _, c := range cases {
			v.Write(tasksData, cmp.Or(c.settings, "{}"))
			v.Write("N.md", c.note)
			day := time.Now().Format(time.DateOnly)
			result := v.Call(c.tool, `{"path":"N",`+c.args+`}`)
			got := strings.NewReplacer(day, "TODAY", time.Now().Format(time.DateOnly), "TODAY").Replace(v.Read("N.md"))
			if warnings := result.Get("warnings.*"); got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%+v: got %q with the warnings %q", c, got, warnings)
			}
		}
		v.Write("N.md", "- [ ] a 🏁 delete\n")
		v.Call(update, `{"path":"N",`+done+`}`).Want("deleted", "true")
		v.Write(".obsidian/community-plugins.json", `[]`)
		v.Write("N.md", "- [ ] a 🏁 delete\n")
		v.Call(update, `{"path":"N",`+done+`}`)
		v.Want("N.md", "- [x] a 🏁 delete\n")
	})
}

func TestTasksListGivesEveryFieldAndSorts(t *testing.T) {
	t.Parallel()
	files := tasksEnabled()
	files[tasksData] = tasksStatuses
	files["N.md"] = "- [x] a ➕ 2020-01-01 🛫 2020-01-02 ✅ 2020-01-03\n- [-] b ❌ 2020-01-04\n# H\n" +
		"- [d] c 🔼 ⏳ 2020-02-01\n- [!] d 🔁 every day ⏬ 📅 2020-03-02\n- [~] e [due:: 2020-03-01]\n- [?] f 🔺\n"
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("tasks_list", `{}`).Want("tasks.0.created", "2020-01-01").Want("tasks.0.start", "2020-01-02").
			Want("tasks.0.done", "2020-01-03").Want("tasks.0.heading").Want("tasks.1.cancelled", "2020-01-04").
			Want("tasks.3.recurrence", "every day").Want("tasks.3.heading", "H")
		for args, lines := range map[string]string{
			`{"status":"done"}`: "1 4", `{"status":"todo"}`: "2 5 7", `{"status":"~"}`: "6",
			`{"doneAfter":"2020-01-02"}`: "1", `{"doneBefore":"2020-01-03"}`: "",
			`{"scheduledAfter":"2020-01-31","scheduledBefore":"today"}`: "4", `{"scheduledAfter":"2020-02-01"}`: "",
			`{"sort":"due","limit":3}`: "6 5 1", `{"sort":"priority"}`: "7 4 1 2 6 5", `{"sort":"urgency"}`: "6 5 7 4 1 2",
		} {
			v.Call("tasks_list", args).Want("tasks.*.line", strings.Fields(lines)...)
		}
		cursor := v.Call("tasks_list", `{"sort":"due","limit":1}`).Get("nextCursor")
		v.Call("tasks_list", vaulttest.Args{"sort": "due", "limit": 1, "cursor": cursor}).Want("tasks.*.line", "5").Want("total", "6")
		v.Fail("tasks_list", `{"doneAfter":"soon"}`, "invalid_argument", "doneAfter")
	})
}
