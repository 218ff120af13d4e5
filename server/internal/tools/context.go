package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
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
	Excerpts  []search.Passage `json:"excerpts"`
	Total     int              `json:"total"` // notes that match, quoted or not
	Partial   bool             `json:"partial,omitzero"`
	Corrected string           `json:"corrected,omitzero"`
	Warnings  []string         `json:"warnings,omitzero"`
}

var vaultContext = Read[vaultContextInput, vaultContextResult]{
	Name: "vault_context",
	Doc:  "Answer a question in one call: the best sections of many notes within a budget, each with its path and lines.",
	Run: func(ctx context.Context, c *Call, in vaultContextInput) (result vaultContextResult, err error) {
		var request search.Search
		if request.Query, err = search.ParseQuestion(in.Query); err != nil {
			return result, fault.InvalidArgument.Errorf("%w", err)
		}
		notices, err := placeSearch(ctx, c, &request, in.Folder)
		if err != nil {
			return result, err
		}
		// The warnings are needed first, as they spend the budget too.
		skipped, err := c.Query(ctx, func(*index.View) error { return nil })
		if err != nil {
			return result, err
		}
		maxChars, frame := cmp.Or(in.MaxChars, contextChars), 0
		budget := search.Budget{Chars: maxChars, Bytes: c.ResultBytes, Encode: encodeExcerpt}
		budget.Frame = func(remarks search.Remarks) int {
			result = frameContext(remarks, slices.Concat(skipped, notices, c.Follow(remarks)), min(maxChars, c.ResultBytes)/4)
			frame = sizeOf(result)
			return frame
		}
		var found search.Passages
		_, err = searchQuery(ctx, c, request, func(ctx context.Context, v *index.View) (_ search.Remarks, total int, err error) {
			found, err = search.BestPassages(ctx, v, request, budget)
			return found.Remarks, found.Notes, err
		})
		result.Excerpts, result.Total, result.Partial = append(result.Excerpts, found.Passages...), found.Notes, found.Partial
		const advice = "no matching line fits; raise maxChars or use vault_search"
		if len(found.Passages) == 0 && found.Notes > 0 && frame+len(`,"warnings":[""]`+advice) <= maxChars {
			result.Warnings = append(result.Warnings, advice)
		}
		return result, err
	},
}

// frameContext returns a result with no excerpts, at its largest. Its notices take at most room.
func frameContext(remarks search.Remarks, warnings []string, room int) vaultContextResult {
	result := vaultContextResult{Excerpts: []search.Passage{}, Total: 1e6, Partial: true}
	if size := len(`,"corrected":`) + sizeOf(remarks.Corrected); remarks.Corrected != "" && size <= room {
		result.Corrected, room = remarks.Corrected, room-size
	}
	if warnings = leading(warnings, room); len(warnings) > 0 {
		result.Warnings = warnings
	}
	return result
}

func encodeExcerpt(p search.Passage) string {
	encoded, _ := encode(p) // an error shows when the result itself is encoded
	return string(encoded) + ","
}
