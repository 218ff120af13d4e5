package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
)

const baseTimeout = 30 * time.Second

// A baseRequest is a call of base_query with its paths resolved and the base's text read.
type baseRequest struct {
	path, text, view, this string
	now                    time.Time
	offset, limit          int
	maxBytes               int // of the result as JSON
}

type baseResult struct {
	Path      string       `json:"path"`
	View      string       `json:"view"`
	Views     []string     `json:"views,omitempty"`
	Columns   []baseColumn `json:"columns"`
	Rows      []baseRow    `json:"rows"`
	Total     int          `json:"total"`
	Groups    []baseGroup  `json:"groups,omitempty"`
	Summaries base.Object  `json:"summaries,omitempty"`
	Warnings  []string     `json:"warnings,omitempty"`
}

type baseColumn struct {
	Name        string `json:"name"`
	DisplayName string `json:"displayName,omitempty"`
}

type baseRow struct {
	Path   string      `json:"path"`
	Values base.Object `json:"values"`
	Group  base.Value  `json:"group,omitempty"`
}

type baseGroup struct {
	Value     base.Value  `json:"value"`
	Count     int         `json:"count"`
	Summaries base.Object `json:"summaries,omitempty"`
}

// queryBase gives as many of the requested rows as fit. The next page starts after the last of them.
func queryBase(ctx context.Context, files *index.View, request baseRequest) (baseResult, error) {
	view, err := base.Compile(request.text, request.view)
	if err != nil {
		return baseResult{}, baseFault(request.path, err)
	}
	ctx, cancel := context.WithTimeout(ctx, baseTimeout)
	defer cancel()
	found, err := view.Run(ctx, base.Query{
		Vault: baseVault{files}, Base: request.path, This: request.this, Now: request.now,
		FormatDate: moment.Format, Offset: request.offset, Count: request.limit,
	})
	if err != nil {
		return baseResult{}, baseFault(request.path, err)
	}
	result := baseResult{
		Path: request.path, View: view.Name, Views: view.Views, Rows: []baseRow{},
		Total: found.Total, Summaries: found.Summaries, Warnings: found.Warnings,
	}
	for _, column := range view.Columns {
		result.Columns = append(result.Columns, baseColumn{column.Name, column.DisplayName})
	}
	if skipped := files.Skipped(); len(skipped) > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%d files could not be read, so their properties, tags and links are missing; first %q", len(skipped), skipped[0].Path))
	}
	return result, result.addRows(found, request.maxBytes)
}

func baseFault(path string, err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return fault.TooLarge.Errorf("%q took over %v; narrow its filters or simplify its formulas", path, baseTimeout)
	case errors.Is(err, base.ErrTooLarge):
		return fault.TooLarge.Errorf("%q: %w", path, err)
	case errors.Is(err, base.ErrNoView):
		return fault.NotFound.Errorf("%q: %w", path, err)
	}
	return fault.InvalidArgument.Errorf("%q: %w", path, err)
}

func (r *baseResult) addRows(found *base.Result, maxBytes int) error {
	const reserved = 400 // for a cursor, the "groups" key and a warning
	room := maxBytes - reserved - baseJSONSize(r)
	tooLarge := fault.TooLarge.Errorf("the columns, groups and summaries of %q do not fit in a result; shorten them or raise limits.resultBytes", r.Path)
	if room < 0 {
		return tooLarge
	}
	for _, source := range found.Rows {
		row, groups := baseRow{Path: source.Path, Values: source.Values}, r.Groups
		if source.Group >= 0 {
			group := found.Groups[source.Group]
			if row.Group = group.Value; source.Group == len(groups) {
				groups = append(groups, baseGroup(group))
				room -= baseJSONSize(baseGroup(group))
			}
		}
		size := baseJSONSize(row)
		if size > room && len(r.Rows) > 0 {
			break
		}
		if size > room {
			// Paging could never get past a row that is too large even alone.
			if size = dropLargestCells(row.Values, size, room); size > room {
				return tooLarge
			}
			r.Warnings = append(r.Warnings, "the first row's largest cells do not fit in a result and are null; read that note instead")
		}
		r.Rows, r.Groups, room = append(r.Rows, row), groups, room-size
	}
	return nil
}

// dropLargestCells empties cells until a row of this size fits, and gives its new size.
func dropLargestCells(cells base.Object, size, room int) int {
	savings := make([]int, len(cells))
	for i, cell := range cells {
		savings[i] = baseJSONSize(cell.Value) - baseJSONSize(nil)
	}
	for size > room && slices.Max(savings) > 0 {
		i := slices.Index(savings, slices.Max(savings))
		size, cells[i].Value, savings[i] = size-savings[i], nil, 0
	}
	return size
}

// baseJSONSize counts a comma too.
func baseJSONSize(v any) int {
	encoded, _ := json.Marshal(v) // the evaluator gives only what JSON can hold
	return len(encoded) + 1
}
