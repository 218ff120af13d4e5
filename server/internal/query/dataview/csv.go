package dataview

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// Table is a CSV file, whose first line names its columns.
type Table struct{ Path, Text string }

type tableSource pathSource

func (s tableSource) test(e *evaluator) func(string) bool {
	table, found := e.Tables[s.name]
	if !found {
		query.Abort(query.ErrorAt(e.source, s.start,
			"expected a .csv file in the vault, but there is none at %s", query.Quote(s.name)))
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
	count := func(mark rune) int { return strings.Count(header, string(mark)) }
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int { return count(a) - count(b) })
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
