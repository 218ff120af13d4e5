package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

const (
	searchLimit = 20
	// searchTime bounds one search. Filling the index does not count.
	searchTime = 10 * time.Second
)

type vaultSearchInput struct {
	Query         string   `json:"query" doc:"Words, a question, or Obsidian search syntax"`
	Mode          string   `json:"mode,omitzero" enum:"auto,best,exact" doc:"best: prose, no syntax, use for questions; exact: every word"`
	Folder        string   `json:"folder,omitzero"`
	CaseSensitive bool     `json:"caseSensitive,omitzero"`
	Sort          string   `json:"sort,omitzero" enum:"relevance,modified,path"`
	Properties    []string `json:"properties,omitzero" doc:"Properties to include; * for all"`
	Paging
}

type vaultSearchResult struct {
	Results   []searchHit `json:"results"`
	Related   []searchHit `json:"related,omitzero"`
	Partial   bool        `json:"partial,omitzero"`
	Corrected string      `json:"corrected,omitzero"`
	Page
}

type searchHit struct {
	Path       string              `json:"path"`
	Matches    []search.Match      `json:"matches"`
	Properties markdown.Properties `json:"properties,omitzero"`
}

var vaultSearch = Read[vaultSearchInput, vaultSearchResult]{
	Name: "vault_search",
	Doc: `Search notes, canvases and PDFs, best first, with matching lines. Takes plain questions (partial: true if only some words match) and Obsidian's syntax: ` +
		`"a phrase", OR, -not, /regex/, tag:, path:, file:, line:(), section:(), task-todo:, [property:value].`,
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in vaultSearchInput) (result vaultSearchResult, err error) {
		window, err := in.window(searchLimit)
		if err != nil {
			return result, err
		}
		request := search.Search{Mode: search.Mode(in.Mode), Order: index.Order(in.Sort), Page: window.of(c)}
		if request.Query, err = in.parse(); err != nil {
			return result, fault.InvalidArgument.Errorf("%w", err)
		}
		notices, err := placeSearch(ctx, c, &request, in.Folder)
		if err != nil {
			return result, err
		}
		if in.CaseSensitive && request.Mode == search.Best {
			notices = append(notices, "mode best ignores caseSensitive; use mode exact")
		}
		var (
			found         search.Results
			hits, related []searchHit
		)
		warnings, err := searchQuery(ctx, c, request, func(ctx context.Context, v *index.View) (_ search.Remarks, total int, err error) {
			found, err = search.Run(ctx, v, request)
			hits, related = in.describe(v, found.Hits), in.describe(v, found.Related)
			return found.Remarks, found.Total, err
		})
		result.Partial, result.Corrected = found.Partial, shortened(found.Corrected, c.ResultBytes/8)
		if related = leading(related, c.ResultBytes/4); len(related) > 0 {
			result.Related = related
		}
		rest := c.less(sizeOf(result.Related) + sizeOf(result.Corrected))
		result.Results, result.Page = paginateFetched(rest, window, hits, found.Total, slices.Concat(warnings, notices, c.Follow(found.Remarks)))
		return result, err
	},
}

func (in vaultSearchInput) parse() (*search.Query, error) {
	if search.Mode(in.Mode) == search.Best {
		return search.ParseProse(in.Query)
	}
	query, err := search.ParseQuery(in.Query, in.CaseSensitive)
	if _, blank := search.ParseProse(in.Query); err != nil && blank == nil {
		err = fmt.Errorf(`%w. For prose, pass mode "best"`, err)
	}
	return query, err
}

func (in vaultSearchInput) describe(v *index.View, hits []search.Hit) (described []searchHit) {
	for _, hit := range hits {
		described = append(described, searchHit{hit.Path, hit.Matches, chosenProperties(v, hit.Path, in.Properties)})
	}
	return described
}

// less returns the call with less room in its result.
func (c *Call) less(bytes int) *Call {
	grant := *c.Grant
	grant.ResultBytes -= bytes
	return &Call{View: c.View, Grant: &grant}
}

// shortened cuts a text to fit in room, and marks the cut.
func shortened(text string, room int) string {
	if Fits(text, room) {
		return text
	}
	return clip(text, room) + "…"
}

func parseQuery(text string, caseSensitive bool) (*search.Query, error) {
	query, err := search.ParseQuery(text, caseSensitive)
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("%w", err)
	}
	return query, nil
}

// placeSearch confines a search to a folder, less the vault's excluded files, and gives it a meaning if it can use one.
func placeSearch(ctx context.Context, c *Call, request *search.Search, folder string) (warnings []string, err error) {
	if request.Folder, err = c.Folder(ctx, folder); err != nil {
		return nil, err
	}
	request.Excluded, err = c.ExcludedFiles(ctx)
	if fault.Is(err, fault.Conflict) {
		warnings = []string{"excluded files were searched too: " + fault.From(err).Cause.Error()}
	} else if err != nil {
		return nil, err
	}
	if request.Query.IsPlain() && (request.Mode == search.Best || request.WantsRelated()) {
		var failure []string
		request.Meaning, failure = c.Meaning(ctx, request.Query.Text())
		warnings = append(warnings, failure...)
	}
	return warnings, nil
}

// searchQuery is timedQuery for a search, which it repeats if more PDFs have since been read.
func searchQuery(ctx context.Context, c *Call, request search.Search, find func(context.Context, *index.View) (search.Remarks, int, error)) ([]string, error) {
	var (
		remarks search.Remarks
		total   int
	)
	read := func(ctx context.Context, v *index.View) (err error) {
		remarks, total, err = find(ctx, v)
		return err
	}
	warnings, err := c.Search(ctx, request.Sieve, timed(ctx, read))
	if err == nil && c.AwaitPDFs(ctx, remarks.PDFGaps, total == 0) {
		return timedQuery(ctx, c, read)
	}
	return warnings, err
}

// timedQuery is Query for work whose cost the caller's query decides.
func timedQuery(ctx context.Context, c *Call, read func(context.Context, *index.View) error) (warnings []string, err error) {
	return c.Query(ctx, timed(ctx, read))
}

func timed(ctx context.Context, read func(context.Context, *index.View) error) func(*index.View) error {
	return func(v *index.View) error {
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
	}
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
