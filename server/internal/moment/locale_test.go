package moment_test

import (
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
)

func locale(t *testing.T, name string) *moment.Locale {
	t.Helper()
	found, ok := moment.Lookup(name)
	if !ok {
		t.Fatalf("no locale %q", name)
	}
	return found
}

// The wanted values in this file are what Moment 2.30.1 gives.
func TestLocalesSpellAsMomentDoes(t *testing.T) {
	for _, c := range [][3]string{
		{"de", "dddd, Do MMM; dd; L", "Sonntag, 3. Jan.; So; 03.01.2027"},
		{"de_LU", "gggg-[W]ww e", "2026-W53 6"},
		{"en-au", "gggg-[W]ww", "2027-W01"},
		{"tr", "gggg-[W]ww wo", "2027-W01 1'inci"},
		{"pt-BR", "gggg-ww ddd LL", "2027-02 dom 3 de janeiro de 2027"},
		{"ru", "MMMM", "январь"},
		{"ru", "D MMMM", "3 января"},
		{"pl", "MMMM ddd", "styczeń ndz"},
		{"fr", "Do MMM wo", "3 janv. 53e"},
		{"ar", "YYYY-MM-DD", "٢٠٢٧-٠١-٠٣"},
		{"zh", "LL dddd A", "2027年1月3日 星期日 下午"},
	} {
		if got := locale(t, c[0]).Format(sunday, c[1]); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
	if got := moment.English.WithWeekStart(time.Monday).Format(sunday, "gggg-[W]ww"); got != "2027-W01" {
		t.Errorf("English from Monday gives %s", got)
	}
	if _, ok := moment.Lookup("klingon"); ok {
		t.Error("an unknown language was found")
	}
}

func TestEveryLocaleReadsWhatItWrites(t *testing.T) {
	for _, l := range moment.Locales() {
		for _, layout := range []string{"YYYY/MMMM/Do ddd", "dddd D MMM YY", "gggg-[W]ww/dd", "GGGG-WW-E", "LL", "L"} {
			for days := 0; days < 370; days += 23 {
				day := time.Date(2026, 12, 28+days, 0, 0, 0, 0, time.UTC)
				if got, ok := l.Parse(l.Format(day, layout), layout, sunday); !ok || !got.Equal(day) {
					t.Errorf("%s reads %q as %v", l.Name, l.Format(day, layout), got)
				}
			}
		}
	}
}

func TestParseIsLoose(t *testing.T) {
	for _, c := range [][3]string{
		{"Log 2027-01-03", "YYYY-MM-DD", "2027-01-03"},
		{"Untitled", "YYYY-MM-DD", ""},
		{"2027-02-30", "YYYY-MM-DD", ""},
		{"2027-01-03 Monday", "YYYY-MM-DD dddd", ""},
		{"2027-W02", "gggg-[W]ww", "2027-01-03"},
		{"2027-W02", "YYYY-[W]ww", "2027-01-03"},
		{"2027-W02", "YYYY-[W]WW", "2027-01-11"},
		{"2027-W54", "gggg-[W]ww", ""},
		{"2027-W02", "", "2027-01-11"},
		{"2028-Q3", "YYYY-[Q]Q", "2028-07-01"},
		{"March", "MMMM", "2027-03-01"},
		{"3.1.27", "DD.MM.YYYY", "2027-01-03"},
		{"Log 2027-01-03", "", ""},
	} {
		got, ok := moment.English.Parse(c[0], c[1], sunday)
		if c[1] == "" {
			got, ok = moment.ParseISO(c[0], sunday)
		}
		if ok != (c[2] != "") || ok && got.Format(time.DateOnly) != c[2] {
			t.Errorf("%q as %q: got %v %t, want %q", c[0], c[1], got, ok, c[2])
		}
	}
}

func TestStepsThroughTheCalendar(t *testing.T) {
	last := time.Date(2027, 1, 31, 9, 30, 0, 0, time.UTC)
	for want, got := range map[string]time.Time{
		"2027-02-28 09:30": moment.Add(last, 1, moment.Month),
		"2026-04-30 09:30": moment.Add(last, -3, moment.Quarter),
		"2027-01-25 00:00": moment.English.StartOf(last, moment.ISOWeek),
		"2027-01-31 00:00": moment.English.StartOf(last, moment.Week),
		"2027-03-31 23:59": moment.English.EndOf(last, moment.Quarter),
		"2027-01-31 09:59": moment.English.EndOf(last, moment.Hour),
		"2027-01-25 09:30": locale(t, "de").DayOfWeek(last, time.Monday),
		"2027-02-01 09:30": moment.English.DayOfWeek(last, time.Monday),
	} {
		if got.Format("2006-01-02 15:04") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2027-W02 Sunday 3rd", "gggg-[W]ww dddd Do LTS")
	f.Fuzz(func(t *testing.T, text, layout string) {
		if got, ok := moment.English.Parse(text, layout, sunday); !ok && !got.IsZero() {
			t.Errorf("an unread date is %v", got)
		}
	})
}
