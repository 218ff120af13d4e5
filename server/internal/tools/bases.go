package tools

import (
	"context"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type baseQueryInput struct {
	Path string `json:"path" doc:"A .base file, or its name as in a wikilink"`
	View string `json:"view,omitzero" doc:"A view's name; default the first"`
	This string `json:"this,omitzero" doc:"The note that embeds the base, for filters that use this"`
	Paging
}

type baseResult struct {
	Path  string   `json:"path"`
	View  string   `json:"view"`
	Views []string `json:"views,omitempty"`
	queryRows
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
		q := evaluate.Query{
			Language: evaluate.Base, Source: source.Text, Base: source.Path, View: in.View,
			Offset: window.Offset, Count: window.rowsWanted(c),
		}
		if in.This != "" {
			if q.This, err = c.Resolve(ctx, in.This, vault.AnyFile); err != nil {
				return baseResult{}, err
			}
		}
		found, err := evaluate.New(c.View, time.Now()).Run(ctx, q)
		if err != nil {
			return baseResult{}, err
		}
		result := baseResult{Path: source.Path, View: found.View, Views: found.Views}
		err = result.fill(c, &result, found, window, source.Warnings)
		return result, err
	},
}
