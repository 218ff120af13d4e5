package query

import (
	"context"
	"errors"
	"fmt"
)

// ErrTooLarge marks a query that passes one of the limits.
var ErrTooLarge = errors.New("too demanding")

// The limits of every language.
const (
	MaxSourceBytes = 256 << 10
	MaxDepth       = 64 // of expressions, filters and values alike
	MaxColumns     = 256
	MaxSteps       = 100_000_000
	MaxValueBytes  = 4 << 20
	MaxRowBytes    = 64 << 20  // values made for one row
	MaxKeptBytes   = 128 << 20 // what outlives its row: sort keys, cells, groups

	// WordBytes is the least a value weighs, and the bytes of text that one step pays for.
	WordBytes = 16
)

// TooLarge says which limit was passed by subject, such as "the query".
func TooLarge(subject, format string, args ...any) error {
	return fmt.Errorf("%s is %w: %s", subject, ErrTooLarge, fmt.Sprintf(format, args...))
}

// Budget counts the work and memory of one run. Counting steps and not time makes
// a query pass or fail alike on every machine.
//
// A method that finds a limit passed, or the context ended, does not return: it
// unwinds the run to Recover, so that an evaluator needs no check after each step.
type Budget struct {
	ctx                 context.Context
	subject             string
	steps, nextCheck    int
	rowBytes, keptBytes int
}

// NewBudget returns a full budget. subject is as for TooLarge.
func NewBudget(ctx context.Context, subject string) *Budget {
	return &Budget{ctx: ctx, subject: subject}
}

type abort struct{ err error }

// Abort unwinds a run to Recover.
func Abort(err error) { panic(abort{err}) }

// Recover is deferred by a function that spends from a Budget. It sets err if the run was aborted.
func Recover(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.err
	default:
		panic(r)
	}
}

// Exceed aborts the run for passing a limit.
func (b *Budget) Exceed(format string, args ...any) { Abort(TooLarge(b.subject, format, args...)) }

// Spend pays for work, and notices cancellation. A step is about one operation on one small value.
func (b *Budget) Spend(steps int) {
	if b.steps += steps; b.steps >= b.nextCheck {
		b.check()
	}
}

func (b *Budget) check() {
	b.nextCheck = b.steps + 4096
	if err := b.ctx.Err(); err != nil {
		Abort(err)
	}
	if b.steps > MaxSteps {
		b.Exceed("it takes over %d steps; narrow its filters or simplify its formulas", MaxSteps)
	}
}

// StepsLeft is how much more may be spent.
func (b *Budget) StepsLeft() int { return MaxSteps - b.steps }

// Allow refuses a value of this many bytes before it is built.
func (b *Budget) Allow(size float64) {
	if size > MaxValueBytes {
		b.Exceed("a value would pass %d MiB", MaxValueBytes>>20)
	}
}

// StartRow forgets the values made for the last row.
func (b *Budget) StartRow() { b.rowBytes = 0 }

// Made accounts for a value built for the present row.
func (b *Budget) Made(size int) {
	if b.rowBytes += size; b.rowBytes > MaxRowBytes {
		b.Exceed("one row builds over %d MiB of values", MaxRowBytes>>20)
	}
}

// Keep accounts for memory that outlives its row.
func (b *Budget) Keep(size int) {
	if b.keptBytes += size; b.keptBytes > MaxKeptBytes {
		b.Exceed("its cells hold over %d MiB", MaxKeptBytes>>20)
	}
}
