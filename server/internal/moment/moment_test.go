package moment_test

import (
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
)

var sunday = time.Date(2027, 1, 3, 14, 5, 9, 0, time.UTC)

func TestFormat(t *testing.T) {
	for layout, want := range map[string]string{
		"YYYY YY Q Qo":                     "2027 27 1 1st",
		"M MM Mo MMM MMMM":                 "1 01 1st Jan January",
		"D DD Do DDD DDDD DDDo":            "3 03 3rd 3 003 3rd",
		"d do dd ddd dddd e E":             "0 0th Su Sun Sunday 0 7",
		"w ww wo gg gggg":                  "2 02 2nd 27 2027",
		"W WW Wo GG GGGG":                  "53 53 53rd 26 2026",
		"H HH k kk h hh m mm s ss SSS A a": "14 14 14 14 2 02 5 05 9 09 000 PM pm",
		"Z ZZ X":                           "+00:00 +0000 1798985109",
		"L, LL, LT, llll":                  "01/03/2027, January 3, 2027, 2:05 PM, Sun, Jan 3, 2027 2:05 PM",
		`gggg-[W]ww \Y [a][b] [`:           "2027-W02 Y ab [",
		"YYYY/MM/YYYYMMDDTHHmm 年":          "2027/01/20270103T1405 年",
	} {
		if got := moment.Format(sunday, layout); got != want {
			t.Errorf("%s: got %q, want %q", layout, got, want)
		}
	}
}

func TestFormatAtTheEdges(t *testing.T) {
	for day, want := range map[string]string{
		"2026-12-26": "2026-52 2026-52 26th 12 24",
		"2026-12-27": "2027-01 2026-52 27th 12 24",
		"2022-12-31": "2022-53 2022-52 31st 12 24",
		"2024-12-11": "2024-50 2024-50 11th 12 24",
	} {
		midnight, _ := time.Parse(time.DateOnly, day)
		if got := moment.Format(midnight, "gggg-ww GGGG-WW Do h k"); got != want {
			t.Errorf("%s: got %q, want %q", day, got, want)
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(`YYYY-[W]ww \Do LLLL`)
	f.Fuzz(func(t *testing.T, layout string) {
		moment.Format(sunday, layout)
		if got := moment.Format(sunday, "["+layout+"]"); !strings.Contains(layout, "[") && got != layout {
			t.Errorf("literal %q became %q", layout, got)
		}
	})
}
