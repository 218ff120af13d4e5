package vault

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Move moves a file, or with AnyFile a folder too, and keeps every link to and
// from it. to is a folder if it exists as one or ends in "/", else the new path.
func (d *Draft) Move(ctx context.Context, name, extension, to string) error {
	return d.relocateNamed(ctx, name, extension, func(from string, isFolder bool) (string, error) {
		cleaned, into, err := d.target(ctx, to)
		switch {
		case err != nil:
			return "", err
		case into && (!isFolder || text.Fold(cleaned) != text.Fold(from)):
			return path.Join(cleaned, path.Base(from)), nil
		case !d.view.guard.Reachable(cleaned) && !d.view.guard.Visible(cleaned+path.Ext(from)):
			return "", naming.Hidden(cleaned)
		case isFolder || extension == AnyFile && format.Extension(cleaned) != "" && (format.Known(cleaned) || !format.Known(from)):
			return cleaned, nil
		}
		return naming.WithExtension(cleaned, path.Ext(from))
	})
}

// Into returns the path that to means for a file called name: in it if it is a folder, else to itself.
func (d *Draft) Into(ctx context.Context, to, name string) (string, error) {
	cleaned, into, err := d.target(ctx, to)
	if into {
		return path.Join(cleaned, name), err
	}
	return cleaned, err
}

// target cleans a destination, and reports whether it exists as a folder or ends in "/".
func (d *Draft) target(ctx context.Context, to string) (cleaned string, into bool, err error) {
	if strings.TrimSpace(to) == "" {
		return "", false, fault.InvalidArgument.Errorf(`the destination is empty; give the new path, a folder, or "/" for the vault's root`)
	}
	if cleaned, err = naming.CleanFolder(to); err != nil || cleaned == "" || strings.HasSuffix(to, "/") || strings.HasSuffix(to, `\`) {
		return cleaned, err == nil, err
	}
	_, into, err = d.isFolder(ctx, cleaned)
	return cleaned, into, err
}

// Rename is Move within the same folder, keeping a file's extension.
func (d *Draft) Rename(ctx context.Context, name, extension, newName string) error {
	return d.relocateNamed(ctx, name, extension, func(from string, isFolder bool) (string, error) {
		cleaned, err := naming.Clean(newName)
		if err != nil {
			return "", err
		}
		if strings.ContainsAny(newName, `/\`) {
			return "", fault.InvalidArgument.Errorf("the name %q holds a folder; give only the new name, or use file_move or note_move", newName)
		}
		if cleaned = path.Join(text.FolderOf(from), cleaned); isFolder {
			return cleaned, nil
		}
		return naming.WithExtension(cleaned, path.Ext(from))
	})
}

func (d *Draft) relocateNamed(ctx context.Context, name, extension string, destination func(from string, isFolder bool) (string, error)) error {
	cleaned, err := naming.Clean(name)
	if err != nil {
		return err
	}
	if extension == AnyFile {
		folder, isFolder, err := d.isFolder(ctx, cleaned)
		if err != nil {
			return err
		}
		if isFolder && text.Fold(folder) != text.Fold(cleaned) {
			return fault.InvalidArgument.Errorf("%q is reached through a symlink; name the folder itself, %q", cleaned, folder)
		}
		if isFolder {
			to, err := destination(folder, true)
			if err != nil {
				return err
			}
			return d.moveFolder(ctx, folder, to)
		}
	}
	want := d.view.wantText()
	want.Whole = false // the journal needs its hash, however large it is
	if format.Of(cleaned).Attachment {
		want.Bytes = 0
	}
	file, err := d.claimWhole(ctx, cleaned, extension, want)
	if err != nil {
		return err
	}
	to, err := destination(file.path, false)
	if err != nil {
		return err
	}
	return d.keepingLinks(ctx, []*File{file}, relink.Folder{}, func() error { return d.moveFile(ctx, file, to) })
}

func (d *Draft) isFolder(ctx context.Context, cleaned string) (spelt string, isFolder bool, err error) {
	var found store.Found
	switch guard := d.view.guard; {
	case guard.Visible(cleaned):
		found, err = d.lookup(ctx, cleaned, store.Want{})
	case guard.Reachable(cleaned):
		found, err = d.stored(ctx, cleaned, store.Want{})
	}
	if errors.Is(err, store.ErrNotFolder) {
		return "", false, nil
	}
	return found.Path, found.Kind == store.Folder && !d.folderPlan.Removes(found.Path), store.Explain(err, cleaned)
}

func (d *Draft) moveFile(ctx context.Context, file *File, to string) error {
	if !d.view.guard.Writable(file.path) {
		return naming.ReadOnly(file.path)
	}
	if err := d.checkNoTwin(file.path); err != nil {
		return err
	}
	found, err := d.destination(ctx, to, store.Want{})
	if err != nil {
		return err
	}
	if found.Path == file.path && found.Target == "" { // the same file, perhaps in another letter case
		found = store.Found{Entry: store.Entry{Path: path.Join(text.FolderOf(file.path), path.Base(to))}}
	}
	if found.Kind != store.Missing {
		return taken(found)
	}
	d.place(file, found)
	return nil
}

// moveFolder moves the visible files one by one, so that what path rules hide in
// the folder, and the server's own files, stay where the rules expect them.
func (d *Draft) moveFolder(ctx context.Context, from, to string) error {
	switch guard := d.view.guard; {
	case d.ifRevision != "":
		return fault.InvalidArgument.Errorf("%q is a folder, which has no revision; leave ifRevision out", from)
	case !guard.Reachable(to):
		return naming.Hidden(to)
	case text.InFolder(text.Fold(to), text.Fold(from)):
		return fault.InvalidArgument.Errorf("the folder %q cannot move into itself; choose a place outside it", from)
	case guard.Visible(from) && !guard.Writable(from):
		return naming.ReadOnly(from)
	}
	there, exists, err := d.isFolder(ctx, to)
	if err != nil {
		return err
	}
	if there == from && exists {
		return d.respellFolder(ctx, from, path.Join(text.FolderOf(from), path.Base(to)))
	}
	if exists {
		return taken(store.Found{Entry: store.Entry{Path: there}})
	}
	files, err := d.filesIn(ctx, from)
	if err != nil {
		return err
	}
	if err := d.checkNoTwin(from); err != nil {
		return err
	}
	d.folder = to
	err = d.keepingLinks(ctx, files, relink.Folder{From: from, To: to}, func() error {
		for _, file := range files {
			if err := d.moveFile(ctx, file, to+strings.TrimPrefix(file.path, from)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.moveFolders(ctx, from, to)
}

// filesIn tracks every visible file below folder.
func (d *Draft) filesIn(ctx context.Context, folder string) ([]*File, error) {
	outside := func(file string) bool { return !text.InFolder(file, folder) }
	if _, err := d.Gather(ctx, func(indexed *index.View) []string { return slices.DeleteFunc(slices.Clone(indexed.Paths()), outside) }); err != nil {
		return nil, err
	}
	paths, err := d.paths(ctx, 0)
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, inside := range slices.DeleteFunc(paths, outside) {
		file := d.at(inside)
		if file == nil {
			found, err := d.finder().ByPath(ctx, inside, AnyFile, store.Want{Hash: true})
			if err != nil {
				return nil, err
			}
			file = d.track(found)
		}
		files = append(files, file)
	}
	return files, nil
}

// respellFolder changes a folder's letter case. Links ignore case, but a
// canvas names its files exactly.
func (d *Draft) respellFolder(ctx context.Context, from, to string) error {
	d.folder = to
	if from == to {
		return nil
	}
	if !d.view.guard.Owns(from) {
		return fault.Denied.Errorf("path rules reach into %q, so its name cannot change; move its files one by one", from)
	}
	if len(d.tools) > 1 {
		return fault.InvalidArgument.Errorf("a change of a folder's letter case cannot be part of a batch; make it in a call of its own")
	}
	d.folderPlan.Respell(from, to)
	paths, err := d.paths(ctx, 0)
	if err != nil {
		return err
	}
	moved := map[string]string{}
	for _, file := range paths {
		if text.InFolder(file, from) {
			moved[file] = to + strings.TrimPrefix(file, from)
		}
	}
	resolver := index.NewResolver(paths)
	folder := relink.Folder{From: from, To: to}
	return d.mendLinks(ctx, &relink.Move{Moved: moved, Folder: folder, Before: resolver, After: resolver, Respelling: true})
}
