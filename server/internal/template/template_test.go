package template_test

import (
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/periodic"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/template"
)

var wednesday = time.Date(2027, 1, 6, 14, 5, 9, 0, time.UTC)

func TestVariables(t *testing.T) {
	core := template.Variables{
		Title: "T", Date: wednesday, Locale: moment.English, Period: moment.Day, DateFormat: "D.M.", TimeFormat: "H", DayFormat: "DD",
	}
	of := func(maker periodic.Maker, period moment.Unit, format string) template.Variables {
		return template.ForSeries(periodic.Series{Period: period, Format: format, Maker: maker, Locale: moment.English}, wednesday)
	}
	for _, c := range []struct {
		variables  template.Variables
		text, want string
	}{
		{core, "{{title}} {{ Date }} {{date:YYYY}} {{time:HH:mm}} {{time}} {{{date}}}", "T 6.1. 2027 14:05 14 {6.1.}"},
		{core, "{{x}} <% a %> }} {{title:x}} {{date:\n}} {{monday:DD}} {{", "{{x}} <% a %> }} {{title:x}} {{date:\n}} {{monday:DD}} {{"},
		{core, "{{yesterday}} {{ tomorrow }} {{date-2w}} {{date+1M:M}} {{time+1m:mm}} {{date+1q}} {{date+1D}}", "05 07 23.12. 2 06 6.1. 6.1."},
		{of(periodic.Plugin, moment.Day, "YYYY/MM-DD"), "{{title}} {{date+1d}} {{time}}", "2027/01-06 2027/01-07 14:05"},
		{of(periodic.Plugin, moment.Week, "gggg-ww"), "{{date:DD}} {{Friday:DD}} {{time}} {{friday}} {{yesterday}}", "03 08 2027-02 {{friday}} {{yesterday}}"},
		{of(periodic.Plugin, moment.Month, "YYYY-MM"), "{{month}}", "{{month}}"},
		{of(periodic.Beta, moment.Quarter, "YYYY-[Q]Q"), "{{quarter+1Q:MM-DD}} {{quarter}} {{time}} {{year}}", "04-01 2027-Q1 14:05 {{year}}"},
	} {
		if got := c.variables.Expand(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

var templater = template.Templater{
	Path: "Work/Log/Day 2027-01-31.md", Now: wednesday, Locale: moment.English,
	Properties: markdown.Scan("---\na b: x\nn: 2\ntags: [p, q]\n---\n").Properties,
}

func TestTemplaterComputes(t *testing.T) {
	for text, want := range map[string]string{
		`<% tp.date.now() %> <%tp.date.now('dddd', -1)%> <% tp.date.now("MM-DD", "P-1M") %>`:               "2027-01-06 Tuesday 12-06",
		`<% tp.date.now("YY", "-P1Y") %> <% tp.date.now("DD", "1d") %> <% tp.date.tomorrow() %>`:           "26 06 2027-01-07",
		`<% tp.date.now("MM-DD", 1, tp.file.title, "YYYY-MM-DD") %>`:                                       "02-01",
		`<% tp.date.weekday("DD", 0) %> <% tp.date.weekday("DD", 7, "2027-01-13") %>`:                      "03 17",
		`<% tp.file.title %>, <% tp.file.folder() %>, <% tp.file.folder(true) %>`:                          "Day 2027-01-31, Log, Work/Log",
		`<% tp.file.path(true) %> <% tp.file.creation_date() %><% tp.file.cursor(1) %>`:                    "Work/Log/Day 2027-01-31.md 2027-01-06 14:05",
		`<% tp.frontmatter["a b"] + tp.frontmatter.n %> <% tp.frontmatter.tags %> <% tp.frontmatter.no %>`: "x2 p,q undefined",
		`<% moment(tp.file.title, "YYYY-MM-DD").add(1, "months").format("MM-DD") %>`:                       "02-28",
		`<% moment().startOf("isoWeek").format("DD") + "-" + moment().endOf('week').format("DD") %>`:       "04-09",
		`<% moment("Untitled", "YYYY").format() %> <% moment().isoWeekday(7).format("DD"); %>`:             "Invalid date 10",
		"<% `[[${tp.file.title.slice(-5)}]]` %>":                                                           "[[01-31]]",
		"a\r\n\r\n<%- 1 -%>\r\n\r\nb \n<%_ 2 _%>\n\t c":                                                    "a\r\n1\r\nb2c",
	} {
		if got, skipped := templater.Run(text); got != want || skipped != nil {
			t.Errorf("%s: got %q and %v, want %q", text, got, skipped, want)
		}
	}
}

func TestTemplaterLeavesAllElseAsTyped(t *testing.T) {
	for _, command := range []string{
		"<% tp.user.weather() %>", "<%* tR += 1 %>", "<%-* x _%>", "<%+ tp.file.title %>", "<%+1 %>", "<% tp.file.path() %>", "<% %>",
		`<% tp.date.now("YYYY", 0, "Untitled", "YYYY") %>`, "<% tp.file %>", "<% 2 * 3 %>", `<% tp.system.prompt("a") %>`,
		"<% moment() %>", "<% tp.file.title = 1 %>", "<% open",
	} {
		text := "\n" + command + "\n"
		got, skipped := templater.Run("<% 1 %>" + text)
		if got != "1"+text || len(skipped) != 1 || strings.TrimSpace(skipped[0].Command) != command {
			t.Errorf("%s: got %q and %v", command, got, skipped)
		}
	}
}

func FuzzTemplater(f *testing.F) {
	f.Add("a <%- moment('2027', `${tp.file.title}`).add(1, 'd').format('LL').slice(1) + tp.frontmatter.tags[0] _%> {{date+1d:L}}")
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := templater.Run(text)
		if !strings.Contains(text, "<%") && got != text {
			t.Errorf("%q became %q", text, got)
		}
		template.Variables{Locale: moment.English, Period: moment.Day}.Expand(text)
	})
}

func TestFillingStopsJustPastMaxBytes(t *testing.T) {
	expanded := template.Variables{Title: "0123456789", MaxBytes: 25}.Expand(strings.Repeat("{{title}}", 100))
	run, _ := template.Templater{Path: "0123456789.md", MaxBytes: 25}.Run(strings.Repeat("<% tp.file.title %>", 100))
	if len(expanded) != 30 || len(run) != 30 {
		t.Fatalf("got %d and %d bytes", len(expanded), len(run))
	}
}
