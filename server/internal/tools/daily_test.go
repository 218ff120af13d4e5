package tools_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestDailyNotesFollowTheVaultsSettings(t *testing.T) {
	t.Parallel()
	const name, fresh = "Journal/2027/January/3rd Sun.md", "---\nday: 2027-01-03\n---\n# 3rd Sun, week 2\n## Log\n\n## Later\n"
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/daily-notes.json": `{"folder":"Journal/","format":"YYYY/MMMM/Do ddd","template":"Templates/Day"}`,
		"Templates/Day.md":           "---\nday: {{date}}\n---\n# {{title}}, week {{date:w}}\n## Log\n\n## Later\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		before := v.Snapshot()
		v.Call("daily_open", `{"date":"2027-01-03","dryRun":true}`).Want("content", fresh).Want("opened", "false")
		v.WantFiles(before)
		v.Fail("daily_append", `{"date":"2027-01-03","content":"x","heading":"Missing"}`, "not_found", "Later")
		v.Fail("daily_append", `{"date":"3 Jan","content":"x"}`, "invalid_argument", "today")

		v.Call("daily_append", `{"date":"2027-01-03","content":"x","heading":"Log"}`).Want("path", name).Want("changes.*.op", "create")
		want := strings.Replace(fresh, "Log\n", "Log\nx\n", 1)
		v.Want(name, want)
		v.Call("daily_open", `{"date":"2027-01-03"}`).Want("content", want).Want("changeId").Want("opened", strconv.FormatBool(v.App != nil))
		v.Call("daily_open", `{"date":"2027-01-04","open":false}`).Want("changes.*.path", "Journal/2027/January/4th Mon.md").Want("opened", "false")

		v.Call("note_append", `{"path":"Journal/2031/March/5th Wed","content":"x"}`)
		v.Want("Journal/2031/March/5th Wed.md", "---\nday: 2031-03-05\n---\n# 5th Wed, week 10\n## Log\n\n## Later\nx")
		v.Fail("note_append", `{"path":"Journal/2031/March/5th Thu","content":"x"}`, "not_found")
		v.Fail("note_append", `{"path":"2031/March/6th Thu","content":"x"}`, "not_found")
	})
}

func TestTodayIsTheDefaultDay(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, nil, func(t *testing.T, v *vaulttest.Vault) {
		started := time.Now().Format(time.DateOnly) + ".md"
		name := v.Call("task_create", `{"text":"Pay"}`).Want("line", "1").Get("path")
		if name != started && name != time.Now().Format(time.DateOnly)+".md" {
			t.Errorf("the task went to %q", name)
		}
		v.Want(name, "- [ ] Pay\n")
	})
}

func TestDailyOpenCutsALongNote(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"2027-01-03.md": strings.Repeat("\"語\"\n", 100_000)})
	if warning := v.Call("daily_open", `{"date":"2027-01-03"}`).Get("warnings.0"); !strings.Contains(warning, "note_read") {
		t.Errorf("warning %q", warning)
	}
}
