package dataview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

// compare orders any two values, and never converts. Null is least, and unlike types go by their names.
func (e *evaluator) compare(a, b Value) int {
	e.Spend(3)
	switch left, right := typeOf(a), typeOf(b); {
	case left == right:
	case a == nil:
		return -1
	case b == nil:
		return 1
	default:
		return strings.Compare(left, right)
	}
	switch a := a.(type) {
	case bool:
		return strings.Compare(strconv.FormatBool(a), strconv.FormatBool(b.(bool)))
	case float64:
		return cmp.Compare(a, b.(float64))
	case string:
		return e.compareText(a, b.(string))
	case time.Time:
		return a.Compare(b.(time.Time))
	case luxon.Duration:
		if a == b {
			return 0
		}
		// Of one week and seven days, Dataview takes each for the greater.
		return cmp.Or(cmp.Compare(a.Millis(), b.(luxon.Duration).Millis()), 1)
	case *link:
		return e.compareLinks(a, b.(*link))
	case []Value:
		defer e.descend()()
		return slices.CompareFunc(a, b.([]Value), e.compare)
	case query.Object, record:
		return e.compareObjects(a, b)
	}
	return 0
}

// equal is compare without the order, which for links is the costly part.
func (e *evaluator) equal(a, b Value) bool {
	left, leftIsLink := a.(*link)
	right, rightIsLink := b.(*link)
	if !leftIsLink || !rightIsLink {
		return e.compare(a, b) == 0
	}
	x, _ := e.resolve(left)
	y, _ := e.resolve(right)
	e.Spend(1 + (len(x)+len(left.subpath))/(4*query.WordBytes))
	return x == y && left.subpath == right.subpath
}

// compareText pays most for the start that the two have in common, since a comparison seldom reads much further.
func (e *evaluator) compareText(a, b string) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	e.Spend(shared/2 + min(len(a), len(b))/8)
	return e.collator.Compare(a, b)
}

func (e *evaluator) compareLinks(a, b *link) int {
	left, _ := e.resolve(a)
	right, _ := e.resolve(b)
	if order := cmp.Or(e.compareText(left, right), strings.Compare(a.kind(), b.kind())); order != 0 {
		return order
	}
	return e.compareText(a.subpath, b.subpath)
}

func (e *evaluator) compareObjects(a, b Value) int {
	// "file != this.file" is common, and need not read either note.
	if left, isFile := a.(*file); isFile {
		if right, isFile := b.(*file); isFile {
			return strings.Compare(left.path, right.path)
		}
	}
	defer e.descend()()
	left, right := slices.Sorted(slices.Values(e.names(a))), slices.Sorted(slices.Values(e.names(b)))
	e.Spend(callSteps * (len(left) + len(right)))
	order := slices.CompareFunc(left, right, e.compareText)
	for i := 0; order == 0 && i < len(left); i++ {
		x, _ := e.get(a, left[i])
		y, _ := e.get(b, left[i])
		order = e.compare(x, y)
	}
	return order
}

// keyed is an item and what it is sorted by.
type keyed[T any] struct {
	item  T
	keys  []Value
	place int
}

// byKeys is the order of a stable sort. descending has an entry for each key.
func byKeys[T any](e *evaluator, descending ...bool) func(a, b *keyed[T]) int {
	return func(a, b *keyed[T]) int {
		for i, reversed := range descending {
			switch order := e.compare(a.keys[i], b.keys[i]); {
			case order == 0, equallyLong(a.keys[i], b.keys[i]):
			case reversed:
				return -order
			default:
				return order
			}
		}
		return a.place - b.place
	}
}

// equallyLong makes one week and seven days a tie, without which the pages of a sort would not fit together.
func equallyLong(a, b Value) bool {
	left, isDuration := a.(luxon.Duration)
	right, both := b.(luxon.Duration)
	return isDuration && both && left.Millis() == right.Millis()
}
