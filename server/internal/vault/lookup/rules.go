// Package lookup finds the file that a caller means. Rules answers for one
// clean path, so that neither an answer nor an error shows what is hidden.
// Finder tries the ways in which a name can be meant.
package lookup

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Rules is a store as one caller's path rules show it.
type Rules struct {
	Guard   *policy.Guard
	Reader  store.Store
	Watch   *store.Watch
	Catalog *catalog.Catalog
}

// Visible finds a clean path that the caller may see.
func (r Rules) Visible(ctx context.Context, path string, want store.Want) (store.Found, error) {
	if !r.Guard.Visible(path) {
		return store.Found{}, naming.Hidden(path)
	}
	return r.Any(ctx, path, want)
}

// Any also finds a folder that only leads to visible files. A path through
// a symlink is judged by both its names; Path is then where it leads, and
// Target the name that led there.
func (r Rules) Any(ctx context.Context, path string, want store.Want) (store.Found, error) {
	if !r.Guard.Reachable(path) {
		return store.Found{}, naming.Hidden(path)
	}
	if err := r.Watch.Present(); err != nil {
		return store.Found{}, err
	}
	found, err := r.Reader.Find(ctx, path, want)
	if found.Kind != store.Missing {
		r.Watch.Saw(found.Path)
	}
	if !r.Guard.Visible(path) && (err == nil || toldByVault(err)) {
		return r.passage(ctx, path, found)
	}
	if err != nil {
		return store.Found{}, r.screen(ctx, path, err)
	}
	if found.Kind == store.Foreign || found.Target != "" && !r.Guard.Visible(found.Target) || !r.Guard.Visible(found.Path) {
		return store.Found{}, notOrdinary(path)
	}
	if found.Target != "" {
		found.Path, found.Target = found.Target, found.Path
		for i, folder := len(found.NewFolders)-1, found.Path; i >= 0; i-- {
			folder = text.FolderOf(folder)
			found.NewFolders[i] = folder
		}
	}
	return found, nil
}

// passage answers for a path that is not visible itself, but lies on the way to
// paths that are, as Clients/Acme does under the rule Clients/*/Shared. It is a
// folder if something visible is in it, and otherwise nothing at all.
func (r Rules) passage(ctx context.Context, path string, found store.Found) (store.Found, error) {
	nothing := store.Found{Entry: store.Entry{Path: path}}
	if found.Kind != store.Folder || found.Target != "" {
		return nothing, nil
	}
	files, folders, err := r.Catalog.List(ctx)
	if err != nil {
		return store.Found{}, err
	}
	inside := slices.Clone(folders.All)
	for _, file := range files {
		inside = append(inside, file.Path)
	}
	if slices.ContainsFunc(inside, func(other string) bool { return text.InFolder(other, found.Path) && r.Guard.Visible(other) }) {
		return found, nil
	}
	return nothing, nil
}

// screen keeps a store's error from describing what lies behind a symlink
// that the caller may not follow.
func (r Rules) screen(ctx context.Context, path string, err error) error {
	for above := path; toldByVault(err) && above != ""; above = text.FolderOf(above) {
		found, aboveErr := r.Reader.Find(ctx, above, store.Want{})
		if toldByVault(aboveErr) {
			continue
		}
		if aboveErr != nil {
			return aboveErr
		}
		if found.Kind == store.Foreign || found.Target != "" && !r.Guard.Visible(found.Target+path[len(above):]) {
			return notOrdinary(path)
		}
		break
	}
	if several, ok := errors.AsType[*store.AmbiguousError](err); ok {
		return fault.Ambiguous.Errorf("%q fits %q; give one of them exactly", path, several.Choices)
	}
	return err
}

// toldByVault reports whether a store's error says something about what is at or above a path.
func toldByVault(err error) bool {
	_, ambiguous := errors.AsType[*store.AmbiguousError](err)
	return ambiguous || errors.Is(err, store.ErrNotFolder) || errors.Is(err, store.ErrEvicted) || errors.Is(err, fs.ErrPermission)
}

func notOrdinary(path string) error {
	return fault.Denied.Errorf("%q is not an ordinary file, or is a symlink that leads outside what this server may reach; call note_list to see the files that it can", path)
}
