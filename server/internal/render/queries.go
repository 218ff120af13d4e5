package render

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// blockLanguage is how a fenced block is run. The zero value is JavaScript, which is not.
type blockLanguage struct {
	language evaluate.Language
	plugin   string // "" if Obsidian has it built in
}

// searchLanguage is Obsidian's own search, which gives matching lines in place of rows.
const searchLanguage evaluate.Language = "search"

// blockLanguages is keyed by the word after the fence.
var blockLanguages = map[string]blockLanguage{
	"base":       {language: evaluate.Base},
	"query":      {language: searchLanguage},
	"dataview":   {evaluate.Dataview, settings.DataviewID},
	"tasks":      {evaluate.Tasks, settings.TasksID},
	"dataviewjs": {},
}

func (r *Renderer) block(ctx context.Context, block blockLanguage, source, this string) (string, error) {
	switch {
	case block.language == "":
		return "", errScript
	case block.language == searchLanguage:
		return r.search(ctx, source)
	case block.plugin != "":
		possible, err := r.view.MayBeEnabled(ctx, block.plugin)
		if err != nil {
			return "", err
		}
		if !possible {
			return "", fmt.Errorf("the plugin %s is not enabled in this vault; vault_query runs a query regardless", block.plugin)
		}
	}
	return r.runQuery(ctx, evaluate.Query{Language: block.language, Source: source, This: this})
}

func (r *Renderer) runQuery(ctx context.Context, q evaluate.Query) (string, error) {
	if !r.queries {
		return "", errMayNotList
	}
	ctx, cancel, err := r.limited(ctx)
	if err != nil {
		return "", err
	}
	defer cancel()
	q.Markdown, q.Count = true, maxRows
	result, err := r.session.Run(ctx, q)
	if err != nil {
		return "", cmp.Or(ctx.Err(), err)
	}
	for _, warning := range result.Warnings {
		r.warn("a query in %q: %s", cmp.Or(q.Base, q.This), warning)
	}
	return writeResult(result) + r.remainder(len(result.Rows), result.Total), nil
}

// remainder says how many rows were left out.
func (r *Renderer) remainder(shown, total int) string {
	if shown >= total {
		return ""
	}
	r.warn("a query has %d results, of which %d are shown; base_query, vault_query and vault_search give them all by cursor", total, shown)
	return fmt.Sprintf("\n\n*%d more results are not shown.*", total-shown)
}

func (r *Renderer) search(ctx context.Context, source string) (string, error) {
	const mostFiles = 100
	if !r.queries {
		return "", errMayNotList
	}
	request := search.Search{Mode: search.Exact, Order: index.ByPath, Page: index.Page{Limit: mostFiles}}
	var err error
	if request.Query, err = search.ParseQuery(strings.TrimSpace(source), false); err != nil {
		return "", err
	}
	ctx, cancel, err := r.limited(ctx)
	if err != nil {
		return "", err
	}
	defer cancel()
	if request.Excluded, err = r.view.ExcludedFiles(ctx); fault.Is(err, fault.Conflict) {
		r.warn("excluded files were searched too: %v", fault.From(err).Cause)
	} else if err != nil {
		return "", err
	}
	var (
		found search.Results
		lines []string
	)
	_, err = r.view.Query(ctx, func(indexed *index.View) (err error) {
		found, err = search.Run(ctx, indexed, request)
		for _, hit := range found.Hits {
			lines = append(lines, "- [["+strings.TrimSuffix(hit.Path, format.Note)+"]]")
			for _, match := range hit.Matches {
				place := fmt.Sprintf("%s:%d", hit.Path, match.Line)
				if match.Page > 0 {
					place = fmt.Sprintf("%s#page=%d", hit.Path, match.Page)
				}
				lines = append(lines, fmt.Sprintf("  - %s (%s)", oneLine(match.Text, " "), place))
			}
		}
		return err
	})
	for _, warning := range r.view.Follow(found.Remarks) {
		r.warn("a query block: %s", warning)
	}
	return cmp.Or(strings.Join(lines, "\n"), noResults) + r.remainder(len(found.Hits), found.Total), cmp.Or(ctx.Err(), err)
}
