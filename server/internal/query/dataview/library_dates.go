package dataview

import (
	"math"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

// dateWords are the words that date() takes, such as today and eow.
var dateWords = func() map[string]func(now time.Time) time.Time {
	day := func(now time.Time, year int, month time.Month, day int) time.Time {
		return query.Midnight(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), now.Location())
	}
	inDays := func(now time.Time, days int) time.Time { return day(now, now.Year(), now.Month(), now.Day()+days) }
	words := map[string]func(time.Time) time.Time{
		"now":       func(now time.Time) time.Time { return now.Truncate(time.Millisecond) },
		"yesterday": func(now time.Time) time.Time { return inDays(now, -1) },
		"today":     func(now time.Time) time.Time { return inDays(now, 0) },
		"tomorrow":  func(now time.Time) time.Time { return inDays(now, 1) },
	}
	// Each gives the start of this period, or of a later one.
	for period, start := range map[string]func(now time.Time, later int) time.Time{
		"week": func(now time.Time, later int) time.Time { return inDays(now, 7*later+1-luxon.Weekday(now)) },
		"month": func(now time.Time, later int) time.Time {
			return day(now, now.Year(), now.Month()+time.Month(later), 1)
		},
		"year": func(now time.Time, later int) time.Time { return day(now, now.Year()+later, time.January, 1) },
	} {
		words["start-of-"+period] = func(now time.Time) time.Time { return start(now, 0) }
		words["end-of-"+period] = func(now time.Time) time.Time { return start(now, 1).Add(-time.Millisecond) }
		words["so"+period[:1]], words["eo"+period[:1]] = words["start-of-"+period], words["end-of-"+period]
	}
	return words
}()

// dateFromText reads a date or one of dateWords, and gives null for anything else.
func (e *evaluator) dateFromText(s string) Value {
	e.Spend(callSteps)
	if word := dateWords[s]; word != nil {
		return word(e.Now)
	}
	if t, ok := parseDate(s, e.zone()); ok {
		return t
	}
	return nil
}

func (e *evaluator) formatDate(t time.Time, layout string) string {
	e.Spend(2 * callSteps * len(layout))
	e.Allow(float64(len(layout)) * query.WordBytes)
	return e.madeText(luxon.Format(t, layout))
}

func (fs functions) addDates() {
	fs.add("date(value*, format?)", nullIfFirst, toDate)
	fs.add("dur(text*)", nullIfFirst, func(c call) Value {
		if typeOf(c.args[0]) == "duration" {
			return c.args[0]
		}
		if d, ok := parseDuration(strings.TrimSpace(c.text(0))); ok {
			return c.madeDuration(d)
		}
		return nil
	})
	fs.add("striptime(date*)", nullIfFirst, func(c call) Value { return query.Midnight(c.date(0), c.zone()) })
	fs.add("localtime(date*)", nullIfFirst, func(c call) Value { return c.date(0).In(c.zone()) })
	fs.add("dateformat(date*, format)", nullIfFirst, func(c call) Value { return c.formatDate(c.date(0), c.text(1)) })
	fs.add("durationformat(duration*, format)", nullIfFirst, func(c call) Value {
		c.Spend(2 * callSteps * len(c.text(1)))
		return c.madeText(argAs[luxon.Duration](c, 0, "a duration").Format(c.text(1)))
	})
}

func toDate(c call) Value {
	if c.has(1) {
		return c.dateByLayout(c.text(0), c.text(1))
	}
	switch v := c.args[0].(type) {
	case time.Time:
		return v
	case string:
		return c.dateFromText(v)
	case *link:
		for _, written := range [...]string{v.display, c.linkPath(v)} {
			if t, ok := parseDate(written, c.zone()); ok {
				return t
			}
		}
		if p, isPage := c.pageOf(v).(*page); isPage {
			return p.day
		}
		return nil
	}
	return c.wrong(0, "a string, a date or a link")
}

func (e *evaluator) dateByLayout(written, layout string) Value {
	e.Spend(2 * callSteps * (5 + len(layout)))
	var t time.Time
	var ok bool
	if unit := map[string]float64{"x": 1, "X": 1000}[layout]; unit == 0 {
		t, ok = luxon.Parse(written, layout, e.Now)
	} else if n, found := firstNumber(written); found {
		t, ok = luxon.FromMillis(math.Trunc(n)*unit, e.zone())
	}
	if !ok {
		e.fail("expected a date in the format %s, but found %s", query.Quote(layout), query.Quote(written))
	}
	return t
}
