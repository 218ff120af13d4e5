package base

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

func globalFunctions() map[string]function {
	// There is nothing to draw on, so what is only for display gives its argument.
	display := function{arity{1, 1}, func(c call) Value { return c.args[0] }}
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")
	return map[string]function{
		"html": display, "image": display, "icon": display,
		"list":       {arity{1, 1}, func(c call) Value { return asList(c.args[0]) }},
		"now":        {arity{}, func(c call) Value { return instant(c.Now) }},
		"today":      {arity{}, func(c call) Value { return midnight(c.Now, c.Now.Location()) }},
		"random":     {arity{}, func(call) Value { return rand.Float64() }},
		"min":        {arity{1, many}, func(c call) Value { return c.extreme(c.spread(), -1) }},
		"max":        {arity{1, many}, func(c call) Value { return c.extreme(c.spread(), 1) }},
		"escapeHTML": {arity{1, 1}, func(c call) Value { return escaper.Replace(c.toString(c.args[0])) }},
		"link":       {arity{1, 2}, unlessEmpty(func(c call) Value { return c.captioned(c.args[0], c.arg(1)) })},
		"file":       {arity{1, 1}, unlessEmpty(func(c call) Value { return c.asFile(c.args[0]) })},
		"date":       {arity{1, 1}, unlessEmpty(toDate)},
		"duration":   {arity{1, 1}, unlessEmpty(toDuration)},
		"number":     {arity{1, 1}, unlessEmpty(toNumber)},
	}
}

func unlessEmpty(convert func(call) Value) func(call) Value {
	return func(c call) Value {
		if isEmpty(c.args[0]) {
			return nil
		}
		return convert(c)
	}
}

func toDate(c call) Value {
	switch v := c.args[0].(type) {
	case date:
		return v
	case float64:
		return instant(time.UnixMilli(0).In(c.Now.Location())).add(duration{millis: v})
	}
	text := c.text(c.args[0])
	d, ok := parseDate(text, c.Now.Location())
	if !ok {
		panic(mismatch(notDate(text).Error()))
	}
	return d
}

func toDuration(c call) Value {
	switch v := c.coerce(c.args[0], duration{}).(type) {
	case duration:
		return v
	case float64:
		return duration{millis: v}
	}
	panic(mismatch(notDuration(c.text(c.args[0])).Error()))
}

func toNumber(c call) Value {
	switch v := c.coerce(c.args[0], 0.0).(type) {
	case date:
		return float64(v.UnixMilli())
	case bool:
		if v {
			return 1.0
		}
		return 0.0
	default:
		return number(v)
	}
}

// extreme gives the least (-1) or greatest (1) of the values that are not empty.
func (e *evaluator) extreme(values []Value, direction int) Value {
	var best Value
	for _, v := range values {
		if isEmpty(v) {
			continue
		}
		order, comparable := e.compare(v, best)
		if best != nil && !comparable {
			panic(mismatchf("%s cannot be compared with %s", describe(v), describe(best)))
		}
		if best == nil || order == direction {
			best = v
		}
	}
	return best
}

func anyMethods() map[string]function {
	return map[string]function{
		"isTruthy": {arity{}, func(c call) Value { return truthy(c.on) }},
		"isEmpty":  {arity{}, func(c call) Value { return isEmpty(c.on) }},
		"toString": {arity{}, func(c call) Value { return c.toString(c.on) }},
		"isType": {arity{1, 1}, func(c call) Value {
			return slices.Contains([]kind{kindAny, kindOf(c.on)}, kind(strings.ToLower(c.text(c.args[0]))))
		}},
	}
}

func numberMethods() map[string]function {
	plain := func(f func(float64) float64) function {
		return function{arity{}, func(c call) Value { return finite(f(number(c.on))) }}
	}
	digits := func(c call) int {
		if c.arg(0) == nil {
			return 0
		}
		return max(-100, min(integer(c.args[0]), 100))
	}
	return map[string]function{
		"abs": plain(math.Abs), "ceil": plain(math.Ceil), "floor": plain(math.Floor),
		// Halves round up in round, and away from zero in toFixed, as in JavaScript.
		"round": {arity{0, 1}, func(c call) Value {
			scale := math.Pow10(digits(c))
			return finite(math.Floor(number(c.on)*scale+0.5) / scale)
		}},
		"toFixed": {arity{0, 1}, func(c call) Value {
			c.Spend(20)
			return new(big.Rat).SetFloat64(number(c.on)).FloatString(max(0, digits(c)))
		}},
	}
}

func dateMethods() map[string]function {
	return map[string]function{
		"date":     {arity{}, func(c call) Value { return midnight(c.on.(date).Time, c.Now.Location()) }},
		"time":     {arity{}, func(c call) Value { return c.on.(date).Format(time.TimeOnly) }},
		"relative": {arity{}, func(c call) Value { return c.on.(date).relative(c.Now) }},
		"format": {arity{1, 1}, func(c call) Value {
			layout := c.text(c.args[0])
			c.Spend(len(layout))
			c.Allow(float64(len(layout)) * query.WordBytes)
			return c.FormatDate(c.on.(date).Time, layout)
		}},
	}
}

func objectMethods() map[string]function {
	each := func(part func(Field) Value) function {
		return function{arity{}, func(c call) Value { return mapped(c.on.(Object), part) }}
	}
	return map[string]function{
		"keys":   each(func(f Field) Value { return f.Name }),
		"values": each(func(f Field) Value { return f.Value }),
	}
}
