package tools

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// queryRows is the answer of every query language.
type queryRows struct {
	Columns   []query.Column `json:"columns"`
	Rows      []queryRow     `json:"rows"`
	Groups    []queryGroup   `json:"groups,omitempty"`
	Summaries query.Object   `json:"summaries,omitzero"`
	Page
}

type queryRow struct {
	Path   string       `json:"path,omitempty"`
	Line   int          `json:"line,omitempty"`
	Status string       `json:"status,omitempty"`
	Text   string       `json:"text,omitempty"`
	Values query.Object `json:"values,omitempty"`
	Group  query.Value  `json:"group,omitempty"`
}

type queryGroup struct {
	Value     query.Value  `json:"value"`
	Count     int          `json:"count"`
	Summaries query.Object `json:"summaries,omitempty"`
}

// rowsWanted is how many rows to work out: no more than could fit in a result.
func (w window) rowsWanted(c *Call) int {
	const leastRowBytes = 12
	return min(w.Limit, c.ResultBytes/leastRowBytes)
}

// fill takes as many rows as fit, each with its group. whole is the result that r is part of.
func (r *queryRows) fill(c *Call, whole any, found *query.Result, w window, warnings []string) error {
	r.Columns, r.Rows = append([]query.Column{}, found.Columns...), []queryRow{}
	r.Summaries, r.Total = found.Summaries, found.Total
	if warnings = slices.Concat(warnings, found.Warnings); len(warnings) > 0 {
		r.Warnings = leading(warnings, c.ResultBytes/4)
	}
	const reserved = 200 // for a cursor, the "groups" key and a warning
	if !r.addRows(found.Rows, c.ResultBytes-reserved-sizeOf(whole)) {
		return fault.TooLarge.Errorf("the columns, groups and summaries do not fit in a result; " +
			"shorten them or raise limits.resultBytes")
	}
	if next := w.Offset + len(r.Rows); next < found.Total {
		r.NextCursor = writeCursor(next, "")
	}
	return nil
}

func (r *queryRows) addRows(rows []query.Row, room int) (ok bool) {
	if room < 0 {
		return false
	}
	var lastGroup *query.Group
	for _, source := range rows {
		row := queryRow{Path: source.Path, Line: source.Line, Status: source.Status, Text: source.Text, Values: source.Values}
		groups := r.Groups
		if group := source.Group; group != nil {
			// A row that is itself a group has no count, and needs no second entry.
			if row.Group = group.Value; group != lastGroup && group.Count > 0 {
				groups = append(groups, queryGroup(*group))
				room -= sizeOf(queryGroup(*group)) + 1
			}
			lastGroup = group
		}
		size := sizeOf(row) + 1
		if size > room && len(r.Rows) > 0 {
			break
		}
		if size > room {
			// Paging could never get past a row that is too large even alone.
			if size = row.shrink(size, room); size > room {
				return false
			}
			r.Warnings = append(r.Warnings,
				"the first row's largest cells do not fit in a result and are null; read that note instead")
		}
		r.Rows, r.Groups, room = append(r.Rows, row), groups, room-size
	}
	return true
}

// shrink empties the largest cells, or cuts a task's text, until a row of this size fits. It gives the new size.
func (row *queryRow) shrink(size, room int) int {
	if row.Text != "" {
		row.Text = clip(row.Text, sizeOf(row.Text)-(size-room)-len(`"…"`)) + "…"
		return sizeOf(row) + 1
	}
	savings := make([]int, len(row.Values))
	for i, cell := range row.Values {
		savings[i] = sizeOf(cell.Value) - sizeOf(nil)
	}
	for size > room && len(savings) > 0 && slices.Max(savings) > 0 {
		i := slices.Index(savings, slices.Max(savings))
		size, row.Values[i].Value, savings[i] = size-savings[i], nil, 0
	}
	return size
}
