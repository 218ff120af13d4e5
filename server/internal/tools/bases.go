package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

type baseQueryInput struct {
	Path string `json:"path" doc:"A .base file or its name; Books.base#View picks a view"`
	View string `json:"view,omitzero" doc:"A view's name; default the first"`
	This string `json:"this,omitzero" doc:"The note that embeds the base, for filters that use this"`
	Paging
}

// splitView takes the view out of a path written as in an embed.
func (in *baseQueryInput) splitView() error {
	file, view := splitBaseView(in.Path)
	if view != "" && in.View != "" && !strings.EqualFold(view, in.View) {
		return fault.InvalidArgument.Errorf("path names the view %.80q, and view names %.80q; give only one", view, in.View)
	}
	in.Path, in.View = file, cmp.Or(in.View, view)
	return nil
}

// splitBaseView reads "Books.base#View" and "![[Books.base#View]]". A '#' before ".base" is part of the name.
func splitBaseView(name string) (file, view string) {
	if file, view = naming.SplitWikilink(name); view != "" {
		return file, view
	}
	for at := range len(name) {
		if name[at] == '#' && format.Extension(name[:at]) == format.Base {
			return name[:at], strings.TrimSpace(name[at+1:])
		}
	}
	return name, ""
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
		if err := in.splitView(); err != nil {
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
		err = result.fill(c, &result, found, window, append(source.Warnings, c.SettingsWarnings()...))
		return result, err
	},
}
