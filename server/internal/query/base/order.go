package base

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A rank is a value prepared for sorting. Unlike the < operator, it orders any two values.
type rank struct {
	class  int
	number float64
	text   string
	items  []rank
}

const (
	classBoolean = iota
	classNumber
	classDate
	classText
	classEmpty
)

func (e *evaluator) rank(v Value) rank {
	e.Spend(1)
	if isEmpty(v) {
		return rank{class: classEmpty}
	}
	switch v := v.(type) {
	case bool:
		return rank{class: classBoolean, text: e.toString(v)}
	case float64, duration:
		return rank{class: classNumber, number: number(v)}
	case date:
		return rank{class: classDate, number: float64(v.UnixMilli())}
	case link:
		return e.rank(cmp.Or(v.display, v.target+v.subpath))
	case *file:
		return e.rank(v.name())
	case []Value:
		// A list sorts with its first item, since a property is often a list in only some notes.
		first := e.rank(v[0])
		for _, item := range v[1:] {
			first.items = append(first.items, e.rank(item))
		}
		return first
	}
	text := e.toString(v)
	// Numbers written as text, which toFixed gives, must not sort 0.5 before 0.25.
	if n, ok := asNumber(text); ok {
		return rank{class: classNumber, number: n}
	}
	return rank{class: classText, text: strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))}
}

func (e *evaluator) compareRanks(a, b rank) int {
	e.Spend(1 + min(len(a.text), len(b.text))/query.WordBytes)
	if order := cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.number, b.number), compareNatural(a.text, b.text)); order != 0 {
		return order
	}
	return slices.CompareFunc(a.items, b.items, e.compareRanks)
}

// compareDirected keeps empty values last in both directions.
func (e *evaluator) compareDirected(a, b rank, descending bool) int {
	if descending && a.class != classEmpty && b.class != classEmpty {
		a, b = b, a
	}
	return e.compareRanks(a, b)
}

// compareNatural puts "note 2" before "note 10".
func compareNatural(a, b string) int {
	for a != "" && b != "" {
		order := cmp.Compare(a[0], b[0])
		if isDigit(rune(a[0])) && isDigit(rune(b[0])) {
			order, a, b = query.CompareDigits(a, b)
		} else {
			a, b = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func (e *evaluator) sorted(items []Value) []Value {
	type ranked struct {
		rank
		value Value
	}
	all := make([]ranked, len(items))
	for i, item := range items {
		all[i] = ranked{e.rank(item), item}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return e.compareRanks(a.rank, b.rank) })
	return mapped(all, func(r ranked) Value { return r.value })
}
