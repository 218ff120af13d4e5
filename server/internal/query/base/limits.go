package base

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"

// ErrTooLarge marks a base that passes one of the evaluator's limits.
var ErrTooLarge = query.ErrTooLarge

const (
	maxTokens = 10_000 // in one expression
	maxNodes  = 20_000 // YAML nodes read, each use of an alias counted anew
)

const theBase = "the base"

func tooLarge(format string, args ...any) error { return query.TooLarge(theBase, format, args...) }

// weigh measures v as if it shared nothing, which bounds every later walk over it.
func (e *evaluator) weigh(v Value, depth int) int {
	if depth > query.MaxDepth {
		e.Exceed("a value is nested more than %d deep", query.MaxDepth)
	}
	size := query.WordBytes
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
			e.Allow(float64(size))
		}
		return size
	case Object:
		for _, field := range v {
			size += len(field.Name) + e.weigh(field.Value, depth+1)
			e.Allow(float64(size))
		}
		return size
	}
	e.Spend(size / query.WordBytes)
	e.Allow(float64(size))
	return size
}

// made accounts for a value that an expression built.
func (e *evaluator) made(v Value) Value {
	switch v.(type) {
	case nil, bool, float64, *file:
		return v
	}
	e.Made(e.weigh(v, 0))
	return v
}

// keep accounts for a value that outlives its row.
func (e *evaluator) keep(v Value) Value {
	e.Keep(e.weigh(v, 0))
	return v
}
