package lookup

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
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Finder turns what a caller typed into an existing file, in the vault or in a draft.
type Finder struct {
	Guard  *policy.Guard
	Lookup func(context.Context, string, store.Want) (store.Found, error)
	Paths  func(context.Context, time.Duration) ([]string, error)
}

// ByPath takes name as a path, with or without its extension.
func (f Finder) ByPath(ctx context.Context, name, extension string, want store.Want) (store.Found, error) {
	cleaned, err := naming.Clean(name)
	if err != nil {
		return store.Found{}, err
	}
	found, err := f.direct(ctx, cleaned, extension, want)
	if err != nil || found.Kind == store.File {
		return found, err
	}
	target, _ := naming.SplitWikilink(cleaned)
	return store.Found{}, f.missing(ctx, target, extension, found)
}

// ByName also takes name as a wikilink from the vault's root.
func (f Finder) ByName(ctx context.Context, name, extension string, want store.Want) (store.Found, error) {
	target, _ := naming.SplitWikilink(name)
	cleaned, err := naming.Clean(target)
	if err != nil {
		return store.Found{}, err
	}
	found, directErr := f.direct(ctx, cleaned, extension, want)
	if found.Kind == store.File || directErr != nil && !fault.Is(directErr, fault.Denied) {
		return found, directErr
	}
	// A bare name outside paths.allow may still be a link to a file inside it.
	if directErr != nil && (strings.Contains(cleaned, "/") || f.Guard.Visible(cleaned)) {
		return store.Found{}, directErr
	}
	paths, err := f.Paths(ctx, catalog.SweepInterval)
	if err != nil {
		return store.Found{}, err
	}
	link := cleaned
	if extension != naming.AnyFile && format.Extension(link) != extension {
		link += extension
	}
	if linked, ok := index.NewResolver(paths).Resolve(link, ""); ok && (extension == naming.AnyFile || format.Extension(linked) == extension) {
		if found, err := f.direct(ctx, linked, naming.AnyFile, want); err != nil || found.Kind == store.File {
			return found, err
		}
	}
	if directErr != nil {
		return store.Found{}, directErr
	}
	return store.Found{}, f.missing(ctx, cleaned, extension, found)
}

// direct looks for the file at a clean path. With AnyFile, ".md" may be left out.
func (f Finder) direct(ctx context.Context, cleaned, extension string, want store.Want) (store.Found, error) {
	candidates := []string{cleaned}
	switch {
	case extension != naming.AnyFile && format.Extension(cleaned) != extension:
		candidates = []string{cleaned + extension}
	case extension == naming.AnyFile && format.Extension(cleaned) == "":
		candidates = []string{cleaned, cleaned + format.Note}
	case extension == naming.AnyFile && !format.Known(cleaned):
		candidates = append(candidates, cleaned+format.Note)
	}
	if !f.Guard.Visible(cleaned) && !f.Guard.Visible(candidates[len(candidates)-1]) ||
		extension != naming.AnyFile && format.Known(cleaned) && !f.Guard.Visible(cleaned) {
		return store.Found{}, naming.Hidden(cleaned)
	}
	var first store.Found
	for i, candidate := range candidates {
		if i+1 < len(candidates) && !f.Guard.Visible(candidate) {
			continue
		}
		found, err := f.Lookup(ctx, candidate, want)
		switch {
		case errors.Is(err, store.ErrNotFolder):
		case err != nil:
			return store.Found{}, store.Explain(err, candidate)
		case found.Kind == store.Evicted:
			return store.Found{}, store.NotDownloaded(found.Path)
		case found.Kind == store.File:
			return found, nil
		case i == 0:
			first = found
		}
	}
	if first.Kind == store.Missing && extension == naming.AnyFile && format.Extension(cleaned) != "" && !f.Guard.Visible(cleaned) {
		return store.Found{}, naming.Hidden(cleaned)
	}
	return first, nil
}

// missing explains why name, at which instead stands, is no file.
func (f Finder) missing(ctx context.Context, name, extension string, instead store.Found) error {
	if instead.Kind == store.Folder {
		return fault.InvalidArgument.Errorf("%q is a folder, and this tool takes a file; call note_list with it as folder to see its files", instead.Path)
	}
	wanted, err := naming.WithExtension(name, extension)
	if err != nil {
		return err
	}
	paths, _ := f.Paths(ctx, catalog.SweepInterval) // with no suggestions the answer is still true
	paths = slices.DeleteFunc(paths, func(path string) bool { return extension != naming.AnyFile && format.Extension(path) != extension })
	return fault.NotFound.Errorf("there is no file %q; %s", wanted, Suggest(wanted, paths))
}

// Suggest names the few paths that are spelt most like wanted.
func Suggest(wanted string, paths []string) string {
	misses := text.NewNearMisses(format.Stem(wanted))
	for _, candidate := range paths {
		misses.Offer(format.Stem(candidate), candidate)
	}
	near := misses.Of(0)
	if len(near) == 0 {
		return "call note_list or vault_search to find what there is"
	}
	for i, candidate := range near {
		near[i] = strconv.Quote(candidate)
	}
	return "did you mean " + strings.Join(near, " or ") + "?"
}
