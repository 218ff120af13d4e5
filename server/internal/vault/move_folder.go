package vault

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// moveFolders follows the files of a folder with the folders themselves: each
// new one is made like the old, and gets what the old one held besides.
func (d *Draft) moveFolders(ctx context.Context, from, to string) error {
	guard := d.view.guard
	if found, err := d.lookup(ctx, to, store.Want{}); err == nil {
		to = found.Path // as the vault spells the folders above it
	}
	elsewhere := func(folder string) bool {
		return folder != from && !text.InFolder(folder, from) || d.folderPlan.Removes(folder) || !guard.Reachable(folder)
	}
	existing := slices.DeleteFunc(slices.Clone(d.view.vault.catalog.Folders().All), elsewhere)
	hidden, err := d.leftBehind(ctx, existing, from, to)
	if err != nil {
		return err
	}
	holdsHidden := map[string]bool{}
	for _, name := range hidden {
		holdsHidden[path.Dir(name)] = true
	}
	for _, folder := range append(existing, slices.DeleteFunc(d.folderPlan.Net().Made, elsewhere)...) {
		moved := to + strings.TrimPrefix(folder, from)
		// Whether a folder goes depends on the rules alone, or it would show what they hide.
		goes := guard.Owns(folder) && guard.Writable(moved)
		// The result names the new folder, so it is made even if the old one stays and no file moves.
		if goes || holdsHidden[folder] || folder == from && guard.Writable(moved) {
			if err := d.MakeFolder(ctx, moved); err != nil {
				return err
			}
		}
		if !d.folderPlan.Inherit(folder, moved) && goes {
			d.Warn("%q takes the place of a folder that this batch moved away, and keeps that one's permissions", moved)
		}
		if goes {
			d.folderPlan.Drop(folder)
		}
	}
	if d.folderPlan.Carry(from, to, hidden) != "" {
		return fault.InvalidArgument.Errorf("%q would swap its dot files with those of another folder; make the moves in separate calls", from)
	}
	d.folder = to
	return nil
}

// leftBehind returns what else the folders hold, once their files have moved:
// dot files, symlinks and the like. Under path rules all that stays where it is.
func (d *Draft) leftBehind(ctx context.Context, folders []string, from, to string) ([]string, error) {
	if d.Restricted() {
		return nil, nil
	}
	paths, err := d.view.vault.routes.Reader.Children(ctx, folders)
	return slices.DeleteFunc(paths, func(name string) bool {
		composed := norm.NFC.String(name)
		_, isFolder := slices.BinarySearch(folders, composed)
		return isFolder || d.byOrigin[composed] != nil || d.folderPlan.Removes(composed) ||
			d.view.vault.nearOwnFile(name) || d.view.vault.nearOwnFile(to+strings.TrimPrefix(name, from))
	}), store.Explain(err, from)
}

// nearOwnFile reports whether name is, holds or lies in one of the server's own files, or is a rotated copy of one.
func (v *Vault) nearOwnFile(name string) bool {
	name = text.Fold(name)
	return slices.ContainsFunc(v.private, func(own string) bool {
		own = text.Fold(own)
		return name == own || text.InFolder(own, name) || text.InFolder(name, own) || strings.HasPrefix(name, own+".")
	})
}

const twinNotice = "two names in the vault read %q and differ only in Unicode form"

// checkNoTwin refuses to take a file or folder from its place while it, or
// something in it, hides a twin. The twin would then stand in the way of an undo.
func (d *Draft) checkNoTwin(name string) error {
	for _, twin := range d.view.vault.catalog.Folders().Shadowed {
		if (twin == name || text.InFolder(twin, name)) && d.Visible(twin) {
			return fault.Conflict.Errorf(twinNotice+"; rename one of them in a file manager first", twin)
		}
	}
	return nil
}
