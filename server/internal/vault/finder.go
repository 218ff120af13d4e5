package vault

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// finder turns what a caller typed into an existing file, of a View or a Draft.
type finder struct {
	guard  *policy.Guard
	lookup func(context.Context, string, store.Want) (store.Found, error)
	paths  func(context.Context, time.Duration) ([]string, error)
}

// byPath takes name as a path, with or without its extension.
func (f finder) byPath(ctx context.Context, name, extension string, want store.Want) (store.Found, error) {
	cleaned, err := Clean(name)
	if err != nil {
		return store.Found{}, err
	}
	found, err := f.direct(ctx, cleaned, extension, want)
	if err != nil || found.Kind == store.File {
		return found, err
	}
	target, _ := SplitWikilink(cleaned)
	return store.Found{}, f.missing(ctx, target, extension, found)
}

// byName also takes name as a wikilink from the vault's root.
func (f finder) byName(ctx context.Context, name, extension string, want store.Want) (store.Found, error) {
	target, _ := SplitWikilink(name)
	cleaned, err := Clean(target)
	if err != nil {
		return store.Found{}, err
	}
	found, directErr := f.direct(ctx, cleaned, extension, want)
	if found.Kind == store.File || directErr != nil && !fault.Is(directErr, fault.Denied) {
		return found, directErr
	}
	// A bare name outside paths.allow may still be a link to a file inside it.
	if directErr != nil && (strings.Contains(cleaned, "/") || f.guard.Visible(cleaned)) {
		return store.Found{}, directErr
	}
	paths, err := f.paths(ctx, catalog.SweepInterval)
	if err != nil {
		return store.Found{}, err
	}
	link := cleaned
	if extension != AnyFile && format.Extension(link) != extension {
		link += extension
	}
	if linked, ok := index.NewResolver(paths).Resolve(link, ""); ok && (extension == AnyFile || format.Extension(linked) == extension) {
		if found, err := f.direct(ctx, linked, AnyFile, want); err != nil || found.Kind == store.File {
			return found, err
		}
	}
	if directErr != nil {
		return store.Found{}, directErr
	}
	return store.Found{}, f.missing(ctx, cleaned, extension, found)
}

// direct looks for the file at a clean path. With AnyFile, ".md" may be left out.
func (f finder) direct(ctx context.Context, cleaned, extension string, want store.Want) (store.Found, error) {
	candidates := []string{cleaned}
	switch {
	case extension != AnyFile && format.Extension(cleaned) != extension:
		candidates = []string{cleaned + extension}
	case extension == AnyFile && format.Extension(cleaned) == "":
		candidates = []string{cleaned, cleaned + Note}
	case extension == AnyFile && !format.Known(cleaned):
		candidates = append(candidates, cleaned+Note)
	}
	if !f.guard.Visible(cleaned) && !f.guard.Visible(candidates[len(candidates)-1]) ||
		extension != AnyFile && format.Known(cleaned) && !f.guard.Visible(cleaned) {
		return store.Found{}, hidden(cleaned)
	}
	var first store.Found
	for i, candidate := range candidates {
		if i+1 < len(candidates) && !f.guard.Visible(candidate) {
			continue
		}
		found, err := f.lookup(ctx, candidate, want)
		switch {
		case errors.Is(err, store.ErrNotFolder):
		case err != nil:
			return store.Found{}, explain(err, candidate)
		case found.Kind == store.Evicted:
			return store.Found{}, notDownloaded(found.Path)
		case found.Kind == store.File:
			return found, nil
		case i == 0:
			first = found
		}
	}
	if first.Kind == store.Missing && extension == AnyFile && format.Extension(cleaned) != "" && !f.guard.Visible(cleaned) {
		return store.Found{}, hidden(cleaned)
	}
	return first, nil
}

// missing explains why name, at which instead stands, is no file.
func (f finder) missing(ctx context.Context, name, extension string, instead store.Found) error {
	if instead.Kind == store.Folder {
		return fault.InvalidArgument.Errorf("%q is a folder, and this tool takes a file; call note_list with it as folder to see its files", instead.Path)
	}
	wanted, err := WithExtension(name, extension)
	if err != nil {
		return err
	}
	paths, _ := f.paths(ctx, catalog.SweepInterval) // with no suggestions the answer is still true
	paths = slices.DeleteFunc(paths, func(path string) bool { return extension != AnyFile && format.Extension(path) != extension })
	return fault.NotFound.Errorf("there is no file %q; %s", wanted, suggest(wanted, paths))
}

// suggest names the few paths that are spelt most like wanted.
func suggest(wanted string, paths []string) string {
	var names text.NameList
	for _, candidate := range paths {
		names.Add(format.Stem(candidate), candidate)
	}
	near := names.Near(format.Stem(wanted))
	if len(near) == 0 {
		return "call note_list or vault_search to find what there is"
	}
	for i, candidate := range near {
		near[i] = strconv.Quote(candidate)
	}
	return "did you mean " + strings.Join(near, " or ") + "?"
}
