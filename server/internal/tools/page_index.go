package tools

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"

// of is the window as the index takes it, cut to the most items that could fit in a result.
func (w window) of(c *Call) index.Page {
	const smallestItem = 24
	return index.Page{Offset: w.offset, Limit: min(w.limit, c.ResultBytes/smallestItem+1)}
}

// paginateFetched is paginate for items that the index has already cut to the window.
func paginateFetched[T any](c *Call, w window, items []T, total int, warnings []string) ([]T, Page) {
	w.limit = len(items)
	return paginate(c, w, total, warnings, func(i int) T { return items[i-w.offset] })
}

// paginateAll is paginate for a whole list.
func paginateAll[T any](c *Call, w window, items []T, warnings []string) ([]T, Page) {
	return paginate(c, w, len(items), warnings, func(i int) T { return items[i] })
}
