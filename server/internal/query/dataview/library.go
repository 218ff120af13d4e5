package dataview

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
)

// A function is declared by its signature, such as "replace(text*, old*, new*)".
// A parameter with ? is optional, and … stands for any more. Given a list for a
// parameter with *, the function runs for each element and returns a list.
type function struct {
	name, signature string
	least, most     int
	mapped          []int // the parameters with *
	nulls           nullRule
	run             func(call) Value
}

// A nullRule says when a function gives null without running.
type nullRule int

const (
	takesNull nullRule = iota
	nullIfFirst
	nullIfAny
)

type functions map[string]*function

var (
	builtIn      functions
	buildLibrary sync.Once
)

// library is built on first use, since its functions lead back to it.
func library() functions {
	buildLibrary.Do(func() {
		builtIn = functions{}
		builtIn.addValues()
		builtIn.addNumbers()
		builtIn.addDates()
		builtIn.addLists()
		builtIn.addSearches()
		builtIn.addStrings()
	})
	return builtIn
}

func functionNames() string { return strings.Join(slices.Sorted(maps.Keys(library())), ", ") }

func (fs functions) add(signature string, nulls nullRule, run func(call) Value) {
	name, parameters, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	f := &function{name: name, signature: strings.ReplaceAll(signature, "*", ""), nulls: nulls, run: run}
	for i, parameter := range strings.Split(parameters, ", ") {
		if f.most++; parameter == "…" {
			f.most = math.MaxInt
		} else if !strings.Contains(parameter, "?") {
			f.least++
		}
		if strings.Contains(parameter, "*") {
			f.mapped = append(f.mapped, i)
		}
	}
	fs[name] = f
}

type functionCall struct {
	*function
	args []expr
	at   int
}

func (x *functionCall) eval(e *evaluator, row Value) Value {
	args := e.evalAll(x.args, row)
	e.at = x.at
	return call{e, x.function, args}.result()
}

// A call is a function and its arguments. Reading one as the wrong type fails the row.
type call struct {
	*evaluator
	function *function
	args     []Value
}

func (c call) result() Value {
	c.Spend(callSteps + len(c.args))
	shortest := math.MaxInt
	for _, i := range c.function.mapped {
		if list, isList := c.arg(i).([]Value); isList {
			shortest = min(shortest, len(list))
		}
	}
	switch nulls := c.function.nulls; {
	case shortest < math.MaxInt:
		return c.forEach(shortest)
	case nulls == nullIfFirst && c.args[0] == nil, nulls == nullIfAny && slices.ContainsFunc(c.args, isNull):
		return nil
	}
	return c.function.run(c)
}

func isNull(v Value) bool { return v == nil }

// forEach pairs up the first count elements of the lists that stand for mapped parameters.
func (c call) forEach(count int) Value {
	defer c.descend()()
	results := c.newList(count)
	for at := range count {
		one := call{c.evaluator, c.function, slices.Clone(c.args)}
		for _, i := range c.function.mapped {
			if list, isList := c.arg(i).([]Value); isList {
				one.args[i] = list[at]
			}
		}
		results = append(results, one.result())
	}
	return results
}

func (c call) has(i int) bool { return i < len(c.args) }

// arg is null for an argument that was left out.
func (c call) arg(i int) Value {
	if c.has(i) {
		return c.args[i]
	}
	return nil
}

func (c call) wrong(i int, want string) Value {
	return c.fail("expected %s as argument %d of %s, but found %s", want, i+1, c.function.signature, describe(c.arg(i)))
}

func argAs[T any](c call, i int, want string) T {
	value, ok := c.arg(i).(T)
	if !ok {
		c.wrong(i, want)
	}
	return value
}

func (c call) number(i int) float64 { return argAs[float64](c, i, "a number") }
func (c call) integer(i int) int    { return toInteger(c.number(i)) }
func (c call) date(i int) time.Time { return argAs[time.Time](c, i, "a date") }
func (c call) link(i int) *link     { return argAs[*link](c, i, "a link") }

// lambda is the second argument, which is where every function takes one.
func (c call) lambda() *lambda { return argAs[*lambda](c, 1, "a function such as (x) => x") }

// list is the first argument. Like text, it pays for one pass over it.
func (c call) list() []Value {
	list := argAs[[]Value](c, 0, "a list")
	c.Spend(len(list))
	return list
}

func (c call) text(i int) string {
	s := argAs[string](c, i, "a string")
	c.Spend(len(s) / 4)
	return s
}

func (c call) textOr(i int, usual string) string {
	if c.arg(i) == nil {
		return usual
	}
	return c.text(i)
}
