package dataview

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A source is what follows FROM.
type source interface {
	// test returns the function that says whether a note or a table belongs to the source.
	test(e *evaluator) func(path string) bool
}

func (e *evaluator) warn(format string, args ...any) {
	const most = 10
	if warning := fmt.Sprintf(format, args...); len(e.warnings) < most && !slices.Contains(e.warnings, warning) {
		e.warnings = append(e.warnings, warning)
	}
}

// sourceRows gives a row for each note of the source, or each task, in order of path.
func (e *evaluator) sourceRows() (rows []row) {
	if e.shape == query.Inline {
		return []row{{path: e.This}}
	}
	belongs := isNote
	if e.from != nil {
		belongs = e.from.test(e)
	}
	for _, path := range e.Vault.Paths() {
		if e.Spend(1); !isNote(path) || !belongs(path) {
			continue
		}
		p := e.page(path)
		if e.shape != query.TaskList {
			rows = append(rows, row{path: path, data: p})
			continue
		}
		for _, task := range e.body(p).tasks {
			e.Spend(evalSteps)
			rows = append(rows, row{path: path, data: &taskRow{task, p}})
		}
	}
	read := map[string]bool{}
	for _, name := range e.tableNames {
		if table := e.Tables[name]; !read[table.Path] && belongs(table.Path) && e.shape != query.TaskList {
			rows, read[table.Path] = append(rows, e.tableRows(table)...), true
		}
	}
	return rows
}

type joinedSource struct {
	both        bool
	left, right source
}

func (s joinedSource) test(e *evaluator) func(string) bool {
	left, right := s.left.test(e), s.right.test(e)
	return func(path string) bool {
		if e.Spend(evalSteps); s.both {
			return left(path) && right(path)
		}
		return left(path) || right(path)
	}
}

type negatedSource struct{ source }

func (s negatedSource) test(e *evaluator) func(string) bool {
	belongs := s.source.test(e)
	return func(path string) bool { return isNote(path) && !belongs(path) }
}

// A pathSource is a folder, or else one note.
type pathSource struct {
	name string
	span
}

func (s pathSource) test(e *evaluator) func(string) bool {
	paths := e.Vault.Paths()
	first, _ := slices.BinarySearch(paths, s.name+"/")
	if s.name == "" || s.name == "/" {
		return isNote
	}
	if first < len(paths) && text.InFolder(paths[first], s.name) {
		return func(path string) bool { return isNote(path) && text.InFolder(path, s.name) }
	}
	for _, note := range [...]string{s.name, s.name + ".md"} {
		if _, found := slices.BinarySearch(paths, note); found {
			return func(path string) bool { return isNote(path) && path == note }
		}
	}
	e.warn("the source %s holds no notes; it is a path from the vault's root, in exact case, with no / at either end", query.Quote(s.name))
	return func(string) bool { return false }
}

type tagSource struct {
	name string // with its '#'
	span
}

func (s tagSource) test(e *evaluator) func(string) bool {
	wanted := text.Fold(s.name[1:])
	return func(path string) bool {
		if !isNote(path) {
			return false
		}
		tags := e.page(path).tagKeys
		e.Spend(len(tags))
		return slices.ContainsFunc(tags, func(tag string) bool { return tag == wanted || text.InFolder(tag, wanted) })
	}
}

// A linkSource is the notes that link to a target, or those that it links to.
type linkSource struct {
	target   string
	outgoing bool
	span
}

func (s linkSource) test(e *evaluator) func(string) bool {
	var members []string
	switch destination, found := e.resolve(&link{target: s.target}); {
	case !found && s.outgoing:
		e.warn("there is no note %s, so it has no outgoing links", query.Quote(s.target))
	case !found:
		return func(path string) bool { return isNote(path) && e.linksToMissing(e.page(path), s.target) }
	case s.outgoing:
		for _, l := range e.Vault.File(destination).Links {
			if reached, found := e.resolve(&link{target: l.Target, from: destination}); found {
				members = append(members, reached)
			}
		}
	default:
		members = e.Vault.Backlinks(destination)
	}
	e.Spend(callSteps * len(members))
	e.Keep(query.WordBytes * len(members))
	members = slices.Sorted(slices.Values(members))
	return func(path string) bool {
		e.Spend(callSteps)
		_, found := slices.BinarySearch(members, path)
		return found && isNote(path)
	}
}

func (e *evaluator) linksToMissing(p *page, target string) bool {
	if e.Spend(len(p.linkTargets)); !slices.Contains(p.linkTargets, target) {
		return false
	}
	_, found := e.resolve(&link{target: target, from: p.path})
	return !found
}

// Table is a CSV file, whose first line names its columns.
type Table struct{ Path, Text string }

type tableSource pathSource

func (s tableSource) test(e *evaluator) func(string) bool {
	table, found := e.Tables[s.name]
	if !found {
		query.Abort(query.ErrorAt(e.source, s.start, "expected a .csv file in the vault, but there is none at %s", query.Quote(s.name)))
	}
	return func(path string) bool { return path == table.Path }
}

func (e *evaluator) tableRows(table Table) (rows []row) {
	e.Spend(len(table.Text))
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(table.Text, "\ufeff")))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = separatorOf(table.Text), '#', -1, true
	values := valueReader{table.Path, e.zone()}
	names, err := reader.Read()
	for err == nil {
		var cells []string
		if cells, err = reader.Read(); err != nil {
			break
		}
		var fields query.Object
		for i, cell := range cells[:min(len(cells), len(names))] {
			e.Spend(5*callSteps + len(names[i]))
			e.Keep(rowBytes + len(cell) + len(names[i]))
			fields = append(fields, query.Field{Name: names[i], Value: values.cell(cell)})
		}
		rows = append(rows, row{path: table.Path, data: merged(fields, true)})
	}
	if !errors.Is(err, io.EOF) {
		query.Abort(fmt.Errorf("%s cannot be read as CSV: %w", query.Quote(table.Path), err))
	}
	return rows
}

// separatorOf picks the mark that the first line has most of. Spreadsheets in much of Europe save semicolons.
func separatorOf(table string) rune {
	header, _, _ := strings.Cut(table, "\n")
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
}

func (r valueReader) cell(written string) Value {
	c := cursor{text: strings.TrimSpace(written)}
	if n, ok := c.number(); ok && c.done() {
		return n
	}
	switch written {
	case "":
		return nil
	case "true", "TRUE", "false", "FALSE":
		return strings.EqualFold(written, "true")
	}
	return r.property(written)
}
