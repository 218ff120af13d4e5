package relink

import (
	"fmt"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
)

// Carry is Rewrite for a text that goes from one note to another, its queries included.
func (m *Move) Carry(source, before, after string, queries format.Queries) (string, error) {
	rewritten, err := m.Rewrite(source, before, after)
	if err != nil {
		return "", err
	}
	rename := m.Rename(nil, nil).(*pathRename)
	rename.movedFrom[after] = before
	rewritten, stale := queries.Follow(after, rewritten, rename.In(after))
	if i := slices.IndexFunc(stale, func(place format.Stale) bool { return !place.Unparsed }); i >= 0 {
		return "", fmt.Errorf("the query on line %d names %.80q, which cannot follow; change that first", stale[i].Line, stale[i].Value)
	}
	return rewritten, nil
}
