package vault

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/history"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Trashed is a file in the vault's trash.
type Trashed struct {
	store.Entry // its Path is relative to the trash
	// From and Deleted are set if the journal still holds the change that put it there.
	From    string
	Deleted time.Time
}

// checkTrashAccess keeps the trash from callers with path rules, since nothing
// tells where most of its files came from.
func (v *View) checkTrashAccess() error {
	if v.guard.Restricted() || v.caller.Remote() {
		return fault.Denied.Errorf("the trash may hold files from anywhere in the vault, so only a local caller with no " +
			"path rules can use it; take back a delete of your own with change_undo")
	}
	return nil
}

// Trash lists the trash: what the journal knows of, latest first, and then the rest by time of change.
func (v *View) Trash(ctx context.Context) ([]Trashed, error) {
	if err := v.checkTrashAccess(); err != nil {
		return nil, err
	}
	entries, err := v.vault.routes.Reader.Trash(ctx)
	if err != nil {
		return nil, store.Explain(err, store.TrashFolder)
	}
	deletions, err := history.Deletions(v.vault.journal)
	var files []Trashed
	for _, entry := range entries {
		if entry.Kind == store.File && v.showsInTrash(entry.Path) {
			deletion := deletions[store.TrashFolder+"/"+entry.Path]
			files = append(files, Trashed{Entry: entry, From: deletion.From, Deleted: deletion.At})
		}
	}
	slices.SortFunc(files, func(a, b Trashed) int {
		return cmp.Or(b.Deleted.Compare(a.Deleted), cmp.Compare(b.Modified, a.Modified), strings.Compare(a.Path, b.Path))
	})
	return files, err
}

func (v *View) showsInTrash(inside string) bool {
	return v.guard.Visible(inside) && !slices.Contains(v.vault.private, store.TrashFolder+"/"+inside)
}

// Restore takes a file out of the trash: to to, or without one to where it was deleted from.
func (d *Draft) Restore(ctx context.Context, name, to string) error {
	file, err := d.claimTrashed(ctx, name)
	if err != nil {
		return err
	}
	deletions, err := history.Deletions(d.view.vault.journal)
	if err != nil {
		return err
	}
	from := file.origin.Path // if this draft has deleted it
	if last := deletions[from]; journal.InTrash(from) {
		if from = last.From; last.Hash != file.hash() {
			from = ""
		}
	}
	if to, err = d.restoredPath(ctx, file, from, to); err != nil {
		return err
	}
	found, err := d.destination(ctx, to, store.Want{})
	if err != nil {
		return err
	}
	if found.Kind != store.Missing {
		return fault.Exists.Errorf("%q already exists; give another place as to", found.Path)
	}
	if from == "" || text.FolderOf(from) == text.FolderOf(found.Path) || !format.HasText(found.Path) || file.checkText() != nil {
		d.place(file, found)
		return nil
	}
	// From another folder, its own links may lead elsewhere.
	return d.placeKeepingOwnLinks(ctx, file, from, found)
}

func (d *Draft) placeKeepingOwnLinks(ctx context.Context, file *File, from string, free store.Found) error {
	settings, err := d.Links(ctx)
	if err != nil {
		return err
	}
	d.place(file, free)
	resolver, err := d.Resolver(ctx)
	if err != nil {
		return err
	}
	move := relink.Move{Moved: map[string]string{}, Before: resolver, After: resolver, LinkFormat: settings.NewLinkFormat}
	move.Follow = func(place relink.Place, written string) (relink.Place, error) {
		if written == "" {
			place.File = file.path
		}
		return place, nil
	}
	mended, err := move.Rewrite(file.Text(), from, file.path)
	if err != nil {
		d.Warn("the links in %q were left as they are (%v); check them with outlinks_get", file.path, err)
		return nil
	}
	return file.SetText(mended)
}

func (d *Draft) restoredPath(ctx context.Context, file *File, from, to string) (string, error) {
	switch {
	case strings.TrimSpace(to) != "":
		into, err := d.Into(ctx, to, path.Base(cmp.Or(from, file.path)))
		if err != nil {
			return "", err
		}
		return naming.WithExtension(into, path.Ext(file.path))
	case from == "":
		return "", fault.InvalidArgument.Errorf(`the journal does not say where %q was deleted from; `+
			`give "to": a path, a folder, or "/" for the vault's root`, strings.TrimPrefix(file.path, store.TrashFolder+"/"))
	}
	return from, nil
}

// claimTrashed finds a file by its path in the trash, with or without ".md".
func (d *Draft) claimTrashed(ctx context.Context, name string) (*File, error) {
	if err := d.view.checkTrashAccess(); err != nil {
		return nil, err
	}
	inside, err := naming.Clean(name)
	if err != nil {
		return nil, err
	}
	inside = strings.TrimPrefix(inside, store.TrashFolder+"/")
	if !d.view.showsInTrash(inside) {
		return nil, naming.Hidden(inside)
	}
	for _, candidate := range []string{store.TrashFolder + "/" + inside, store.TrashFolder + "/" + inside + Note} {
		if file := d.arrived[text.Fold(candidate)]; file != nil {
			return file, d.focus(file)
		}
		found, err := d.view.vault.routes.Reader.Find(ctx, candidate, d.wantImage())
		if err != nil && !errors.Is(err, store.ErrNotFolder) {
			return nil, store.Explain(err, inside)
		}
		if found.Kind == store.File && found.Target == "" && d.byOrigin[found.Path] == nil {
			file := d.track(found)
			return file, d.focus(file)
		}
	}
	return nil, fault.NotFound.Errorf("there is no file %q in the trash; trash_list shows what is there. "+
		"Obsidian itself may delete to the system's trash, which is not read", inside)
}
