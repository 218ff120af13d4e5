package base

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

type binary struct {
	operator    string
	left, right expr
}

func (x binary) eval(e *evaluator) Value {
	left := e.eval(x.left)
	switch x.operator {
	case "&&":
		return truthy(left) && truthy(e.eval(x.right))
	case "||":
		return truthy(left) || truthy(e.eval(x.right))
	}
	right := e.eval(x.right)
	switch x.operator {
	case "==":
		return e.equal(left, right)
	case "!=":
		return !e.equal(left, right)
	case "<", "<=", ">", ">=":
		order, comparable := e.compare(left, right)
		if order == 0 {
			return comparable && len(x.operator) == 2
		}
		return (order < 0) == (x.operator[0] == '<')
	}
	return e.made(e.arithmetic(x.operator, left, right))
}

// coerce reads a string as the type of the value that it meets, if it can be read so.
func (e *evaluator) coerce(v, other Value) Value {
	s, ok := v.(string)
	if !ok {
		return v
	}
	e.Spend(len(s) / query.WordBytes)
	switch other.(type) {
	case float64:
		if n, ok := asNumber(s); ok {
			return n
		}
	case date:
		if d, ok := parseDate(s, e.Now.Location()); ok {
			return d
		}
	case duration:
		if d, ok := parseDuration(s); ok {
			return d
		}
	case link, *file:
		if isWikilink(s) {
			return e.newLink(s, e.Base)
		}
	case tag:
		return tag(s)
	}
	return v
}

func (e *evaluator) equal(a, b Value) bool {
	e.Spend(1)
	a, b = e.coerce(a, b), e.coerce(b, a)
	switch a := a.(type) {
	case nil, bool, string, *regex:
		return a == b
	case tag:
		b, ok := b.(tag)
		e.Spend(len(a) / query.WordBytes)
		return ok && strings.EqualFold(strings.TrimPrefix(string(a), "#"), strings.TrimPrefix(string(b), "#"))
	case link, *file:
		e.Spend(len(destination(a)) / query.WordBytes)
		return destination(a) == destination(b)
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, e.equal)
	case Object:
		b, ok := b.(Object)
		return ok && len(a) == len(b) && !slices.ContainsFunc(a, func(field Field) bool {
			value, found := e.lookup(b, field.Name)
			return !found || !e.equal(field.Value, value)
		})
	}
	order, comparable := e.compare(a, b)
	return comparable && order == 0
}

// compare orders two values of one type. Values of different types, and empty ones, are neither
// less nor greater.
func (e *evaluator) compare(a, b Value) (order int, comparable bool) {
	a, b = e.coerce(a, b), e.coerce(b, a)
	switch left, right := kindOf(a), kindOf(b); {
	case isNumeric(left) && isNumeric(right):
		return cmp.Compare(number(a), number(b)), true
	case left != right:
		return 0, false
	case left == kindDate:
		return a.(date).Compare(b.(date).Time), true
	case left == kindString, left == kindBoolean, left == kindLink:
		return strings.Compare(e.text(a), e.text(b)), true
	}
	return 0, false
}

func isNumeric(k kind) bool { return k == kindNumber || k == kindDuration }

func (e *evaluator) arithmetic(operator string, a, b Value) Value {
	if d, ok := a.(date); ok && (operator == "+" || operator == "-") {
		if result, ok := e.dateArithmetic(operator, d, b); ok {
			return result
		}
	}
	if _, ok := a.(duration); ok {
		b = e.coerce(b, a)
	}
	left, right := kindOf(a), kindOf(b)
	switch {
	case operator == "+" && (left == kindString || right == kindString):
		return e.toString(a) + e.toString(b)
	case a == nil || b == nil || a == "" || b == "":
		return nil
	case operator == "+" && left == kindList && right == kindList:
		return slices.Concat(a.([]Value), b.([]Value))
	case operator == "+" && left == kindDuration && right == kindDate:
		return b.(date).add(a.(duration))
	case left == kindDuration && right == kindDuration && (operator == "+" || operator == "-"):
		return a.(duration).plus(b.(duration).times(sign(operator)))
	case left == kindDuration && right == kindNumber && operator == "*":
		return a.(duration).times(b.(float64))
	case left == kindNumber && right == kindDuration && operator == "*":
		return b.(duration).times(a.(float64))
	}
	e.Spend(e.weigh(a, 0)/query.WordBytes + e.weigh(b, 0)/query.WordBytes)
	x, leftOK := asNumber(a)
	y, rightOK := asNumber(b)
	switch {
	case !leftOK || !rightOK:
		panic(mismatchf("%s does not work on %s and %s", operator, describe(a), describe(b)))
	case operator == "*":
		return finite(x * y)
	case operator == "/":
		return finite(x / y)
	case operator == "%":
		return finite(math.Mod(x, y))
	}
	return finite(x + sign(operator)*y)
}

func sign(operator string) float64 {
	if operator == "-" {
		return -1
	}
	return 1
}

func (e *evaluator) dateArithmetic(operator string, d date, other Value) (Value, bool) {
	switch other := e.coerce(e.coerce(other, duration{}), d).(type) {
	case duration:
		return d.add(other.times(sign(operator))), true
	case float64:
		return d.add(duration{millis: other * sign(operator)}), true
	case date:
		return between(other, d), operator == "-"
	case string:
		// "3 fortnights" is a slip, where " (due)" is text to join.
		if trimmed := strings.TrimLeft(other, "+-"); trimmed != "" && isDigit(rune(trimmed[0])) {
			panic(mismatch(notDuration(other).Error()))
		}
	}
	return nil, false
}
