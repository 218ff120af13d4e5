package dataview

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

type binary struct {
	operator    string
	left, right expr
	at          int
	quoted      string // of a comparison, the quotedType of an operand
}

// eval works out both sides, even of AND and OR.
func (x *binary) eval(e *evaluator, row Value) Value {
	left, right := e.eval(x.left, row), e.eval(x.right, row)
	e.at = x.at
	if x.quoted != "" && !e.warnedOfQuotes && (typeOf(left) == x.quoted || typeOf(right) == x.quoted) {
		e.warnedOfQuotes = true
		e.warn("%v", query.ErrorAt(e.source, x.at, "a %s is compared with a string, which Dataview never converts; "+
			"write the likes of 7 or date(2027-01-03), without quotes", x.quoted))
	}
	return e.operate(x.operator, left, right)
}

// quotedType gives "number" or "date" for a string literal that spells one, and otherwise "".
func quotedType(x expr) string {
	s, _, _ := stringLiteral(x)
	if _, isDate := parseDate(s, time.UTC); isDate {
		return "date"
	}
	c := cursor{text: s}
	if _, isNumber := c.number(); isNumber && c.done() {
		return "number"
	}
	return ""
}

func (e *evaluator) operate(operator string, a, b Value) Value {
	switch operator {
	case "&":
		return truthy(a) && truthy(b)
	case "|":
		return truthy(a) || truthy(b)
	case "=":
		return e.equal(a, b)
	case "!=":
		return !e.equal(a, b)
	case "<":
		return e.compare(a, b) < 0
	case "<=":
		return e.compare(a, b) <= 0
	case ">":
		return e.compare(a, b) > 0
	case ">=":
		return e.compare(a, b) >= 0
	}
	if x, ok := a.(float64); ok {
		if y, ok := b.(float64); ok {
			e.Spend(evalSteps)
			return calculate(operator, x, y)
		}
	}
	return e.combine(operator, a, b)
}

func calculate(operator string, x, y float64) float64 {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	}
	return math.Mod(x, y)
}

// combine is arithmetic on anything but two numbers.
func (e *evaluator) combine(operator string, a, b Value) Value {
	e.Spend(3 * callSteps)
	left, right := typeOf(a), typeOf(b)
	if operator == "+" && (left == "string" || right == "string") {
		return e.madeText(e.toString(a) + e.toString(b))
	}
	switch left + " " + operator + " " + right {
	case "number * string", "number * duration", "duration + date":
		return e.combine(operator, b, a)
	case "string * number":
		count := max(0, toInteger(b.(float64)))
		e.Allow(float64(len(a.(string))) * float64(count))
		return e.madeText(strings.Repeat(a.(string), count))
	case "date - date":
		return e.madeDuration(luxon.Between(b.(time.Time), a.(time.Time)))
	case "date + duration":
		return e.shifted(a.(time.Time), b.(luxon.Duration))
	case "date - duration":
		return e.shifted(a.(time.Time), b.(luxon.Duration).Negated())
	case "duration + duration":
		return e.madeDuration(a.(luxon.Duration).Plus(b.(luxon.Duration)).Normalized())
	case "duration - duration":
		return e.madeDuration(a.(luxon.Duration).Plus(b.(luxon.Duration).Negated()).Normalized())
	case "duration * number", "duration / number":
		scale := func(amount float64) float64 { return calculate(operator, amount, b.(float64)) }
		return e.madeDuration(a.(luxon.Duration).Map(scale).Normalized())
	case "array + array":
		return append(append(e.newList(len(a.([]Value))+len(b.([]Value))), a.([]Value)...), b.([]Value)...)
	case "object + object":
		merged := query.Object{}
		for _, field := range slices.Concat(e.fields(a), e.fields(b)) {
			merged = e.set(merged, field.Name, field.Value)
		}
		return merged
	case "null " + operator + " null", "date + null", "null + date", "date - null", "null - date":
		return nil
	}
	return e.fail("%s does not work on %s and %s", operator, describe(a), describe(b))
}

func (e *evaluator) madeDuration(d luxon.Duration) Value {
	e.Spend(5 * callSteps)
	if e.made(4 * query.WordBytes); !isFinite(d.Millis()) {
		e.fail("the duration is out of range")
	}
	return d
}

func (e *evaluator) shifted(t time.Time, by luxon.Duration) Value {
	t, ok := luxon.Add(t, by)
	if !ok {
		e.fail("the date is out of range")
	}
	return t
}

func isFinite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }

func toInteger(n float64) int {
	if math.IsNaN(n) {
		return 0
	}
	return int(max(math.MinInt32, min(n, math.MaxInt32)))
}

func (e *evaluator) mustField(owner Value, name string) Value {
	value, ok := e.field(owner, name)
	if !ok {
		e.fail("%s has no field %s", describe(owner), query.Quote(name))
	}
	return value
}

// field reads owner.name, which is null where there is none. Only a string refuses.
func (e *evaluator) field(owner Value, name string) (value Value, ok bool) {
	switch owner := owner.(type) {
	case string:
		return nil, false
	case *link:
		value, _ = e.get(e.pageOf(owner), name)
	case []Value:
		defer e.descend()()
		values := e.newList(len(owner))
		for _, item := range owner {
			if value, ok := e.field(item, name); ok {
				values = append(values, value)
			}
		}
		value = values
	case time.Time:
		if part := dateParts[name]; part != nil {
			value = float64(part(owner))
		}
	case luxon.Duration:
		if unit, isUnit := luxon.UnitNamed(name); isUnit && name != "week" {
			e.Spend(2 * callSteps)
			value = owner.In(unit)
		}
	default:
		value, _ = e.get(owner, name)
	}
	return value, true
}

var dateParts = map[string]func(time.Time) int{
	"year": time.Time.Year, "day": time.Time.Day, "weekday": luxon.Weekday,
	"hour": time.Time.Hour, "minute": time.Time.Minute, "second": time.Time.Second,
	"month":       func(t time.Time) int { return int(t.Month()) },
	"week":        func(t time.Time) int { return t.Day()/7 + 1 },
	"weekyear":    func(t time.Time) int { _, week := t.ISOWeek(); return week },
	"millisecond": func(t time.Time) int { return t.Nanosecond() / 1e6 },
}

// element reads owner[at], which is null out of range.
func (e *evaluator) element(owner Value, at float64) Value {
	within := func(size int) bool { return at >= 0 && at < float64(size) && at == math.Trunc(at) }
	switch owner := owner.(type) {
	case nil, bool, float64:
	case []Value:
		if within(len(owner)) {
			return owner[int(at)]
		}
	case string:
		if units := e.units(owner); within(len(units)) {
			return fromUnits(units[int(at):][:1])
		}
	default:
		e.fail("%s has no numbered items", describe(owner))
	}
	return nil
}
