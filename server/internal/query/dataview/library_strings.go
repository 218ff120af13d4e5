package dataview

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func (fs functions) addStrings() {
	fs.add("lower(text*)", nullIfFirst, func(c call) Value { return c.recased(cases.Lower) })
	fs.add("upper(text*)", nullIfFirst, func(c call) Value { return c.recased(cases.Upper) })
	fs.add("startswith(text*, start*)", nullIfAny, func(c call) Value { return strings.HasPrefix(c.text(0), c.text(1)) })
	fs.add("endswith(text*, end*)", nullIfAny, func(c call) Value { return strings.HasSuffix(c.text(0), c.text(1)) })
	fs.add("replace(text*, old*, new*)", nullIfAny, func(c call) Value {
		count := strings.Count(c.text(0), c.text(1))
		c.Spend(2 * count)
		c.Allow(float64(count) * float64(max(len(c.text(2)), 1)))
		return c.madeText(strings.Join(strings.Split(c.text(0), c.text(1)), c.text(2)))
	})
	fs.add("substring(text*, from*, to*?)", nullIfAny, func(c call) Value {
		units := c.units(c.text(0))
		bounds := [...]int{0, len(units)}
		for i := 1; c.has(i); i++ {
			bounds[i-1] = max(0, min(c.integer(i), len(units)))
		}
		return c.madeText(fromUnits(units[slices.Min(bounds[:]):slices.Max(bounds[:])]))
	})
	fs.add("truncate(text*, length*, suffix*?)", nullIfAny, func(c call) Value {
		units, suffix := c.units(c.text(0)), c.textOr(2, "...")
		if room := c.integer(1) - len(c.units(suffix)); len(units) > room {
			return c.madeText(fromUnits(units[:max(0, room)]) + suffix)
		}
		return c.args[0]
	})
	fs.add("padleft(text*, length*, padding*?)", nullIfAny, func(c call) Value { return c.madeText(c.padding() + c.text(0)) })
	fs.add("padright(text*, length*, padding*?)", nullIfAny, func(c call) Value { return c.madeText(c.text(0) + c.padding()) })
	fs.addRegexps()
}

// recased follows Unicode's full rules, as JavaScript does: ß becomes SS.
func (c call) recased(caser func(language.Tag, ...cases.Option) cases.Caser) Value {
	c.Spend(2*callSteps + len(c.text(0)))
	return c.madeText(caser(language.Und).String(c.text(0)))
}

func (c call) padding() string {
	missing, unit := c.integer(1)-len(c.units(c.text(0))), c.units(c.textOr(2, " "))
	if missing <= 0 || len(unit) == 0 {
		return ""
	}
	c.Allow(float64(missing))
	c.Spend(missing / 2)
	return fromUnits(slices.Repeat(unit, missing/len(unit)+1)[:missing])
}

func (fs functions) addRegexps() {
	matches := func(c call, anchored bool) Value {
		if c.args[0] == nil || c.args[1] == nil {
			return false
		}
		pattern := c.text(0)
		if anchored && !strings.HasPrefix(pattern, "^") && !strings.HasSuffix(pattern, "$") {
			pattern = "^" + pattern + "$"
		}
		return c.regexp(pattern, false).Find(c.Budget, c.text(1), false) != nil
	}
	fs.add("regextest(pattern*, text*)", takesNull, func(c call) Value { return matches(c, false) })
	fs.add("regexmatch(pattern*, text*)", takesNull, func(c call) Value { return matches(c, true) })
	fs.add("regexreplace(text*, pattern*, new*)", nullIfAny, func(c call) Value {
		return c.madeText(c.regexp(c.text(1), false).Replace(c.Budget, c.text(0), c.text(2), true))
	})
	fs.add("split(text, pattern, limit?)", nullIfAny, func(c call) Value {
		parts := c.regexp(c.text(1), false).Split(c.Budget, c.text(0), true)
		c.Spend(callSteps * len(parts))
		if c.has(2) && c.integer(2) >= 0 {
			parts = parts[:min(c.integer(2), len(parts))]
		}
		return append(c.newList(len(parts)), listOf(parts)...)
	})
}

type regexpKey struct {
	pattern    string
	ignoreCase bool
}

// regexp compiles a pattern once for the run, or again if the run has met many others since.
func (e *evaluator) regexp(pattern string, ignoreCase bool) *query.Regexp {
	const mostKept = 64
	key := regexpKey{pattern, ignoreCase}
	if e.Spend(callSteps); e.regexps[key] == nil {
		e.Spend(1000 + 100*len(pattern))
		compiled, err := query.CompileRegexp(theQuery, pattern, jsregexp.Flags{IgnoreCase: ignoreCase})
		if errors.Is(err, query.ErrTooLarge) {
			query.Abort(err)
		}
		if err != nil {
			e.fail("%v", err)
		}
		if e.Spend(100 * compiled.Size()); len(e.regexps) == mostKept {
			clear(e.regexps)
		}
		e.regexps[key] = compiled
	}
	return e.regexps[key]
}
