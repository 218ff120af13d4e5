package vault

import (
	"context"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/budget"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/lookup"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/route"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/steps"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// overlay is a draft's picture of the vault: the view, with its changes on top.
type overlay struct {
	view       *View
	files      []*File
	byOrigin   map[string]*File
	arrived    map[string]*File // new and moved files, by folded path
	folderPlan steps.FolderPlan
	folders    journal.Folders        // its net effect, once changes has been called
	seen       map[string]store.Found // the store's answers, since each may cost a CLI call
	gathered   []gathering
	budget     *budget.Budget
	swept      bool
	resolver   *index.Resolver // until a file next changes place
}

func newDraft(ctx context.Context, view *View, writer *route.Writer, tool string) *Draft {
	return &Draft{Settings: view.Settings, writer: writer, tools: []string{tool}, overlay: overlay{
		view: view, budget: view.vault.budgets.Open(ctx),
		byOrigin: map[string]*File{}, arrived: map[string]*File{}, seen: map[string]store.Found{},
	}}
}

func (d *Draft) finder() lookup.Finder {
	return lookup.Finder{Guard: d.view.guard, Lookup: d.lookup, Paths: d.paths}
}

// lookup finds a visible path, as it would be after the draft so far.
func (d *Draft) lookup(ctx context.Context, wanted string, want store.Want) (store.Found, error) {
	if !d.view.guard.Visible(wanted) {
		return store.Found{}, naming.Hidden(wanted)
	}
	if file := d.arrived[text.Fold(wanted)]; file != nil {
		return d.describe(ctx, file, want)
	}
	found, err := d.stored(ctx, wanted, want)
	if err != nil {
		return store.Found{}, err
	}
	if file := d.byOrigin[found.Path]; file != nil && file.path == found.Path {
		described, err := d.describe(ctx, file, want)
		described.Target = found.Target
		return described, err
	} else if file != nil {
		return store.Found{Entry: store.Entry{Path: path.Join(text.FolderOf(found.Path), path.Base(wanted))}}, nil
	}
	if found.Kind != store.Missing {
		return found, nil
	}
	if file := d.arrived[text.Fold(found.Path)]; file != nil { // by way of a symlinked folder
		return d.describe(ctx, file, want)
	}
	return d.amongNewFolders(found)
}

// stored asks the store, unless it has already told us enough.
func (d *Draft) stored(ctx context.Context, wanted string, want store.Want) (store.Found, error) {
	found, known := d.seen[wanted]
	if known && (found.Kind != store.File || (!want.Hash || found.Hash != "") && int64(len(found.Data)) >= min(want.Bytes, found.Size)) {
		return found, nil
	}
	if err := d.budget.Check(); err != nil {
		return store.Found{}, err
	}
	found, err := d.view.rules.Any(ctx, wanted, want)
	if err == nil {
		d.seen[wanted] = found
	}
	return found, err
}

// amongNewFolders spells a missing path by the folders that the draft makes.
func (d *Draft) amongNewFolders(found store.Found) (store.Found, error) {
	chain := append(slices.Clone(found.NewFolders), found.Path)
	found.NewFolders = nil
	parent := text.FolderOf(chain[0])
	for i, next := range chain {
		parent = path.Join(parent, path.Base(next))
		spelt, made := d.folderPlan.Makes(parent)
		switch last := i == len(chain)-1; {
		case made:
			if parent = spelt; last {
				found.Kind = store.Folder
			}
		case last:
		case d.arrived[text.Fold(parent)] != nil:
			return store.Found{}, store.ErrNotFolder
		default:
			found.NewFolders = append(found.NewFolders, parent)
		}
	}
	found.Path = parent
	return found, nil
}

// describe answers for a file that the draft knows, reading it if more is wanted now.
func (d *Draft) describe(ctx context.Context, file *File, want store.Want) (store.Found, error) {
	if !file.loaded && file.origin.Size <= want.Bytes {
		found, err := d.stored(ctx, file.origin.Path, want)
		if err != nil {
			return store.Found{}, err
		}
		if found.Hash != file.origin.Hash {
			return store.Found{}, store.ErrChanged
		}
		file.origin, file.data, file.loaded = found, found.Data, true
		file.count()
	}
	found := store.Found{Entry: file.origin.Entry, Data: file.data, Hash: file.hash()}
	found.Path, found.Kind = file.path, store.File
	if file.loaded {
		found.Size = int64(len(file.data))
	}
	return found, nil
}

// track returns the draft's record of a file that lookup found, with its hash.
func (d *Draft) track(found store.Found) *File {
	if file := d.at(found.Path); file != nil {
		return file
	}
	file := &File{draft: d, origin: found, path: found.Path, loaded: int64(len(found.Data)) == found.Size}
	if file.loaded {
		file.data = found.Data
	} else {
		file.origin.Data = nil
	}
	file.count()
	d.files, d.byOrigin[found.Path] = append(d.files, file), file
	return file
}

// at returns the tracked file that is now at exactly this path, or nil.
func (d *Draft) at(now string) *File {
	for _, file := range []*File{d.byOrigin[now], d.arrived[text.Fold(now)]} {
		if file != nil && file.path == now {
			return file
		}
	}
	return nil
}

// now returns where the file that the index knows at origin is, or "" if it is deleted.
func (d *Draft) now(origin string) string {
	file := d.byOrigin[origin]
	switch {
	case file == nil:
		return origin
	case journal.InTrash(file.path):
		return ""
	}
	return file.path
}

// place puts file at a free path.
func (d *Draft) place(file *File, free store.Found) {
	d.folderPlan.Keep(text.FolderOf(free.Path))
	d.folderPlan.Make(free.NewFolders...)
	d.relocate(file, free.Path)
}

func (d *Draft) relocate(file *File, to string) {
	d.resolver = nil
	if d.arrived[text.Fold(file.path)] == file {
		delete(d.arrived, text.Fold(file.path))
	}
	if file.path = to; to != "" && to != file.origin.Path {
		d.arrived[text.Fold(to)] = file
	}
}
