package tools

import (
	"cmp"
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
)

const contextChars = 8000

type vaultContextInput struct {
	Query    string `json:"query" doc:"A question, or a query as in vault_search"`
	MaxChars int    `json:"maxChars,omitzero" min:"1" doc:"Size of the whole result; default 8000"`
	Folder   string `json:"folder,omitzero"`
}

type vaultContextResult struct {
	Excerpts []search.Passage `json:"excerpts"`
	Total    int              `json:"total"` // notes that match, quoted or not
	Partial  bool             `json:"partial,omitzero"`
	Warnings []string         `json:"warnings,omitzero"`
}

var vaultContext = Read[vaultContextInput, vaultContextResult]{
	Name: "vault_context",
	Doc:  "Answer a question in one call: the best sections of many notes within a budget, each with its path and lines.",
	Run: func(ctx context.Context, c *Call, in vaultContextInput) (result vaultContextResult, err error) {
		request, notices, err := newSearch(ctx, c, in.Query, false, in.Folder)
		if err != nil {
			return result, err
		}
		maxChars := cmp.Or(in.MaxChars, contextChars)
		// The warnings are needed first, as they spend the budget too.
		skipped, err := c.Query(ctx, func(*index.View) error { return nil })
		if err != nil {
			return result, err
		}
		result = vaultContextResult{Excerpts: []search.Passage{}, Total: 1e6, Partial: true}
		if warnings := leading(append(skipped, notices...), min(maxChars, c.ResultBytes)/4); len(warnings) > 0 {
			result.Warnings = warnings
		}
		frame := sizeOf(result)
		budget := search.Budget{Chars: maxChars - frame, Bytes: c.ResultBytes - frame, Encode: func(p search.Passage) string {
			encoded, _ := encode(p) // an error shows when the result itself is encoded
			return string(encoded) + ","
		}}
		var found search.Passages
		_, err = timedQuery(ctx, c, func(ctx context.Context, v *index.View) (err error) {
			found, err = search.BestPassages(ctx, v, request, budget)
			return err
		})
		result.Excerpts, result.Total, result.Partial = append(result.Excerpts, found.Passages...), found.Notes, found.Partial
		const advice = "no matching line fits; raise maxChars or use vault_search"
		if len(found.Passages) == 0 && found.Notes > 0 && frame+len(`,"warnings":[""]`+advice) <= maxChars {
			result.Warnings = append(result.Warnings, advice)
		}
		return result, err
	},
}
