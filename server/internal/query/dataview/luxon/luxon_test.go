package luxon_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

var sunday = time.Date(2027, 1, 3, 14, 5, 9, 0, time.FixedZone("", 330*60))

func TestFormat(t *testing.T) {
	for layout, want := range map[string]string{
		"yyyy yy M MM MMM MMMM d dd": "2027 27 1 01 Jan January 3 03",
		"EEE cccc c HH hh:mm:ss a":   "Sun Sunday 7 14 02:05:09 PM",
		"kkkk-'W'WW q o Z ZZZ":       "2026-W53 1 3 +5:30 +0530",
		"DD, YYYY é 'open":           "Jan 3, 2027, YYYY é open",
	} {
		if got := luxon.Format(sunday, layout); got != want {
			t.Errorf("%s: got %q, want %q", layout, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range [][3]string{
		{"march 7, 1961 12:30 am", "DDD t", "1961-03-07 00:30"},
		{"09:15", "HH:mm", "2027-01-03 09:15"},
		{"60-Q3", "yy-'Q'q", "2060-07-01 00:00"},
		{"2024-366 10 +02", "yyyy-o H Z", "2024-12-31 13:30"},
		{"2026-W53-7", "kkkk-'W'WW-c", "2027-01-03 00:00"},
		{"2027-W53", "kkkk-'W'WW", ""},
		{"2027-W02", "yyyy-'W'WW", ""},
		{"Mon 2027-01-03", "EEE yyyy-MM-dd", ""},
		{"30/02/2027", "dd/MM/yyyy", ""},
		{"2027-01-03 x", "yyyy-MM-dd", ""},
	} {
		got, ok := luxon.Parse(c[0], c[1], sunday)
		if ok != (c[2] != "") || ok && got.Format("2006-01-02 15:04") != c[2] {
			t.Errorf("%q: got %v, %v", c, got, ok)
		}
	}
}

func TestADayKeepsItsLengthWhenTheClocksChange(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	from, to := time.Date(2027, 3, 27, 12, 0, 0, 0, berlin), time.Date(2027, 3, 28, 12, 0, 0, 0, berlin)
	if added, _ := luxon.Add(from, luxon.Duration{luxon.Days: 1}); !added.Equal(to) || luxon.Between(from, to).Human() != "1 day" {
		t.Errorf("got %v and %s", added, luxon.Between(from, to).Human())
	}
}

func TestFourWeeksBecomeAMonthOfThirtyDays(t *testing.T) {
	if got := (luxon.Duration{luxon.Days: 29.5}).Normalized(); got.Human() != "1 month, 1 day, 12 hours" || got.In(luxon.Days) != 31.5 {
		t.Error(got)
	}
}
