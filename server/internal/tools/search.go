package tools

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

const (
	searchLimit = 20
	// searchTime bounds one search, which holds up changes to the index. Filling it does not count.
	searchTime = 10 * time.Second
)

type vaultSearchInput struct {
	Query         string   `json:"query" doc:"Words, a question, or Obsidian search syntax"`
	Folder        string   `json:"folder,omitzero"`
	CaseSensitive bool     `json:"caseSensitive,omitzero"`
	Sort          string   `json:"sort,omitzero" enum:"relevance,modified,path"`
	Properties    []string `json:"properties,omitzero" doc:"Properties to include; * for all"`
	Paging
}

type vaultSearchResult struct {
	Results []searchHit `json:"results"`
	Partial bool        `json:"partial,omitzero"`
	Page
}

type searchHit struct {
	Path       string              `json:"path"`
	Matches    []search.Match      `json:"matches"`
	Properties markdown.Properties `json:"properties,omitzero"`
}

var vaultSearch = Read[vaultSearchInput, vaultSearchResult]{
	Name: "vault_search",
	Doc: `Search notes and canvases, best first, with matching lines. Takes plain questions (partial: true if only some words match) and Obsidian's syntax: ` +
		`"a phrase", OR, -not, /regex/, tag:, path:, file:, line:(), section:(), task-todo:, [property:value].`,
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in vaultSearchInput) (result vaultSearchResult, err error) {
		window, err := in.window(searchLimit)
		if err != nil {
			return result, err
		}
		request, notices, err := newSearch(ctx, c, in.Query, in.CaseSensitive, in.Folder)
		if err != nil {
			return result, err
		}
		request.Order, request.Page = index.Order(in.Sort), window.of(c)
		var (
			found search.Results
			hits  []searchHit
		)
		warnings, err := timedQuery(ctx, c, func(ctx context.Context, v *index.View) (err error) {
			found, err = search.Run(ctx, v, request)
			for _, hit := range found.Hits {
				hits = append(hits, searchHit{hit.Path, hit.Matches, chosenProperties(v, hit.Path, in.Properties)})
			}
			return err
		})
		result.Partial = found.Partial
		result.Results, result.Page = paginateFetched(c, window, hits, found.Total, append(warnings, notices...))
		return result, err
	},
}

func parseQuery(text string, caseSensitive bool) (*search.Query, error) {
	query, err := search.ParseQuery(text, caseSensitive)
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("%w", err)
	}
	return query, nil
}

func newSearch(ctx context.Context, c *Call, query string, caseSensitive bool, folder string) (request search.Search, warnings []string, err error) {
	if request.Query, err = parseQuery(query, caseSensitive); err != nil {
		return request, nil, err
	}
	if request.Folder, err = c.Folder(ctx, folder); err != nil {
		return request, nil, err
	}
	request.Excluded, err = c.ExcludedFiles(ctx)
	if fault.Is(err, fault.Conflict) {
		return request, []string{"excluded files were searched too: " + fault.From(err).Cause.Error()}, nil
	}
	return request, nil, err
}

// timedQuery is Query for work whose cost the caller's query decides.
func timedQuery(ctx context.Context, c *Call, read func(context.Context, *index.View) error) (warnings []string, err error) {
	return c.Query(ctx, func(v *index.View) error {
		limited, cancel := context.WithTimeout(ctx, searchTime)
		defer cancel()
		switch err := read(limited, v); {
		case err == nil || ctx.Err() != nil:
			return err
		case errors.Is(err, context.DeadlineExceeded):
			return fault.TooLarge.Errorf("the search took over %v; add a plain word or a folder to narrow it", searchTime)
		default:
			return fault.InvalidArgument.Errorf("%w", err)
		}
	})
}

// chosenProperties returns those of the named properties that a note has, or nil if none was asked for.
func chosenProperties(v *index.View, path string, names []string) markdown.Properties {
	if len(names) == 0 {
		return nil
	}
	all, chosen := v.Properties(path), markdown.Properties{}
	if slices.Contains(names, "*") {
		return append(chosen, all...)
	}
	for _, name := range names {
		if _, repeated := chosen.Get(name); !repeated {
			if value, ok := all.Get(name); ok {
				chosen = append(chosen, markdown.Property{Name: name, Value: value})
			}
		}
	}
	return chosen
}
