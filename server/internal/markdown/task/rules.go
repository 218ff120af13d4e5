// Package task reads and changes the line of a task as the Tasks plugin does.
//
// A task is a description, then fields such as dates in one of two notations,
// then perhaps a block id. Package markdown finds the line; this package takes
// it apart from the end backwards and changes it by splice, so what was not
// asked for keeps its bytes and its order.
//
// Rules are the plugin's settings. The zero Rules are a vault without it, where
// a change does only what it names, but for the next occurrence of a recurring task.
package task

import (
	"slices"
	"strings"
)

// Rules say what counts as a task, and what follows from changing its status.
type Rules struct {
	// Enabled is set if the plugin is on. Otherwise only Notation counts, for a task's first field.
	Enabled  bool
	Notation Notation
	// GlobalFilter is text that a checkbox must hold to be one of the plugin's tasks.
	GlobalFilter string
	Statuses     []Status // the first of a symbol wins

	SetCreatedDate, SetDoneDate, SetCancelledDate bool
	// NextBelow puts a next occurrence below the completed task.
	NextBelow bool
	// DropScheduled takes the scheduled date from a next occurrence that has another.
	DropScheduled bool
}

// Defaults returns the rules of the plugin as it is installed.
func Defaults() Rules {
	return Rules{Enabled: true, Notation: Emoji, SetDoneDate: true, SetCancelledDate: true, Statuses: []Status{
		{' ', "Todo", 'x', Todo}, {'x', "Done", ' ', Done}, {'/', "In Progress", 'x', InProgress}, {'-', "Cancelled", ' ', Cancelled},
	}}
}

// Status is the meaning of a character in a checkbox.
type Status struct {
	Symbol rune
	Name   string
	Next   rune // what a click makes of it
	Type   Type
}

// Type is what a status means to the plugin.
type Type uint8

// The types, in the order in which they sort.
const (
	InProgress Type = iota
	Todo
	OnHold
	Done
	Cancelled
	NonTask
)

// TypeNames are the plugin's names for the types, in their order.
var TypeNames = []string{"IN_PROGRESS", "TODO", "ON_HOLD", "DONE", "CANCELLED", "NON_TASK"}

// TypeNamed finds a type by its name in any letter case. The plugin takes an unknown one for Todo.
func TypeNamed(name string) (t Type, known bool) {
	for t = InProgress; t <= NonTask; t++ {
		if strings.EqualFold(name, t.String()) {
			return t, true
		}
	}
	return Todo, false
}

func (t Type) String() string { return TypeNames[t] }

// Open reports whether a task of this type is still to be done.
func (t Type) Open() bool { return t < Done }

// withoutPlugin is what the usual symbols mean in a vault that has no rules.
var withoutPlugin = []Status{
	{Symbol: ' ', Type: Todo}, {Symbol: '/', Type: InProgress}, {Symbol: 'x', Type: Done}, {Symbol: 'X', Type: Done},
}

// Status returns the meaning of a symbol. To the plugin an unknown one is still to do.
func (r Rules) Status(symbol rune) Status {
	known, unknown := r.Statuses, Status{symbol, "Unknown", 'x', Todo}
	if !r.Enabled {
		known, unknown.Type = withoutPlugin, NonTask
	}
	if i := slices.IndexFunc(known, func(s Status) bool { return s.Symbol == symbol }); i >= 0 {
		return known[i]
	}
	return unknown
}

// DoneSymbol returns the symbol that completes a task.
func (r Rules) DoneSymbol() rune {
	i := slices.IndexFunc(r.Statuses, func(s Status) bool { return r.Status(s.Symbol).Type == Done })
	if i < 0 || r.Status('x').Type == Done {
		return 'x'
	}
	return r.Statuses[i].Symbol
}

// Governs reports whether the plugin sees a checkbox with this text as a task.
func (r Rules) Governs(text string) bool { return r.Enabled && strings.Contains(text, r.GlobalFilter) }

// reopened returns the status of the occurrence that follows a completed one.
func (r Rules) reopened(done rune) rune {
	for _, wanted := range []Type{Todo, InProgress} {
		status := r.Status(done)
		for range r.Statuses {
			if status = r.Status(status.Next); status.Type == wanted {
				return status.Symbol
			}
		}
	}
	return ' '
}
