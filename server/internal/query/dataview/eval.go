package dataview

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// What the common operations cost, in steps and in bytes.
const (
	evalSteps    = 3
	callSteps    = 10
	failureSteps = 200
	rowBytes     = 160
)

// An evaluator is the state of one run.
type evaluator struct {
	*query.Budget
	*Query
	query.Request

	collator       query.Collator
	resolved       map[[2]string]string // by target and folder
	linksTo        map[string][]Value
	regexps        map[regexpKey]*query.Regexp
	warnings       []string
	warnedOfQuotes bool
	uses           []use     // one for each of the query's variables
	later          []command // those after the present one
	groups         []string  // the names of the GROUP BY commands in force, innermost first

	scan       scan
	pages      query.Slab[page]
	pageFields query.Slab[query.Field]

	nesting   int
	madeBytes int // by the expression being tried
	at        int // where in the query the present operation is written
}

func newEvaluator(ctx context.Context, q *Query, request query.Request) *evaluator {
	return &evaluator{
		Budget: query.NewBudget(ctx, theQuery), Query: q, Request: request, warnings: slices.Clone(q.doubts),
		uses:     make([]use, len(q.variables)),
		resolved: map[[2]string]string{}, linksTo: map[string][]Value{}, regexps: map[regexpKey]*query.Regexp{},
	}
}

func (e *evaluator) zone() *time.Location { return e.Now.Location() }

// A failure is a value of the wrong type. It unwinds to try, and costs one row.
type failure struct {
	at      int
	message string
}

func (e *evaluator) fail(format string, args ...any) Value {
	panic(&failure{e.at, fmt.Sprintf(format, args...)})
}

// try evaluates an expression for one row.
func (e *evaluator) try(x expr, row Value) (value Value, failed *failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			failed = r
			e.Spend(failureSteps)
		default:
			panic(r)
		}
	}()
	e.StartRow()
	e.nesting, e.madeBytes = 0, 0
	return e.eval(x, row), nil
}

// made accounts for memory that an expression has taken.
func (e *evaluator) made(bytes int) {
	e.madeBytes += bytes
	e.Made(bytes)
	e.Spend(bytes / query.WordBytes)
}

func (e *evaluator) madeText(s string) string {
	e.Allow(float64(len(s)))
	e.made(query.WordBytes + len(s))
	return s
}

// newList returns an empty list with room for size items, each of which may need a box of its own.
func (e *evaluator) newList(size int) []Value {
	e.made(2 * query.WordBytes * (1 + size))
	return make([]Value, 0, size)
}

func (e *evaluator) enter() {
	if e.nesting++; e.nesting > maxNesting {
		e.Exceed("its calls or values are nested more than %d deep", maxNesting)
	}
}

// descend bounds a recursive walk, and returns the function that ends this level.
func (e *evaluator) descend() (leave func()) {
	e.enter()
	e.Spend(callSteps)
	return func() { e.nesting-- }
}

type expr interface {
	eval(e *evaluator, row Value) Value
}

func (e *evaluator) eval(x expr, row Value) Value {
	e.Spend(evalSteps)
	e.enter()
	value := x.eval(e, row)
	e.nesting--
	return value
}

func (e *evaluator) evalAll(xs []expr, row Value) []Value {
	values := make([]Value, len(xs))
	for i, x := range xs {
		values[i] = e.eval(x, row)
	}
	return values
}
