package tools_test

import (
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const (
	pluginList   = ".obsidian/community-plugins.json"
	dailyConfig  = ".obsidian/daily-notes.json"
	periodicData = ".obsidian/plugins/periodic-notes/data.json"
	calendarData = ".obsidian/plugins/calendar/data.json"
)

func appendOn(v *vaulttest.Vault, date, period string) vaulttest.Result {
	v.T.Helper()
	return v.Call("daily_append", vaulttest.Args{"date": date, "period": period, "content": "x"})
}

func TestPeriodicNotesWinsOverTheCorePlugin(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		pluginList: `["periodic-notes"]`, dailyConfig: `{"folder":"Core","template":"T/Core"}`,
		periodicData: `{"daily":{"enabled":true,"folder":"Log","format":"DD.MM.YYYY","template":"T/Day"},` +
			`"weekly":{"enabled":true,"folder":"Weeks","template":"T/Week"},"monthly":{"enabled":true},"quarterly":{"folder":"Off"}}`,
		"T/Day.md": "{{date+1d:YYYY-MM-DD}} {{yesterday}}\n", "T/Week.md": "{{title}} {{monday:DD}}\n", "Log/Old/05.01.2027.md": "moved\n",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		appendOn(v, "2027-01-03", "day").Want("path", "Log/03.01.2027.md").Want("warnings.*")
		v.Call("daily_open", `{"date":"2027-01-01","open":false}`).Want("content", "2027-01-02 31.12.2026\n")
		appendOn(v, "2027-01-05", "day").Want("path", "Log/Old/05.01.2027.md")
		appendOn(v, "2027-01-06", "week")
		v.Want("Weeks/2027-W02.md", "2027-W02 04\nx")
		v.Call("note_read", `{"date":"2027-01-09","period":"week"}`).Want("path", "Weeks/2027-W02.md")
		v.Fail("note_read", `{"date":"2027-01-10","period":"week"}`, "not_found", "weekly", "2027-W03")
		v.Call("note_append", `{"path":"Weeks/2027-W05","content":"y"}`)
		v.Want("Weeks/2027-W05.md", "2027-W05 25\ny")
		v.Call("note_read", `{"date":"2027-01-09","until":"2027-01-24","period":"week"}`).Want("notes.*.path", "Weeks/2027-W02.md", "Weeks/2027-W05.md")
		wantWarned(v, appendOn(v, "2027-05-06", "quarter").Want("path", "2027-Q2.md"), "no plugin")
		before := time.Now().Format("2006-01.md")
		if path := v.Call("task_create", `{"text":"Pay","period":"month"}`).Get("path"); path != before && path != time.Now().Format("2006-01.md") {
			v.T.Fatalf("the task went to %s", path)
		}
		v.Fail("task_create", `{"text":"Pay","period":"month","path":"T/Day"}`, "invalid_argument")

		v.Write(periodicData, `{"daily":{"enabled":true,"folder":"Log"},"activeCalendarSet":"b","calendarSets":[{"id":"a"},`+
			`{"id":"b","year":{"enabled":true,"folder":"Y","templatePath":"T/Year.md"}}]}`)
		v.Write("T/Year.md", "{{year+1y}}\n")
		appendOn(v, "2027-05-06", "year")
		v.Want("Y/2027.md", "2028\nx")
		v.Write("Y/Sabbatical.md", "---\nyear: 2029\n---\n")
		wantWarned(v, appendOn(v, "2029-05-06", "year").Want("path", "Y/2029.md"), "Y/Sabbatical.md", "property")
		appendOn(v, "2027-05-06", "day").Want("path", "Core/2027-05-06.md")
		v.Write(pluginList, `[]`)
		appendOn(v, "2028-05-06", "year").Want("path", "2028.md")
	})
}

func TestWeeksFollowCalendarAndThenTheLocaleSetting(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		pluginList: `["calendar"]`, dailyConfig: `{"format":"gggg-[W]ww/YYYY-MM-DD"}`,
		calendarData: `{"weekStart":"monday","localeOverride":"en","weeklyNoteFolder":"W","weeklyNoteFormat":"gggg-ww MMMM"}`,
	}, func(_ *testing.T, v *vaulttest.Vault) {
		appendOn(v, "2026-03-08", "day").Want("path", "2026-W10/2026-03-08.md")
		appendOn(v, "2027-01-03", "week").Want("path", "W/2027-01 December.md")
		v.Write(calendarData, `{"weekStart":"locale","localeOverride":"system-default","weeklyNoteFormat":"gggg-ww MMMM"}`)
		appendOn(v, "2027-01-03", "week").Want("path", "2026-53 Dezember.md").Want("warnings.*")
	}, func(c *server.Config) { c.Locale.Language = "de" })
}

func TestABaseWritesDatesAsPeriodicNotesAreNamed(t *testing.T) {
	t.Parallel()
	const thisWeek = `{filters: 'file.basename == date("2027-01-03").format("gggg-ww MMMM")', views: [{type: table}]}`
	vaulttest.Each(t, vaulttest.Files{
		"Week.base": thisWeek, "Home.md": "![[Week.base]]\n", "2026-53 Januar.md": "", "2027-02 January.md": "", pluginList: `["calendar"]`,
	}, func(t *testing.T, v *vaulttest.Vault) {
		v.Call("base_query", `{"path":"Week"}`).Want("rows.*.path", "2026-53 Januar.md").Want("warnings.*")
		v.Call("vault_query", vaulttest.Args{"query": thisWeek, "language": "base"}).Want("rows.*.path", "2026-53 Januar.md")
		if shown := v.Call("note_read", `{"path":"Home","render":true}`).Get("content"); !strings.Contains(shown, "2026-53 Januar") {
			t.Errorf("rendered as:\n%s", shown)
		}
		v.Write(calendarData, `{"localeOverride":"en"}`)
		v.Call("base_query", `{"path":"Week"}`).Want("rows.*.path", "2027-02 January.md")
		v.Write(calendarData, `{`)
		wantWarned(v, v.Call("base_query", `{"path":"Week"}`).Want("rows.*.path", "2026-53 Januar.md"), "calendar/data.json")
	}, func(c *server.Config) { c.Locale.Language = "de" })
}

func TestADailyNoteNeverGetsASilentTwin(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		dailyConfig: `{"format":"YYYY-MM-DD dddd"}`, "2027-01-03 Sonntag.md": "a\n", "2027-01-05 Jumanne.md": "", "Old/2027-01-06.md": "",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarned(v, appendOn(v, "2027-01-03", "day"), "Sonntag")
		v.Want("2027-01-03 Sonntag.md", "a\nx")
		v.Call("note_read", `{"date":"2027-01-03"}`).Want("content", "a\nx")
		v.Call("note_append", `{"path":"2027-01-03 Sunday","content":"y"}`).Want("path", "2027-01-03 Sonntag.md")
		wantWarned(v, appendOn(v, "2027-01-04", "day").Want("path", "2027-01-04 Montag.md"), "locale")
		wantWarned(v, appendOn(v, "2027-01-05", "day"), "Jumanne")
		wantWarned(v, appendOn(v, "2027-01-06", "day"), "Old/2027-01-06.md")

		v.Write(dailyConfig, `{"folder":"D","format":"gggg-[W]ww/YYYY-MM-DD"}`)
		v.Write("D/2026-W10/2026-03-08.md", "")
		appendOn(v, "2026-03-08", "day").Want("path", "D/2026-W10/2026-03-08.md")
	})
}

func TestDamagedSettingsStopOnlyAWriteWhosePlaceTheyDecide(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		pluginList: `["periodic-notes","calendar","templater-obsidian"]`, calendarData: `{"weekStart":`, templaterData: `[1]`, "T.md": "t",
	}, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarned(v, appendOn(v, "2027-01-03", "day").Want("path", "2027-01-03.md"), "calendar/data.json")
		v.Fail("daily_append", `{"content":"x","period":"week"}`, "conflict", "calendar/data.json")
		wantWarned(v, v.Call("note_create", `{"path":"N","template":"T"}`), "templater-obsidian/data.json")

		v.Write(periodicData, `{"daily":{"enabled":"yes"}}`)
		v.Fail("daily_append", `{"content":"x"}`, "conflict", "periodic-notes/data.json", "enabled")
		wantWarned(v, v.Call("note_read", `{"date":"2027-01-03"}`), "periodic-notes/data.json")
		v.Call("note_append", `{"path":"N","content":"x"}`).Want("warnings.*")
		v.Write(periodicData, `{}`)
		v.Write(pluginList, `["periodic`)
		v.Fail("daily_append", `{"content":"x"}`, "conflict", "community-plugins.json")
	})
}

// wantWarned fails the test unless each of the words is in some warning.
func wantWarned(v *vaulttest.Vault, result vaulttest.Result, words ...string) {
	v.T.Helper()
	for _, word := range words {
		if !strings.Contains(result.Get("warnings.*"), word) {
			v.T.Fatalf("no warning has %q: %q", word, result.All("warnings.*"))
		}
	}
}
