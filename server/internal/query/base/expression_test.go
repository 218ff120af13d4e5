package base_test

import (
	"context"
	_ "embed"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

//go:embed testdata/expressions.txt
var expressionCases string

func expressions(yield func(expression, want string) bool) {
	for line := range strings.Lines(expressionCases) {
		expression, want, found := strings.Cut(strings.TrimSpace(line), " => ")
		if found && line[0] != '#' && !yield(expression, want) {
			return
		}
	}
}

func TestExpressions(t *testing.T) {
	for expression, want := range expressions {
		result := mustRun(t, showing(expression))
		if got := asJSON(t, result.Rows[0].Values[0].Value); got != want || result.Warnings != nil {
			t.Errorf("%s\n got %s %q\nwant %s", expression, got, result.Warnings, want)
		}
	}
}

func TestDaysFollowTheCalendarWhenClocksChange(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	q := request(shelf)
	q.Now = time.Date(2027, 3, 28, 12, 0, 0, 0, berlin)
	result, err := run(t.Context(), showing(`[today() + "1d", (today() + "1d" - today()).days, (today() + "1d" - today()).hours]`), q)
	if err != nil {
		t.Fatal(err)
	}
	if got := asJSON(t, result.Rows[0].Values[0].Value); got != `["2027-03-29",1,23]` {
		t.Errorf("got %s", got)
	}
}

func TestAWrongTypeInACellIsNullWithAWarning(t *testing.T) {
	for expression, want := range map[string]string{
		`rating.lower()`:            "a number has no function lower()",
		`finished.yeer`:             `a date has no field "yeer"`,
		`finished + "3 fortnights"`: "is not a duration",
		`number(shelf)`:             `the string "home" is not a number`,
		`genre * 2`:                 "* does not work on a list and a number",
		`now() + "99999999y"`:       "out of range",
	} {
		result := mustRun(t, showing(expression))
		warnings := strings.Join(result.Warnings, "\n")
		if result.Rows[0].Values[0].Value != nil || !strings.Contains(warnings, want) || !strings.Contains(warnings, "Books/Dune.md") {
			t.Errorf("%s gave %v, warning %s", expression, result.Rows[0].Values, warnings)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for expression := range expressions {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) { answersInJSON(t, showing(expression)) })
}

func FuzzBase(f *testing.F) {
	f.Add(summarised)
	for _, form := range linkForms {
		f.Add(form.text)
	}
	f.Fuzz(answersInJSON)
}

// answersInJSON checks that a base is refused or gives a result that can be sent, and never panics.
func answersInJSON(t *testing.T, text string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if result, err := run(ctx, text, request(shelf)); err == nil {
		asJSON(t, result)
	}
}
