package render

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// piece is an embed or a query.
type piece struct {
	markdown.Span
	line int
	name string
	show func(context.Context) (string, error)
}

// pieces lists those within a part, in order.
func (r *Renderer) pieces(ctx context.Context, p part) ([]piece, error) {
	var all []piece
	within := func(span markdown.Span) bool { return p.shown.Start <= span.Start && span.End <= p.shown.End }
	// A note may hold a million. One more of a kind than the budget allows is enough to spend it.
	count := map[string]int{}
	add := func(span markdown.Span, line int, name string, show func(context.Context) (string, error)) {
		if count[name]++; count[name] <= maxPieces+1 {
			all = append(all, piece{span, line, name, show})
		}
	}
	for _, link := range p.Links {
		if link.Embed && !link.InProperty && within(link.Span) && !format.Of(link.Target).Attachment {
			add(link.Span, link.Line, "an embed", func(ctx context.Context) (string, error) { return r.embed(ctx, p.note, link) })
		}
	}
	for _, block := range p.code.Blocks {
		if language, known := blockLanguages[block.Language]; known && within(block.Span) {
			add(block.Span, block.Line, "the "+block.Language+" block", func(ctx context.Context) (string, error) {
				return r.block(ctx, language, block.Source, p.path)
			})
		}
	}
	// Any prefix that is likely has one of these, and most notes can do without the settings.
	mayBeQuery := func(span markdown.Snippet) bool { return within(span.Span) && strings.ContainsAny(span.Source, "=:") }
	if slices.ContainsFunc(p.code.Spans, mayBeQuery) {
		prefix, scriptPrefix, err := r.inlinePrefixes(ctx)
		if err != nil {
			return nil, err
		}
		for _, span := range p.code.Spans {
			expression, isQuery := format.InlineQuery(span, prefix)
			_, isScript := format.InlineQuery(span, scriptPrefix)
			if (isQuery || isScript) && within(span.Span) {
				add(span.Span, span.Line, "an inline query", func(ctx context.Context) (string, error) {
					if isScript {
						return "", errScript
					}
					return r.runQuery(ctx, evaluate.Query{Language: evaluate.DataviewInline, Source: expression, This: p.path})
				})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b piece) int { return a.Start - b.Start })
	return all, nil
}

func (r *Renderer) inlinePrefixes(ctx context.Context) (query, script string, err error) {
	if possible, err := r.view.MayBeEnabled(ctx, settings.DataviewID); !possible {
		return "", "", err
	}
	dataview, err := r.view.Dataview(ctx)
	query, _ = r.view.InlineQueryPrefix(ctx) // the settings are fetched by now
	return query, dataview.InlineJsQueryPrefix, err
}

// embed returns what an embed in a note shows.
func (r *Renderer) embed(ctx context.Context, in *note, link markdown.Link) (string, error) {
	path, target, err := r.resolve(ctx, link.Target, in.path)
	switch {
	case err != nil:
		return "", err
	case format.Extension(path) == format.Base:
		return r.embedBase(ctx, path, strings.TrimPrefix(link.Subpath, "#"), in.path)
	case target == nil || target.Kind == markdown.Drawing && link.Subpath == "":
		return "", errAsWritten
	}
	shown, id, found := target.Embedded(link.Subpath)
	switch {
	case !found:
		return "", fmt.Errorf("%q has no %.100q", path, link.Subpath)
	case slices.ContainsFunc(r.open, func(open part) bool { return open.path == path && open.shown == shown }):
		return "", fmt.Errorf("%q is being shown already, so the embeds form a cycle", path+link.Subpath)
	case len(r.open) > maxDepth:
		return "", fmt.Errorf("embeds are nested to the depth limit of %d; read %q by itself", maxDepth, path)
	}
	text, err := r.render(ctx, part{target, shown, id})
	return outdent(text), err
}

// resolve finds the file that a link reaches, and scans it if it is a note. The
// index has the text, so through the CLI a hundred embeds cost no more calls than one.
func (r *Renderer) resolve(ctx context.Context, target, from string) (path string, found *note, err error) {
	ctx, cancel, err := r.limited(ctx)
	if err != nil {
		return "", nil, err
	}
	defer cancel()
	skipped, err := r.view.Query(ctx, func(indexed *index.View) error {
		var exists bool
		if path, exists = indexed.Resolver().Resolve(target, from); target == "" {
			path = from
		} else if !exists {
			return fmt.Errorf("there is no file %.100q", target)
		}
		if r.notes[path] != nil || format.Extension(path) != format.Note {
			return nil
		}
		text := indexed.Text(path)
		if r.scanned+len(text) > maxScanned {
			return fmt.Errorf("with %q the embedded notes would pass %d MiB; read it by itself", path, maxScanned>>20)
		}
		r.notes[path], r.scanned = newNote(path, strings.Clone(text)), r.scanned+len(text)
		return nil
	})
	if found = r.notes[path]; found != nil && found.Text == "" && len(skipped) > 0 {
		r.warn("%s", skipped[0]) // it may be one of them
	}
	return path, found, err
}

func (r *Renderer) embedBase(ctx context.Context, path, view, this string) (string, error) {
	if !r.queries {
		return "", errMayNotList
	}
	source, err := r.view.ReadPath(ctx, path, vault.Base)
	if err != nil {
		return "", err
	}
	return r.runQuery(ctx, evaluate.Query{Language: evaluate.Base, Source: source.Text, Base: path, View: view, This: this})
}

var (
	errScript     = errors.New("it is JavaScript, which is never run")
	errMayNotList = errors.New("queries are run only for a caller that has a tool that lists notes, such as note_list")
)
