// Package query holds what the query languages share. Each language is a
// package beneath it: base, dataview and tasks.
//
// A language compiles its text to a Program, and reports a mistake there as an
// Error with a line and a column. A Program reads notes only through Vault, which
// is one caller's view, so no language can show what policy hides. It pays for
// its work from a Budget, and answers with a Result whose rows hold plain Values.
//
// The languages disagree on what is equal, what is true and how long a month is,
// because their plugins do. Those rules stay with each language. Only the steps
// that they agree on are here: calendar arithmetic and the order of text.
package query

import (
	"context"
	"time"
)

// Program is a compiled query. It may be run many times, and at once.
type Program interface {
	// Run fails if ctx ends, with ErrTooLarge if it passes its Budget, and
	// otherwise for a fault in the query.
	Run(ctx context.Context, request Request) (*Result, error)
}

// Request says where and when a query runs, and which of its rows are wanted.
type Request struct {
	Vault Notes
	This  string    // the path of the note that holds the query, or ""
	Now   time.Time // its zone is that of dates without one
	// Offset and Count pick the rows to return.
	Offset, Count int
	// Markdown asks for each cell and group as a string: the Markdown that a reader would see.
	Markdown bool
}

// Shape is how a result is shown.
type Shape int

// The shapes. An Inline result is one row with one value.
const (
	Table Shape = iota
	List
	TaskList
	Calendar
	Inline
)

// Result is a page of a query's rows. Total and Summaries cover all its rows.
type Result struct {
	Shape Shape
	// LabelColumn heads the rows' labels. It is "" if the rows have none.
	LabelColumn string
	Columns     []Column
	Total       int
	Rows        []Row
	Summaries   Object
	Warnings    []string
	// View is the name of the base's view that was run, and Views are the names of all.
	View  string
	Views []string
}

// Column is a column under the name that keys its cells.
type Column struct {
	Name        string `json:"name"`
	DisplayName string `json:"displayName,omitempty"`
}

// Row is a file, a task, or a group that stands for its members.
type Row struct {
	Path   string
	Values Object // keyed by column
	Group  *Group // nil unless the query groups; the rows of one group are adjacent and share it

	// Label is Markdown that stands before the cells, such as a link to the note.
	// It is set only for Request.Markdown.
	Label string

	// The rest are for tasks.
	Line   int    // from 1
	Status string // the character in the checkbox; "" for a plain list item among Children
	Text   string
	// Children are the items shown under a task. They are set only for Request.Markdown.
	Children []Row
}

// Group is the rows that share a value.
type Group struct {
	Value     Value // for several levels of grouping a []Value, outermost first
	Count     int   // of its rows; 0 if one row stands for the whole group
	Summaries Object
}
