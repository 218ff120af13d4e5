package vault

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
)

// keepingLinks runs move, which relocates files, perhaps those of a folder, and then mends the links.
func (d *Draft) keepingLinks(ctx context.Context, files []*File, folder relink.Folder, move func() error) error {
	origins := make([]string, len(files))
	for i, file := range files {
		origins[i] = file.path
	}
	_, err := d.Redirect(ctx, nil, func(r *relink.Move) error {
		r.Folder = folder
		err := move()
		for i, file := range files {
			if file.path != origins[i] {
				r.Moved[origins[i]] = file.path
			}
		}
		return err
	})
	return err
}

// Redirect runs change, which may add, move or trash files and sets where
// references should lead now. It then mends those that could mean a moved file
// or one at paths. The Move that it returns also mends text that changes note.
func (d *Draft) Redirect(ctx context.Context, paths []string, change func(*relink.Move) error) (*relink.Move, error) {
	// Waiting for the index first lets one sweep serve every question below.
	if _, err := d.Gather(ctx, func(*index.View) []string { return nil }); err != nil {
		return nil, err
	}
	r := &relink.Move{Moved: map[string]string{}}
	var err error
	if r.Before, err = d.Resolver(ctx); err != nil {
		return nil, err
	}
	if err := change(r); err != nil {
		return nil, err
	}
	if r.After, err = d.Resolver(ctx); err != nil {
		return nil, err
	}
	return r, d.mendLinks(ctx, r, paths...)
}

// mendLinks rewrites the files whose references the move would break.
func (d *Draft) mendLinks(ctx context.Context, r *relink.Move, paths ...string) error {
	if d.view.guard.Restricted() {
		d.Warn("path rules apply: any hidden files were left alone, and links in them or to them may now be broken")
	}
	if len(r.Moved)+len(paths) == 0 && r.Folder.From == "" {
		return nil
	}
	if err := d.FetchNames(ctx); err != nil {
		return err
	}
	settings, err := d.Links(ctx)
	if err != nil {
		return err
	}
	r.LinkFormat, r.MaxGrowth = settings.NewLinkFormat, d.NoteBytes()
	var names []string
	for _, name := range paths {
		names = append(names, path.Base(name))
	}
	movedFrom := map[string]string{}
	for from, to := range r.Moved {
		names, movedFrom[to] = append(names, path.Base(from), path.Base(to)), from
	}
	slices.Sort(names)
	files, err := d.Gather(ctx, func(indexed *index.View) []string {
		holders := indexed.Mentioning(slices.Compact(slices.Clone(names))...)
		for _, name := range paths { // a link within its own note names no file
			if file, ok := indexed.Resolver().Resolve(name, ""); ok {
				holders = append(holders, file)
			}
		}
		slices.Sort(holders)
		return slices.Compact(holders)
	})
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := r.Rewrite(file.Text(), cmp.Or(movedFrom[file.path], file.path), file.path)
		if unparsed, ok := errors.AsType[format.UnparsedError](err); ok {
			d.Warn("%q is not valid (%v), so any links in it were left as they are", file.path, unparsed)
			continue
		}
		if errors.Is(err, relink.ErrTooLong) {
			return fault.TooLarge.Errorf("this change must update %q, but %w; split it, or raise limits.noteBytes", file.path, err)
		}
		if err != nil && r.Follow != nil {
			return fault.InvalidArgument.Errorf("in %q: %w", file.path, err)
		}
		if err != nil {
			return fault.InvalidArgument.Errorf("the move would break a link in %q: %w; choose a name without # ^ | [ ] or %%%%", file.path, err)
		}
		if err := file.SetText(text); err != nil {
			coded := fault.From(err)
			return coded.Code.Errorf("this change must update a link in %q, but %w", file.path, coded.Cause)
		}
	}
	after, err := d.paths(ctx, 0)
	if err != nil {
		return err
	}
	return d.FollowQueries(ctx, r.Rename(after, paths))
}

// Embed returns an embed of file for the note at from, in the vault's link style.
func (d *Draft) Embed(ctx context.Context, file, from, display string) (string, error) {
	return d.link(ctx, file, from, display, true)
}

// Link is Embed for a plain link.
func (d *Draft) Link(ctx context.Context, file, from string) (string, error) {
	return d.link(ctx, file, from, "", false)
}

func (d *Draft) link(ctx context.Context, file, from, display string, embed bool) (string, error) {
	settings, err := d.Links(ctx)
	if err != nil {
		return "", err
	}
	resolver, err := d.Resolver(ctx)
	if err != nil {
		return "", err
	}
	style := relink.Style{Format: settings.NewLinkFormat, Extension: settings.UseMarkdownLinks}
	target, _ := style.Target(resolver, file, from)
	link := markdown.FormatLink(target, display, embed, settings.UseMarkdownLinks)
	if links := markdown.Scan(link).Links; target == "" || len(links) != 1 || links[0].Target != target {
		return "", fault.InvalidArgument.Errorf("no link can reach %q; give it a name without # ^ | [ ] or %%%%", file)
	}
	return link, nil
}
