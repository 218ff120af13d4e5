package base

import (
	"errors"
	"fmt"
)

// ErrTooLarge marks a base that passes one of the evaluator's limits.
var ErrTooLarge = errors.New("the base is too demanding")

const (
	maxSourceBytes = 256 << 10
	maxTokens      = 10_000 // in one expression
	maxDepth       = 64     // of expressions, filters, formulas and values alike
	maxNodes       = 20_000 // YAML nodes read, each use of an alias counted anew
	maxColumns     = 256    // columns, sort keys or summaries of a view
	maxSteps       = 100_000_000
	maxValueBytes  = 4 << 20
	maxRowBytes    = 64 << 20  // values made for one row
	maxKeptBytes   = 128 << 20 // sort keys, cells and summed values of one query

	wordBytes = 16 // the least a value weighs, and the bytes of text that one step pays for
)

func tooLarge(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrTooLarge, fmt.Sprintf(format, args...))
}

// abort unwinds a whole query, and is recovered in Run.
type abort struct{ err error }

// spend pays for work, and notices cancellation.
func (e *evaluator) spend(steps int) {
	if e.steps += steps; e.steps < e.nextCheck {
		return
	}
	e.nextCheck = e.steps + 4096
	if err := e.ctx.Err(); err != nil {
		panic(abort{err})
	}
	if e.steps > maxSteps {
		panic(abort{tooLarge("it takes over %d steps; narrow its filters or simplify its formulas", maxSteps)})
	}
}

// allow refuses a value before it is built.
func allow(size float64) {
	if size > maxValueBytes {
		panic(abort{tooLarge("a value would pass %d MiB", maxValueBytes>>20)})
	}
}

// weigh measures v as if it shared nothing, which bounds every later walk over it.
func (e *evaluator) weigh(v Value, depth int) int {
	if depth > maxDepth {
		panic(abort{tooLarge("a value is nested more than %d deep", maxDepth)})
	}
	size := wordBytes
	switch v := v.(type) {
	case string:
		size += len(v)
	case link:
		size += len(v.target) + len(v.subpath) + len(v.display)
	case tag:
		size += len(v)
	case *file:
		size += len(v.path)
	case []Value:
		for _, item := range v {
			size += e.weigh(item, depth+1)
			allow(float64(size))
		}
		return size
	case Object:
		for _, field := range v {
			size += len(field.Name) + e.weigh(field.Value, depth+1)
			allow(float64(size))
		}
		return size
	}
	e.spend(size / wordBytes)
	allow(float64(size))
	return size
}

// made accounts for a value that an expression built.
func (e *evaluator) made(v Value) Value {
	switch v.(type) {
	case nil, bool, float64, *file:
		return v
	}
	if e.rowBytes += e.weigh(v, 0); e.rowBytes > maxRowBytes {
		panic(abort{tooLarge("one row builds over %d MiB of values", maxRowBytes>>20)})
	}
	return v
}

// keep accounts for a value that outlives its row.
func (e *evaluator) keep(v Value) Value {
	if e.keptBytes += e.weigh(v, 0); e.keptBytes > maxKeptBytes {
		panic(abort{tooLarge("its cells hold over %d MiB", maxKeptBytes>>20)})
	}
	return v
}
