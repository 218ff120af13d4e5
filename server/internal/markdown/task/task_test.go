package task_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
)

var today = time.Date(2027, 3, 10, 23, 0, 0, 0, time.UTC)

var noPlugin task.Rules

var taskCases = map[string]string{
	"Pay #home ⏫ ⏳ 2027-01-02 📅 2027-01-03 ^a1":    "Pay #home|2027-01-03|2027-01-02|high|[home]",
	"Pay 📅 2027-01-03 soon":                        "Pay 📅 2027-01-03 soon||||[]",
	"Pay 🗓️ 2027-01-03 #a ⌛2027-01-02 #b":          "Pay #a #b|2027-01-03|2027-01-02||[a b]",
	"Pay 🔁 every week 📅 2027-01-03 ✅ 2027-01-04":   "Pay 🔁 every week|2027-01-03|||[]",
	"Pay  [priority:: lowest], (due:: 2027-01-03)": "Pay|2027-01-03||lowest|[]",
	"Pay [due:: 2027-01-03] [owner:: me]":          "Pay [due:: 2027-01-03] [owner:: me]||||[]",
	"Pay 📅\u00a02027-01-03 `#no`":                  "Pay 📅\u00a02027-01-03 `#no`||||[]",
	"Pay 📅 2027-01-03 🆔 a1 ⛔ b2, c3 🏁 delete 🔽":    "Pay 🆔 a1 ⛔ b2, c3 🏁 delete|2027-01-03||low|[]",
}

func TestParseTask(t *testing.T) {
	for text, want := range taskCases {
		f := task.Read(text, task.Either)
		if got := fmt.Sprintf("%s|%s|%s|%s|%v", task.Listed(text), f.Due, f.Scheduled, f.Priority, markdown.TagsIn(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func updateFirstTask(t *testing.T, note string, change task.Change) task.Updated {
	t.Helper()
	doc := markdown.Scan(note)
	update, err := noPlugin.Update(doc, doc.Tasks[0], change, today)
	if err != nil {
		t.Fatal(err)
	}
	return update
}

func TestUpdateTask(t *testing.T) {
	type change = task.Change
	for _, c := range []struct {
		note   string
		change change
		want   string
	}{
		{"> 1) [✓]  Pay 📆 2027-01-03 ^a1 ", change{Status: ' ', Due: new("2027-02-01")}, "> 1) [ ]  Pay 📆 2027-02-01 ^a1 "},
		{"- [ ] Pay 📅 2027-01-03 ^a1", change{Priority: new("high"), Scheduled: new("2027-01-02")}, "- [ ] Pay ⏫ ⏳ 2027-01-02 📅 2027-01-03 ^a1"},
		{"- [ ] Pay ⏫ 📅 2027-01-03 #a", change{Priority: new("none"), Due: new("")}, "- [ ] Pay #a"},
		{"- [ ] Pay  [due:: 2027-01-03]", change{Priority: new("low"), Text: new("Owe")}, "- [ ] Owe  [priority:: low]  [due:: 2027-01-03]"},
		{"- [ ] Pay #a 🔁 every day 📅 2027-01-03 ^a1", change{Text: new("Owe $1")}, "- [ ] Owe $1 🔁 every day 📅 2027-01-03 ^a1"},
		{"- [ ] Pay 🔁 every day 📅 2027-01-03 #a", change{Text: new("- [ ] Owe 🔁 every week #a")}, "- [ ] Owe #a 🔁 every week 📅 2027-01-03"},
		{"- [ ]\r\n", change{Text: new("Pay")}, "- [ ] Pay\r\n"},
		{"- [x] Pay 🔁 every day", change{Status: 'x'}, "- [x] Pay 🔁 every day"},
		{"- [ ] Pay 🔁 every day", change{Status: '-'}, "- [-] Pay 🔁 every day"},
		{"- a\r\n\t* [/] Pay 🆔 p 🔁 every week ➕ 2026-01-01 🛫 2027-01-01 📅 2027-01-03 ^a1", change{Status: 'x'},
			"- a\r\n\t* [ ] Pay 🔁 every week ➕ 2027-03-10 🛫 2027-01-08 📅 2027-01-10\r\n\t* [x] Pay 🆔 p 🔁 every week ➕ 2026-01-01 🛫 2027-01-01 📅 2027-01-03 ^a1"},
		{"- [ ] Pay [repeat:: every day] [scheduled:: 2027-01-03]\n", change{Status: 'x'},
			"- [ ] Pay [repeat:: every day] [scheduled:: 2027-01-04]\n- [x] Pay [repeat:: every day] [scheduled:: 2027-01-03]\n"},
	} {
		if got := updateFirstTask(t, c.note, c.change).Text; got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.note, got, c.want)
		}
	}
}

func TestRecurrence(t *testing.T) {
	for rule, want := range map[string]string{ // from Sunday 31 January 2027
		"every 3 days":                                 "2027-02-03",
		"every weekday":                                "2027-02-01",
		"every other week":                             "2027-02-14",
		"every Sunday":                                 "2027-02-07",
		"every week on Tuesday, Friday":                "2027-02-02",
		"every 2 weeks on Monday":                      "2027-02-08",
		"every month":                                  "2027-02-28",
		"every month on the 31st":                      "2027-03-31",
		"every month on the last":                      "2027-02-28",
		"every month on the 2nd last Friday":           "2027-02-19",
		"every 6 months on the 2nd Wednesday":          "2027-07-14",
		"every January on the 15th":                    "2028-01-15",
		"every April and December on the 1st and 24th": "2027-04-01",
		"every year":                                   "2028-01-31",
		"every 10 days when done":                      "2027-03-20",
		"every full moon":                              "",
		"every 0 days":                                 "",
		"every week for 3 times":                       "",
		"every February on the 30th":                   "",
	} {
		update := updateFirstTask(t, "- [ ] Pay 🔁 "+rule+" 📅 2027-01-31", task.Change{Status: 'x'})
		next := ""
		if doc := markdown.Scan(update.Text); len(doc.Tasks) == 2 {
			next = task.Read(doc.Tasks[0].Span.In(doc.Text), task.Either).Due
		}
		if next != want || (update.Warnings != nil) != (want == "") {
			t.Errorf("%s: got %q with warning %q, want %q", rule, next, update.Warnings, want)
		}
	}
}

func FuzzTask(f *testing.F) {
	for text := range taskCases {
		f.Add(text, "Owe 🔁 every month on the 2nd last Friday")
	}
	f.Fuzz(func(t *testing.T, text, description string) {
		if strings.ContainsAny(text, "\r\n") {
			return
		}
		doc := markdown.Scan("- [ ] " + text)
		task.Description(text, task.Emoji)
		if len(doc.Tasks) == 0 {
			t.Fatal("not a task")
		}
		for _, change := range []task.Change{
			{Status: 'x', Due: new("2027-01-03"), Priority: new("high")},
			{Status: 'x', Due: new("2027-01-03"), Text: &description, Scheduled: new("")},
		} {
			_, _ = task.Defaults().Update(doc, doc.Tasks[0], change, today)
			update, err := noPlugin.Update(doc, doc.Tasks[0], change, today)
			if err != nil {
				continue
			}
			found, err := task.Find(markdown.Scan(update.Text), update.Line, "")
			if err != nil || found.Status != 'x' || task.Read(found.Span.In(update.Text), task.Either).Due != "2027-01-03" && len(text+description) < 200 {
				t.Fatalf("got %q, %v", update.Text, err)
			}
		}
	})
}
