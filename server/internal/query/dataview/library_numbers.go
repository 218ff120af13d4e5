package dataview

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func (fs functions) addNumbers() {
	fs.add("number(text*)", nullIfFirst, func(c call) Value {
		if n, isNumber := c.args[0].(float64); isNumber {
			return n
		}
		if n, found := firstNumber(c.text(0)); found {
			return n
		}
		return nil
	})
	for name, whole := range map[string]func(float64) float64{"trunc": math.Trunc, "floor": math.Floor, "ceil": math.Ceil} {
		fs.add(name+"(number*)", nullIfFirst, func(c call) Value { return whole(c.number(0)) })
	}
	fs.add("round(number*, digits?)", nullIfFirst, func(c call) Value {
		n := c.number(0)
		if c.arg(1) != nil && c.number(1) > 0 {
			c.Spend(5 * callSteps)
			return toFixed(n, min(c.integer(1), 100))
		}
		if below := math.Floor(n); n-below < 0.5 {
			return below
		}
		return math.Ceil(n)
	})
	fs.add("currencyformat(number*, code?)", nullIfFirst, func(c call) Value {
		c.Spend(30 * callSteps)
		unit, err := currency.ParseISO(c.textOr(1, "USD"))
		if err != nil {
			c.wrong(1, `a currency's code, such as "EUR"`)
		}
		return c.madeText(money(c.number(0), unit))
	})
	fs.add("hash(seed, text, variant?)", takesNull, func(c call) Value {
		if variant, isNumber := c.args[1].(float64); isNumber && !c.has(2) {
			return cyrb53(c.units(c.text(0)), variant)
		}
		if !c.has(2) {
			return cyrb53(c.units(c.text(0)+c.text(1)), 0)
		}
		return cyrb53(c.units(c.text(0)+c.text(1)), c.number(2))
	})
	fs.addAggregates()
}

func firstNumber(s string) (float64, bool) {
	at := strings.IndexFunc(s, isDigit)
	if at < 0 {
		return 0, false
	}
	c := cursor{text: s, at: len(strings.TrimSuffix(s[:at], "-"))}
	return c.number()
}

// toFixed rounds as JavaScript does: by the exact value, and a true half away from zero.
func toFixed(n float64, digits int) float64 {
	scale := math.Pow10(digits)
	if scaled := n * scale; math.FMA(n, scale, -scaled) == 0 && math.Abs(scaled-math.Trunc(scaled)) == 0.5 {
		n = math.Nextafter(n, 2*n)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'f', digits, 64), 64)
	return rounded
}

// money writes an amount in US English.
func money(amount float64, unit currency.Unit) string {
	english := message.NewPrinter(language.AmericanEnglish)
	digits, _ := currency.Standard.Rounding(unit)
	symbol := english.Sprint(currency.Symbol(unit))
	if symbol == unit.String() {
		symbol += "\u00a0"
	}
	if amount < 0 {
		symbol = "-" + symbol
	}
	return symbol + english.Sprintf("%.*f", digits, toFixed(math.Abs(amount), digits))
}

// cyrb53 is the public-domain hash by which queries shuffle their rows.
func cyrb53(units []uint16, variant float64) float64 {
	seed := uint32(int64(math.Mod(variant, 1<<32)))
	low, high := 0xdeadbeef^seed, 0x41c6ce57^seed
	for _, unit := range units {
		low, high = (low^uint32(unit))*2654435761, (high^uint32(unit))*1597334677
	}
	mix := func(a, b uint32) uint32 { return (a^a>>16)*2246822507 ^ (b^b>>13)*3266489909 }
	low = mix(low, high)
	high = mix(high, low)
	return float64(uint64(high&(1<<21-1))<<32 | uint64(low))
}

func (fs functions) addAggregates() {
	for name, greatest := range map[string]bool{"min": false, "max": true} {
		fs.add(name+"(…)", takesNull, func(c call) Value {
			items := c.args
			for len(items) == 1 && typeOf(items[0]) == "array" {
				c.Spend(1)
				items = items[0].([]Value)
			}
			return c.extreme(items, greatest, func(item Value) Value { return item })
		})
		fs.add(name+"by(list, function)", nullIfFirst, func(c call) Value {
			key := c.lambda()
			return c.extreme(c.list(), greatest, func(item Value) Value { return c.apply(key, item) })
		})
	}
	for name, operator := range map[string]string{"sum": "+", "product": "*"} {
		fs.add(name+"(list)", takesNull, func(c call) Value { return c.fold(asList(c.args[0]), operator) })
	}
	fs.add("average(list)", takesNull, func(c call) Value {
		list, isList := c.args[0].([]Value)
		if !isList {
			return c.args[0]
		}
		if sum := c.fold(list, "+"); sum != nil {
			return c.operate("/", sum, float64(len(list)))
		}
		return nil
	})
	fs.add("reduce(list, operation*)", nullIfAny, reduce)
}

// extreme finds the item with the least or the greatest key. Null keys are passed over.
func (e *evaluator) extreme(items []Value, greatest bool, keyOf func(Value) Value) (best Value) {
	var bestKey Value
	for i, item := range items {
		e.Spend(1)
		if key := keyOf(item); i == 0 || key != nil && (bestKey == nil || (e.compare(bestKey, key) <= 0) == greatest) {
			best, bestKey = item, key
		}
	}
	return best
}

func (e *evaluator) fold(items []Value, operator string) (total Value) {
	for i, item := range items {
		if e.Spend(1); i > 0 {
			item = e.operate(operator, total, item)
		}
		total = item
	}
	return total
}

func reduce(c call) (total Value) {
	if operator, isText := c.args[1].(string); isText {
		if len(operator) != 1 || !strings.Contains("+-*/&|", operator) {
			c.wrong(1, `a function, "+", "-", "*", "/", "&" or "|"`)
		}
		return c.fold(c.list(), operator)
	}
	step := c.lambda()
	for i, item := range c.list() {
		if i == 0 {
			total = item
		} else if item != nil {
			total = c.apply(step, total, item)
		}
	}
	return total
}
