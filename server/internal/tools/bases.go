package tools

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

const baseTimeout = 30 * time.Second

type baseQueryInput struct {
	Path string `json:"path" doc:"A .base file, or its name as in a wikilink"`
	View string `json:"view,omitzero" doc:"A view's name; default the first"`
	This string `json:"this,omitzero" doc:"The note that embeds the base, for filters that use this"`
	Paging
}

type baseResult struct {
	Path      string       `json:"path"`
	View      string       `json:"view"`
	Views     []string     `json:"views,omitempty"`
	Columns   []baseColumn `json:"columns"`
	Rows      []baseRow    `json:"rows"`
	Groups    []baseGroup  `json:"groups,omitempty"`
	Summaries base.Object  `json:"summaries,omitzero"`
	Page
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

var baseQuery = Read[baseQueryInput, baseResult]{
	Name: "base_query",
	Doc:  "Get the rows of a view of a .base file: its filters, formulas, sorting, groups and summaries are evaluated. The result also names the base's other views.",
	Run: func(ctx context.Context, c *Call, in baseQueryInput) (baseResult, error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return baseResult{}, err
		}
		source, err := c.Read(ctx, in.Path, vault.Base)
		if err != nil {
			return baseResult{}, err
		}
		view, err := base.Compile(source.Text, in.View)
		if err != nil {
			return baseResult{}, baseFault(source.Path, err)
		}
		const leastRowBytes = 30
		query := base.Query{
			Base: source.Path, Now: time.Now(), FormatDate: moment.Format,
			Offset: window.offset, Count: min(window.limit, c.ResultBytes/leastRowBytes),
		}
		if in.This != "" {
			if query.This, err = c.Resolve(ctx, in.This, vault.AnyFile); err != nil {
				return baseResult{}, err
			}
		}
		var found *base.Result
		skipped, err := c.Query(ctx, func(files *index.View) (err error) {
			query.Vault = &baseVault{view: files}
			found, err = runBase(ctx, view, query)
			return err
		})
		if err != nil {
			return baseResult{}, err
		}
		result := baseResult{Path: source.Path, View: view.Name, Views: view.Views, Rows: []baseRow{}, Summaries: found.Summaries}
		result.Total = found.Total
		if warnings := slices.Concat(source.Warnings, skipped, found.Warnings); len(warnings) > 0 {
			result.Warnings = leading(warnings, c.ResultBytes/4)
		}
		for _, column := range view.Columns {
			result.Columns = append(result.Columns, baseColumn{column.Name, column.DisplayName})
		}
		err = result.addRows(found, c.ResultBytes)
		if next := window.offset + len(result.Rows); next < found.Total {
			result.NextCursor = writeCursor(next, "")
		}
		return result, err
	},
}

func runBase(ctx context.Context, view *base.View, query base.Query) (*base.Result, error) {
	limited, cancel := context.WithTimeout(ctx, baseTimeout)
	defer cancel()
	found, err := view.Run(limited, query)
	if err == nil || ctx.Err() != nil {
		return found, err
	}
	return nil, baseFault(query.Base, err)
}

func baseFault(path string, err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fault.TooLarge.Errorf("%q took over %v; narrow its filters or simplify its formulas", path, baseTimeout)
	case errors.Is(err, base.ErrTooLarge):
		return fault.TooLarge.Errorf("%q: %w", path, err)
	case errors.Is(err, base.ErrNoView):
		return fault.NotFound.Errorf("%q: %w", path, err)
	}
	return fault.InvalidArgument.Errorf("%q: %w", path, err)
}

// addRows adds as many rows as fit, each with its group.
func (r *baseResult) addRows(found *base.Result, maxBytes int) error {
	const reserved = 200 // for a cursor, the "groups" key and a warning
	room := maxBytes - reserved - sizeOf(r)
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
				room -= sizeOf(baseGroup(group)) + 1
			}
		}
		size := sizeOf(row) + 1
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
		savings[i] = sizeOf(cell.Value) - sizeOf(nil)
	}
	for size > room && slices.Max(savings) > 0 {
		i := slices.Index(savings, slices.Max(savings))
		size, cells[i].Value, savings[i] = size-savings[i], nil, 0
	}
	return size
}
