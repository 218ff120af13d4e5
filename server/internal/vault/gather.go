package vault

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/budget"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// freshness is how old a sweep may be. The lock, or else checkCurrent, keeps
// other writers of ours out, so one sweep serves a whole draft.
func (d *Draft) freshness() time.Duration {
	if d.swept {
		return time.Minute
	}
	d.swept = d.view.vault.catalog.Filled()
	return 0
}

// paths returns the visible files after the draft so far, sorted.
func (d *Draft) paths(ctx context.Context, _ time.Duration) ([]string, error) {
	paths, err := d.view.paths(ctx, d.freshness())
	return d.withChanges(paths, func(*File) bool { return true }), err
}

// AllPaths is View.AllPaths with the draft's changes made.
func (d *Draft) AllPaths(ctx context.Context) ([]string, error) { return d.paths(ctx, 0) }

// withChanges maps the index's paths to the present ones, and adds those tracked files that also fit.
func (d *Draft) withChanges(origins []string, also func(*File) bool) []string {
	paths := make([]string, 0, len(origins))
	for _, origin := range origins {
		paths = append(paths, d.now(origin))
	}
	for _, file := range d.files {
		if !journal.InTrash(file.path) && also(file) {
			paths = append(paths, file.path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// Resolver resolves links among the visible files, as they are after the draft so far.
func (d *Draft) Resolver(ctx context.Context) (*index.Resolver, error) {
	if d.resolver != nil {
		return d.resolver, nil
	}
	paths, err := d.paths(ctx, 0)
	resolver := index.NewResolver(paths)
	if err == nil && d.swept {
		d.resolver = resolver
	}
	return resolver, err
}

// Gather opens the text files that a vault-wide edit must look at: those that
// pick chooses from a fresh index, and any that the draft has touched already.
// SetText refuses those that cannot be written. pick may be asked again later.
func (d *Draft) Gather(ctx context.Context, pick func(*index.View) []string) ([]*File, error) {
	var origins []string
	if err := d.view.refresh(ctx, d.freshness()); err != nil {
		return nil, err
	}
	if err := d.view.vault.catalog.CatchUp(ctx); err != nil {
		return nil, store.Explain(err, "")
	}
	d.swept = true
	skipped, err := d.view.query(ctx, d.freshness(), func(indexed *index.View) error {
		origins = slices.Clone(pick(indexed))
		return nil
	})
	if err != nil {
		return nil, err
	}
	d.gathered = append(d.gathered, gathering{pick, origins})
	for _, warning := range skipped {
		d.Warn("%s; nothing in them was updated", warning)
	}
	if err := d.preload(ctx, origins); err != nil {
		return nil, err
	}
	var files []*File
	for _, now := range d.withChanges(origins, func(file *File) bool { return format.HasText(file.path) }) {
		if file := d.at(now); file != nil && file.loaded {
			files = append(files, file)
		}
	}
	return files, nil
}

// NotesWith returns the notes under folder that, before the draft, gave a property this value.
func (d *Draft) NotesWith(ctx context.Context, folder, property, value string) (notes []string, err error) {
	_, err = d.view.query(ctx, d.freshness(), func(indexed *index.View) error {
		notes = slices.DeleteFunc(slices.Clone(indexed.Paths()), func(path string) bool {
			if !text.InFolder(path, folder) {
				return true
			}
			given, _ := indexed.Properties(path).Get(property)
			return given.Text != value
		})
		return nil
	})
	return notes, err
}

// preload tracks many text files at once, which takes the CLI few calls.
func (d *Draft) preload(ctx context.Context, origins []string) error {
	origins = slices.DeleteFunc(slices.Clone(origins), func(origin string) bool { return d.byOrigin[origin] != nil || !format.HasText(origin) })
	if len(origins) == 0 {
		return nil
	}
	found, errs := make([]store.Found, len(origins)), make([]error, len(origins))
	reading, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var counting sync.Mutex
	err := d.view.vault.routes.Reader.ReadAll(reading, origins, d.view.vault.options.NoteBytes, func(i int, data []byte, err error) {
		found[i] = store.Found{Entry: store.Entry{Path: origins[i], Kind: store.File, Size: int64(len(data))}, Data: data, Hash: store.Hash(data)}
		errs[i] = err
		counting.Lock()
		defer counting.Unlock()
		d.budget.Replace(budget.Cost{}, budget.Cost{Text: found[i].Size})
		if err := d.budget.Check(); err != nil {
			stop(err)
		}
	})
	if err = cmp.Or(context.Cause(reading), err); err != nil {
		return store.Explain(err, "")
	}
	for i, err := range errs {
		d.budget.Replace(budget.Cost{Text: found[i].Size}, budget.Cost{}) // a tracked file counts itself
		switch {
		case err == nil:
			d.track(found[i])
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrTooLarge):
			return store.Explain(err, origins[i])
		}
	}
	return nil
}
