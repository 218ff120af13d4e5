package vault

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Delete puts a file in the trash or, if so configured, erases it.
func (d *Draft) Delete(ctx context.Context, name, extension string) error {
	file, err := d.claimWhole(ctx, name, extension, d.wantImage())
	if err != nil {
		return err
	}
	if err := d.warnOfLinksTo(ctx, file); err != nil {
		return err
	}
	if err := d.checkNoTwin(file.path); err != nil {
		return err
	}
	if d.view.vault.options.HardDelete {
		d.permanent = d.permanent || file.origin.Path != ""
		d.Warn("delete.mode is hard: %q is erased for good, and this change cannot be undone", file.path)
		d.relocate(file, "")
		return nil
	}
	return d.Trash(ctx, file)
}

// Trash puts a file in the trash, whatever delete.mode says, and leaves the links to it alone.
func (d *Draft) Trash(ctx context.Context, file *File) error {
	if file.linked {
		return fault.InvalidArgument.Errorf("that path is reached through a symlink; name the file itself, %q", file.path)
	}
	inTrash, err := naming.Numbered(store.TrashFolder+"/"+naming.Shorten(path.Base(file.path)), func(candidate string) (bool, error) {
		found, err := d.view.vault.routes.Reader.Find(ctx, candidate, store.Want{})
		if err == nil && (found.Target != "" || found.Kind == store.Foreign) {
			err = fault.Denied.Errorf("the vault's .trash folder is a symlink; make it a real folder, or set delete.mode to hard")
		}
		if len(found.NewFolders) > 0 {
			d.folderPlan.Make(store.TrashFolder) // so that an undo leaves no trace of it
		}
		return found.Kind == store.Missing && d.arrived[text.Fold(candidate)] == nil, store.Explain(err, store.TrashFolder)
	})
	if err == nil {
		d.relocate(file, inTrash)
	}
	return err
}

func (d *Draft) warnOfLinksTo(ctx context.Context, file *File) error {
	var sources []string
	links := 0
	_, err := d.view.Query(ctx, func(indexed *index.View) error {
		for _, link := range indexed.Backlinks(file.origin.Path) {
			if source := d.now(link.Path); source != "" && source != file.path {
				links++
				sources = append(sources, fmt.Sprintf("%q", source))
			}
		}
		return nil
	})
	if links > 0 {
		d.Warn("deleting %q breaks %d link(s) to it, in %s", file.path, links, text.Some(slices.Compact(sources)))
	}
	return err
}
