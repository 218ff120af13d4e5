package vault

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Create makes a file and its folders. It replaces one only if overwrite is set.
func (d *Draft) Create(ctx context.Context, name, extension string, data []byte, overwrite bool) (*File, error) {
	cleaned, err := naming.Clean(name)
	if err != nil {
		return nil, err
	}
	if !d.view.guard.Visible(cleaned) && (format.Known(cleaned) || !d.view.guard.Visible(cleaned+extension)) {
		return nil, naming.Hidden(cleaned)
	}
	if strings.HasSuffix(name, "/") || strings.HasPrefix(cleaned, "[[") && strings.HasSuffix(cleaned, "]]") {
		return nil, fault.InvalidArgument.Errorf("%q is not the path of a file; give one such as Projects/Plan.md", name)
	}
	if cleaned, err = naming.WithExtension(cleaned, extension); err != nil {
		return nil, err
	}
	if format.HasText(cleaned) && int64(len(data)) > d.view.vault.options.NoteBytes {
		return nil, d.view.tooLarge(cleaned, int64(len(data)))
	}
	var want store.Want
	if overwrite {
		want = d.wantImage()
		want.Whole = true
	}
	found, err := d.destination(ctx, cleaned, want)
	if err != nil {
		return nil, err
	}
	file := &File{draft: d, loaded: true}
	switch {
	case found.Kind == store.Missing:
		d.files = append(d.files, file)
		d.place(file, found)
	case found.Kind == store.File && overwrite:
		if file = d.track(found); !file.loaded {
			return nil, fault.TooLarge.Errorf("%q is too large for the journal to keep, so replacing it could not be undone; delete it first, or choose another name", file.path)
		}
	default:
		return nil, taken(found)
	}
	if err := d.focus(file); err != nil {
		return nil, err
	}
	if format.Extension(file.path) == Note {
		data = []byte(file.preserve(file.Text(), string(data)))
	}
	return file, file.setData(data)
}

// FreePath returns name if it is free, and otherwise the first free one of "name 1", "name 2"…
func (d *Draft) FreePath(ctx context.Context, name string) (string, error) {
	return naming.Numbered(name, func(candidate string) (bool, error) {
		cleaned, err := naming.Clean(candidate)
		if err != nil {
			return false, err
		}
		found, err := d.lookup(ctx, cleaned, store.Want{})
		return found.Kind == store.Missing, store.Explain(err, cleaned)
	})
}

// MakeFolder makes a folder and those above it, unless it is there.
func (d *Draft) MakeFolder(ctx context.Context, name string) error {
	cleaned, err := naming.Clean(name)
	if err != nil {
		return err
	}
	if !d.view.guard.Visible(cleaned) {
		return naming.Hidden(cleaned)
	}
	if found, err := d.lookup(ctx, cleaned, store.Want{}); err == nil && found.Kind == store.Folder {
		d.folder = found.Path
		d.folderPlan.Keep(found.Path)
		return nil
	}
	found, err := d.destination(ctx, cleaned, store.Want{})
	if err != nil {
		return err
	}
	if found.Kind != store.Missing {
		return taken(found)
	}
	d.folder = found.Path
	d.folderPlan.Keep(found.Path)
	d.folderPlan.Make(append(slices.Clone(found.NewFolders), found.Path)...)
	return nil
}

// destination looks up a path that the change means to fill.
func (d *Draft) destination(ctx context.Context, cleaned string, want store.Want) (store.Found, error) {
	found, err := d.lookup(ctx, cleaned, want)
	if err != nil {
		return store.Found{}, store.Explain(err, cleaned)
	}
	if err := d.checkWritable(found); err != nil || found.Kind != store.Missing {
		return found, err
	}
	for _, name := range append(slices.Clone(found.NewFolders), found.Path) {
		if err := naming.CheckNew(path.Base(name), runtime.GOOS); err != nil {
			return store.Found{}, err
		}
	}
	if strings.ContainsAny(path.Base(found.Path), "#^|[]") {
		d.Warn("links cannot reach %q, because its name holds one of # ^ | [ ]", found.Path)
	}
	return found, nil
}

func taken(found store.Found) error {
	if found.Kind == store.Evicted {
		return fault.Exists.Errorf("%q exists but is not downloaded from iCloud; open it in Finder or Obsidian first, or choose another name", found.Path)
	}
	return fault.Exists.Errorf("%q already exists; choose another name, edit that file, or pass overwrite where the tool has it", found.Path)
}
