package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

var workdays = []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday}

// RuleText returns a recurrence rule in the plugin's own words, which its queries
// compare: "every Monday" is "every week on Monday". It is "" for a rule that is not understood.
func RuleText(written string) string {
	r, ok := parseRecurrence(written)
	if !ok {
		return ""
	}
	// Weeks start on Monday.
	slices.SortFunc(r.weekdays, func(a, b time.Weekday) int { return cmp.Compare((a+6)%7, (b+6)%7) })
	r.weekdays = slices.Compact(r.weekdays)
	text := "every " + r.period()
	switch {
	case text == "every week" && len(r.weekdays) == 7:
		text = "every day"
	case text == "every week" && slices.Equal(r.weekdays, workdays):
		text = "every weekday"
	case slices.Equal(r.weekdays, workdays):
		text += " on weekdays"
	case r.weekdays != nil:
		text += " on " + strings.Join(names(r.weekdays), ", ")
	case r.days != nil:
		text += " on the " + listed(names(r.days))
	}
	if r.whenDone {
		text += " when done"
	}
	return text
}

func (r recurrence) period() string {
	period := r.unit
	if r.interval != 1 {
		period = fmt.Sprintf("%d %ss", r.interval, r.unit)
	}
	switch months := listed(names(r.months)); {
	case months == "":
		return period
	case period == "month" || period == "year":
		return months
	case r.unit == "year":
		return period + " " + months
	default:
		return period + " in " + months
	}
}

func (d monthDay) String() string {
	n, suffix := max(d.n, -d.n), "th"
	if n%10 >= 1 && n%10 <= 3 && n/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[n%10-1]
	}
	text := fmt.Sprint(n, suffix)
	if d.n == -1 {
		text = "last"
	} else if d.n < 0 {
		text += " last"
	}
	if d.byWeekday {
		text += " " + d.weekday.String()
	}
	return text
}

func names[T fmt.Stringer](items []T) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.String())
	}
	return texts
}

// listed joins names as "a, b and c".
func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
