// Package dataview runs the query language of the Dataview plugin, without its JavaScript.
//
// A query is a source of notes, a pipeline of commands, and a head that says what
// to show. The source gives a row for each note, or for each task; each command
// turns rows into rows; and the head's expressions give their cells.
//
// A note is parsed once for each version of it, in two parts: its page (fields and
// times) and, only when asked for, its body (list items, tags and links). All
// callers share these, so a link in them stays as written, and is resolved in the
// caller's view whenever it is compared or shown.
//
// As in the plugin, a row whose expression fails is dropped, and the query fails
// only if every row does. Unlike the plugin, the result warns of the dropped rows.
package dataview

import (
	"context"
	"errors"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const (
	theQuery = "the query"

	maxNodes    = 10_000 // expressions, sources and commands in one query
	maxTables   = 8
	maxNesting  = 1000 // of calls while evaluating, and of a value while it is walked
	maxPageSize = 4 << 20
)

// Settings are those of the plugin's that bear on an answer, under the keys of its data.json.
type Settings struct {
	NullText       string `json:"renderNullAs"`
	DateFormat     string `json:"defaultDateFormat"`
	DateTimeFormat string `json:"defaultDateTimeFormat"`
	FileColumn     string `json:"tableIdColumnName"`
}

// DefaultSettings are the plugin's own.
func DefaultSettings() Settings {
	return Settings{NullText: `\-`, DateFormat: "MMMM dd, yyyy", DateTimeFormat: "h:mm a - MMMM dd, yyyy", FileColumn: "File"}
}

// Query is a compiled query. Its exported fields may be set before it is run.
type Query struct {
	Settings   Settings
	Bookmarked []string         // the paths for which file.starred is true
	Tables     map[string]Table // a file for each of TableNames

	source     string
	shape      query.Shape
	withoutID  bool
	columns    []named
	from       source // nil is every note
	commands   []command
	tableNames []string
	variables  []*variable
	doubts     []string // of what compiles, but is unlikely to be meant
	needsThis  bool
}

// Compile reads the text of a dataview block. A mistake in it is a *query.Error.
func Compile(text string) (*Query, error) { return compile(text, (*parser).query) }

// CompileInline reads an inline query: one expression, after a leading "=" if it has one.
func CompileInline(text string) (*Query, error) { return compile(text, (*parser).inline) }

// IsInline reports whether text is an inline query with its "=".
func IsInline(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "=") }

func compile(text string, read func(*parser)) (_ *Query, err error) {
	if len(text) > query.MaxSourceBytes {
		return nil, query.TooLarge(theQuery, "it is over %d KiB", query.MaxSourceBytes>>10)
	}
	defer query.Recover(&err)
	p := parser{cursor: cursor{text: text}, Query: &Query{Settings: DefaultSettings(), source: text}}
	p.take("\ufeff")
	read(&p)
	return p.Query, nil
}

// TableNames lists the files that the query's csv sources name, as written.
func (q *Query) TableNames() []string { return q.tableNames }

var errNoThis = errors.New("the query speaks of the note that holds it; name that note in the argument this")

// Run answers the query.
func (q *Query) Run(ctx context.Context, request query.Request) (_ *query.Result, err error) {
	if q.needsThis && request.This == "" {
		return nil, errNoThis
	}
	defer query.Recover(&err)
	e := newEvaluator(ctx, q, request)
	rows := e.sourceRows()
	for i, command := range q.commands {
		e.later = q.commands[i+1:]
		rows = command.apply(e, rows)
	}
	result := &query.Result{Shape: q.shape}
	if q.shape == query.TaskList {
		e.showTasks(result, rows)
	} else {
		e.showCells(result, rows)
	}
	if !request.Markdown { // a note's own query may well ask for what no note has yet
		e.warnOfAbsentFields()
	}
	result.Warnings = e.warnings
	return result, nil
}
