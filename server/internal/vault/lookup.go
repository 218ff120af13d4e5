package vault

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// lookup finds a clean path that the caller may see.
func (v *View) lookup(ctx context.Context, path string, want store.Want) (store.Found, error) {
	if !v.guard.Visible(path) {
		return store.Found{}, hidden(path)
	}
	return v.lookupAny(ctx, path, want)
}

// lookupAny also finds a folder that only leads to visible files. A path through
// a symlink is judged by both its names; Path is then where it leads, and
// Target the name that led there.
func (v *View) lookupAny(ctx context.Context, path string, want store.Want) (store.Found, error) {
	if !v.guard.Reachable(path) {
		return store.Found{}, hidden(path)
	}
	if err := v.vault.checkPresent(); err != nil {
		return store.Found{}, err
	}
	found, err := v.vault.routes.Reader.Find(ctx, path, want)
	if found.Kind != store.Missing {
		v.vault.watch.Saw(found.Path)
	}
	if !v.guard.Visible(path) && (err == nil || toldByVault(err)) {
		return v.passage(ctx, path, found)
	}
	if err != nil {
		return store.Found{}, v.screen(ctx, path, err)
	}
	if found.Kind == store.Foreign || found.Target != "" && !v.guard.Visible(found.Target) || !v.guard.Visible(found.Path) {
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
func (v *View) passage(ctx context.Context, path string, found store.Found) (store.Found, error) {
	nothing := store.Found{Entry: store.Entry{Path: path}}
	if found.Kind != store.Folder || found.Target != "" {
		return nothing, nil
	}
	files, folders, err := v.vault.catalog.List(ctx)
	if err != nil {
		return store.Found{}, err
	}
	inside := slices.Clone(folders.All)
	for _, file := range files {
		inside = append(inside, file.Path)
	}
	if slices.ContainsFunc(inside, func(other string) bool { return text.InFolder(other, found.Path) && v.guard.Visible(other) }) {
		return found, nil
	}
	return nothing, nil
}

// screen keeps a store's error from describing what lies behind a symlink
// that the caller may not follow.
func (v *View) screen(ctx context.Context, path string, err error) error {
	for above := path; toldByVault(err) && above != ""; above = text.FolderOf(above) {
		found, aboveErr := v.vault.routes.Reader.Find(ctx, above, store.Want{})
		if toldByVault(aboveErr) {
			continue
		}
		if aboveErr != nil {
			return aboveErr
		}
		if found.Kind == store.Foreign || found.Target != "" && !v.guard.Visible(found.Target+path[len(above):]) {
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
