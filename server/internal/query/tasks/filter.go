package tasks

import (
	"errors"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown/task"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// filter reports whether a task is wanted.
type filter func(t *item) bool

func not(f filter) filter { return func(t *item) bool { return !f(t) } }

// inThisFolder stands for the preset this_folder_only. The NUL keeps it out of the language.
const inThisFolder = "\x00in this folder"

// textFields are the texts of a task that filters, and some sorts, name.
var textFields = map[string]func(t *item) string{
	"description": func(t *item) string { return t.description },
	"heading":     func(t *item) string { return t.heading },
	"path":        func(t *item) string { return t.note.path },
	"filename":    func(t *item) string { return t.note.name },
	"folder":      func(t *item) string { return t.note.folder },
	"root":        func(t *item) string { return t.note.root },
	"status.name": func(t *item) string { return t.status.Name },
	"recurrence":  func(t *item) string { return t.recurrence },
	"id":          func(t *item) string { return t.id },
}

var dateFields = map[string]func(t *item) task.Day{
	"due":       func(t *item) task.Day { return t.Due },
	"scheduled": func(t *item) task.Day { return t.Scheduled },
	"start":     func(t *item) task.Day { return t.Start },
	"created":   func(t *item) task.Day { return t.created },
	"done":      func(t *item) task.Day { return t.done },
	"cancelled": func(t *item) task.Day { return t.cancelled },
	"happens":   func(t *item) task.Day { return t.happens() },
}

const dateNames = `due|scheduled|created|done|cancelled`

var (
	textFilter = text.LazyRegexp(`(?i)^(?:(description|heading|path|filename|folder|root|status\.name|recurrence|id) ` +
		`(includes|does not include|regex matches|regex does not match)|` +
		`(tags?) (includes?|do(?:es)? not include|regex matches|regex does not match)) (.*)`)
	hasDateFilter  = text.LazyRegexp(`^(has|no) (` + dateNames + `|start|happens) date$`)
	badDateFilter  = text.LazyRegexp(`^(` + dateNames + `|start) date is invalid$`)
	dateFilter     = text.LazyRegexp(`(?i)^(` + dateNames + `|starts|happens) +((?:(?:on|in) or )?(?:before|after)\b|(?:on|in)\b)? *(.*)`)
	priorityFilter = text.LazyRegexp(`^priority(?:\s+is)?(?:\s+(above|below|not))?\s+(.*)`)
	typeFilter     = text.LazyRegexp(`^status\.type is (not )?(.*)`)
	regexpLiteral  = text.LazyRegexp(`^/(.+)/([dgimsuvy]*)$`)
)

// textTest is a filter on a text, in its parts.
type textTest struct {
	field, operator, value string // the first two in lower case, and "tags" for "tag"
}

func textTestOf(text string) (textTest, bool) {
	m := textFilter().FindStringSubmatch(text)
	if m == nil {
		return textTest{}, false
	}
	test := textTest{strings.ToLower(m[1]), strings.ToLower(m[2] + m[4]), m[5]}
	if m[3] != "" {
		test.field = "tags"
	}
	return test, true
}

func (t textTest) isRegexp() bool { return strings.HasPrefix(t.operator, "regex") }

// filterAt reads the one filter that a part of the present statement is.
func (p *parser) filterAt(start, end int) (filter, error) {
	s := p.statement
	text := s.text[start:end]
	lower := strings.ToLower(text)
	if f := p.fixedFilter(lower); f != nil {
		return f, nil
	}
	if test, ok := textTestOf(text); ok {
		return p.textFilter(test, end-len(test.value))
	}
	if m := dateFilter().FindStringSubmatch(text); m != nil {
		return p.dateFilter(strings.ToLower(m[1]), strings.ToLower(m[2]), m[3], end-len(m[3]))
	}
	if m := priorityFilter().FindStringSubmatch(lower); m != nil {
		level, known := task.PriorityNamed(m[2])
		if !known {
			return nil, s.errorf(max(start, end-len(m[2])), "expected a priority: %s", strings.Join(task.PriorityNames, ", "))
		}
		return map[string]filter{
			"":      func(t *item) bool { return t.Priority == level },
			"not":   func(t *item) bool { return t.Priority != level },
			"above": func(t *item) bool { return t.Priority < level },
			"below": func(t *item) bool { return t.Priority > level },
		}[m[1]], nil
	}
	if m := typeFilter().FindStringSubmatch(lower); m != nil {
		kind, known := task.TypeNamed(m[2])
		if !known {
			return nil, s.errorf(max(start, end-len(m[2])), "expected a status type: %s", strings.Join(task.TypeNames, ", "))
		}
		return func(t *item) bool { return (t.status.Type == kind) == (m[1] == "") }, nil
	}
	if text == inThisFolder && p.This != "" {
		folder := fileAt(p.This).folder
		return func(t *item) bool { return t.note.folder == folder }, nil
	}
	return nil, s.errorf(start, "%s", unknownFilter(text))
}

func unknownFilter(text string) string {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	expected := `a filter such as "not done", "due before tomorrow", "path includes Work" or "(a) OR (b)", ` +
		`or "sort by", "group by" or "limit"`
	switch {
	case functionLine().MatchString(text):
		return query.Quote(text) + " is JavaScript, which is not run, and without it the answer would be wrong; " +
			"say it with the other instructions"
	case text == inThisFolder:
		return `this preset needs the note that holds the query; give it as "this"`
	case textFields[first] != nil || first == "tag" || first == "tags":
		expected = `"includes", "does not include", "regex matches" or "regex does not match" after ` + first + ", and then a value"
	case strings.HasPrefix(first, "```"):
		expected = "the query without its fence"
	case first == "start":
		expected = `"starts"`
	case first == "limit":
		expected = `a number, as in "limit 10" or "limit groups 3"`
	}
	return query.Quote(text) + " is no instruction; expected " + expected
}

// fixedFilter returns the filter that takes no value and has this text, or nil.
func (p *parser) fixedFilter(text string) filter {
	open := func(t *item) bool { return t.status.Type.Open() }
	for _, pair := range []struct {
		holds, fails string
		test         filter
	}{
		{"not done", "done", open},
		{"is recurring", "is not recurring", func(t *item) bool { return t.recurrence != "" }},
		{"has tags", "no tags", func(t *item) bool { return t.tags != nil }},
		{"has tag", "no tag", func(t *item) bool { return t.tags != nil }},
		{"has id", "no id", func(t *item) bool { return t.id != "" }},
		{"has depends on", "no depends on", func(t *item) bool { return t.dependsOn != nil }},
		{"is blocking", "is not blocking", func(t *item) bool { return open(t) && p.dependencies().awaited[t.id] }},
		{"is blocked", "is not blocked", func(t *item) bool {
			return open(t) && slices.ContainsFunc(t.dependsOn, func(id string) bool { return p.dependencies().open[id] })
		}},
	} {
		switch text {
		case pair.holds:
			return pair.test
		case pair.fails:
			return not(pair.test)
		}
	}
	if text == "exclude sub-items" {
		return func(t *item) bool { return !t.indented }
	}
	if m := badDateFilter().FindStringSubmatch(text); m != nil {
		day := dateFields[m[1]]
		return func(t *item) bool { return day(t) == task.InvalidDay }
	}
	if m := hasDateFilter().FindStringSubmatch(text); m != nil {
		has := anyDate(m[2], func(day task.Day) bool { return day != task.NoDay })
		if m[1] == "no" {
			return not(has)
		}
		return has
	}
	return nil
}

// anyDate tests a date field, which for "happens" is any of three.
func anyDate(field string, test func(task.Day) bool) filter {
	if field == "happens" {
		return func(t *item) bool { return test(t.Start) || test(t.Scheduled) || test(t.Due) }
	}
	day := dateFields[field]
	return func(t *item) bool { return test(day(t)) }
}

func (p *parser) dateFilter(field, relation, when string, at int) (filter, error) {
	days, ok := p.readDays(when)
	if ok && relation == "in" && days.first == days.last && when[0] > '9' {
		p.warn("the plugin takes %s for the one day %s; for a range give two dates, or the likes of 2027-02 or next week",
			query.Quote(when), days.first)
	}
	if !ok { // the "in" of "in two weeks" is part of the date
		days, ok = p.readDays(relation + " " + when)
	}
	if !ok {
		return nil, p.statement.errorf(at, "%s is no date; expected one such as 2027-01-03, today, friday or in 2 weeks, "+
			"or a range such as this week, 2027-W02 or two dates", query.Quote(when))
	}
	switch {
	case relation == "before":
		days = dayRange{task.InvalidDay, days.first - 1}
	case relation == "after":
		days = dayRange{days.last + 1, task.NoDay}
	case strings.HasSuffix(relation, "before"):
		days.first = task.InvalidDay
	case strings.HasSuffix(relation, "after"):
		days.last = task.NoDay
	}
	within := func(day task.Day) bool { return day.Valid() && days.first <= day && day <= days.last }
	if field == "starts" { // a task with no start date can be started on any day
		return func(t *item) bool { return t.Start == task.NoDay || within(t.Start) }, nil
	}
	return anyDate(field, within), nil
}

func (p *parser) textFilter(test textTest, at int) (filter, error) {
	part := strings.ToLower(test.value)
	if len(part) > 2 && part[0] == '"' && strings.HasSuffix(part, `"`) {
		p.warn("the quotes are part of what is looked for")
	}
	matches := func(text string) bool {
		p.budget.Spend(len(text) / query.WordBytes)
		return strings.Contains(strings.ToLower(text), part)
	}
	if test.isRegexp() {
		m := regexpLiteral().FindStringSubmatch(strings.TrimSpace(test.value))
		if m == nil {
			return nil, p.statement.errorf(at, "expected a regular expression between slashes, such as /^call/i")
		}
		has := func(flag string) bool { return strings.Contains(m[2], flag) }
		if has("y") {
			m[1] = "^(?:" + m[1] + ")"
		}
		pattern, err := query.CompileRegexp(subject, m[1], jsregexp.Flags{IgnoreCase: has("i"), Multiline: has("m"), DotAll: has("s")})
		if errors.Is(err, query.ErrTooLarge) {
			return nil, err
		} else if err != nil {
			return nil, p.statement.errorf(at, "%v", err)
		}
		p.budget.Keep(pattern.Size() * rowBytes)
		matches = func(text string) bool { return len(pattern.Find(p.budget, text, false)) > 0 }
	}
	f := func(t *item) bool { return slices.ContainsFunc(t.tags, matches) }
	if value := textFields[test.field]; value != nil {
		f = func(t *item) bool { return matches(value(t)) }
	}
	if strings.Contains(test.operator, "not") {
		return not(f), nil
	}
	return f, nil
}
