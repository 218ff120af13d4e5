package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// linksAndMentions pages a file's backlinks and its unlinked mentions side by
// side: each page has the same stretch of both lists.
func linksAndMentions(ctx context.Context, c *Call, path string, w window) (result backlinksResult, err error) {
	var (
		links, mentions []index.Backlink
		totalLinks      int
	)
	warnings, err := timedQuery(ctx, c, func(ctx context.Context, v *index.View) (err error) {
		links, totalLinks = v.BacklinkPage(path, w.of(c))
		mentions, result.TotalMentions, err = mentionsOf(ctx, v, path, w.of(c))
		return err
	})
	rows := make([][]index.Backlink, max(len(links), len(mentions)))
	for _, list := range [][]index.Backlink{links, mentions} {
		for i, item := range list {
			rows[i] = append(rows[i], item)
		}
	}
	rows, result.Page = paginateFetched(c, w, rows, max(totalLinks, result.TotalMentions), warnings)
	result.Backlinks = append([]index.Backlink{}, links[:min(len(links), len(rows))]...)
	result.Mentions = append([]index.Backlink{}, mentions[:min(len(mentions), len(rows))]...)
	result.Total = totalLinks
	return result, err
}

// mentionsOf gives a page of the lines of other notes that name a file or one of its aliases without linking.
func mentionsOf(ctx context.Context, v *index.View, path string, page index.Page) (mentions []index.Backlink, total int, err error) {
	target, known := v.Lookup(path)
	if !known {
		return nil, 0, nil
	}
	names := append([]string{target.Title()}, target.Aliases()...)
	candidates, err := search.Holding(ctx, v, names)
	for _, candidate := range candidates {
		note, _ := v.Lookup(candidate)
		if ctx.Err() != nil || note.Path() == path || format.Extension(note.Path()) != format.Note {
			continue
		}
		text, line, counted := note.PeekText(), 1, 0
		for _, at := range markdown.Mentions(text, names) {
			if page.Holds(total) {
				line, counted = line+strings.Count(text[counted:at], "\n"), at
				mentions = append(mentions, index.Backlink{Path: note.Path(), Line: line, Text: index.Excerpt(text, at)})
			}
			total++
		}
	}
	return mentions, total, cmp.Or(err, ctx.Err())
}
