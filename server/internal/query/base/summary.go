package base

import (
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A summary is an expression over the list of one column's values.
type summary struct {
	column Column
	value  expr
}

func (c *compiler) summaries(wanted, defined *yaml.Node) []summary {
	var summaries []summary
	columns := c.mapping(wanted, "summaries to map columns to summary names")
	if len(columns.keys) == 0 {
		return nil
	}
	custom := c.mapping(defined, "summaries to map names to expressions")
	builtIn := builtInSummaries()
	for _, column := range columns.keys {
		node := columns.values[column]
		name := c.text(node, "a summary's name")
		s := summary{column: c.column(node, column)}
		standard, known := builtIn[title(name)]
		switch source := custom.values[name]; {
		case source != nil:
			s.value = c.parse(source, c.text(source, "an expression"), "values")
		case known:
			s.value = standard
		case strings.TrimSpace(name) == "":
			continue
		default:
			c.fail(node, "there is no summary %s; use %s, or define it under summaries", query.Quote(name), sortedNames(builtIn))
		}
		summaries = append(summaries, s)
	}
	return summaries
}

type builtInSummary func(*evaluator, []Value) Value

func (s builtInSummary) eval(e *evaluator) Value { return s(e, e.variables.values.([]Value)) }

func builtInSummaries() map[string]builtInSummary {
	ofNumbers := func(f func([]float64) Value) builtInSummary {
		return func(e *evaluator, values []Value) Value {
			if numbers := e.numbers(values); len(numbers) > 0 {
				return f(numbers)
			}
			return nil
		}
	}
	count := func(test func(Value) bool) builtInSummary {
		return func(_ *evaluator, values []Value) Value { return float64(len(picked(values, test))) }
	}
	ofDates := func(direction int) builtInSummary {
		return func(e *evaluator, values []Value) Value {
			return e.extreme(picked(values, func(v Value) bool { return kindOf(v) == kindDate }), direction)
		}
	}
	filled := func(v Value) bool { return !isEmpty(v) }
	earliest, latest := ofDates(-1), ofDates(1)
	spread := ofNumbers(func(n []float64) Value { return finite(slices.Max(n) - slices.Min(n)) })
	return map[string]builtInSummary{
		"Average": ofNumbers(mean), "Median": ofNumbers(median), "Stddev": ofNumbers(deviation),
		"Min":      ofNumbers(func(n []float64) Value { return slices.Min(n) }),
		"Max":      ofNumbers(func(n []float64) Value { return slices.Max(n) }),
		"Sum":      func(e *evaluator, values []Value) Value { return finite(sum(e.numbers(values))) },
		"Earliest": earliest, "Latest": latest,
		"Range": func(e *evaluator, values []Value) Value {
			if first, ok := earliest(e, values).(date); ok {
				return between(first, latest(e, values).(date))
			}
			return spread(e, values)
		},
		"Checked":   count(func(v Value) bool { return v == true }),
		"Unchecked": count(func(v Value) bool { return v == false }),
		"Empty":     count(isEmpty), "Filled": count(filled),
		"Unique": func(e *evaluator, values []Value) Value { return float64(len(e.unique(picked(values, filled)))) },
	}
}

func picked(values []Value, test func(Value) bool) []Value {
	return slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return !test(v) })
}

func sum(numbers []float64) (total float64) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func mean(numbers []float64) Value { return finite(sum(numbers) / float64(len(numbers))) }

func median(numbers []float64) Value {
	slices.Sort(numbers)
	return mean(numbers[(len(numbers)-1)/2 : len(numbers)/2+1])
}

// deviation is the standard deviation of the whole population.
func deviation(numbers []float64) Value {
	count := float64(len(numbers))
	centre, squares := sum(numbers)/count, 0.0
	for _, n := range numbers {
		squares += (n - centre) * (n - centre)
	}
	return finite(math.Sqrt(squares / count))
}
