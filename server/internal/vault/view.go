package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/history"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/live"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/lookup"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// View is the vault as one caller sees it, during one call. What the caller's
// rules hide does not exist in it.
type View struct {
	*settings.Settings
	*access
	history.Book
	live.Session
	derived.Lens
	// RefusesScripts stops a change that adds JavaScript which a plugin would run.
	RefusesScripts bool

	vault  *Vault
	caller policy.Caller
	rules  lookup.Rules
	began  time.Time

	oversight Oversight
}

// Text is a text file as read.
type Text struct {
	Path     string
	Revision string
	Text     string
	Warnings []string
}

// Now returns the time for a tool to go by. A change that was held for review
// is planned again at the moment when it was held, so that it comes out the same.
func (v *View) Now() time.Time {
	if v.oversight.Now.IsZero() {
		return time.Now()
	}
	return v.oversight.Now
}

// Now is View.Now.
func (d *Draft) Now() time.Time { return d.view.Now() }

// VaultName returns the vault's name.
func (v *View) VaultName() string { return v.vault.Name }

// Visible reports whether the caller's rules show a clean path, whether or not it exists.
func (v *View) Visible(path string) bool { return v.guard.Visible(path) }

// Query runs read on the up-to-date index. The warnings name, in one notice,
// what the index could not read.
func (v *View) Query(ctx context.Context, read func(*index.View) error) (warnings []string, err error) {
	return v.query(ctx, catalog.SweepInterval, read)
}

func (v *View) query(ctx context.Context, maxAge time.Duration, read func(*index.View) error) (warnings []string, err error) {
	// A cache found damaged between the refresh and the read is mended by one more refresh.
	for range 3 {
		if err := v.refresh(ctx, maxAge); err != nil {
			return nil, err
		}
		if warnings, err = v.readIndex(v.scope.Read, v.vault.catalog.Folders(), read); !errors.Is(err, index.ErrNeedsSweep) {
			break
		}
	}
	if errors.Is(err, index.ErrNeedsSweep) || errors.Is(err, index.ErrDamaged) {
		return nil, fault.Internal.Errorf("%w; nothing was lost, so call again", err)
	}
	return warnings, err
}

// Search is Query for a search that may need only the tokens that pass a sieve. That
// one need not wait for a first index. A command does, since it must leave one behind.
func (v *View) Search(ctx context.Context, sieve func() *terms.Sieve, read func(*index.View) error) (warnings []string, err error) {
	if !v.vault.catalog.Filled() && v.caller.Transport != policy.TransportCommand && v.vault.watch.Present() == nil {
		if glance, folders := v.vault.catalog.Glance(v.reporting(ctx), v.began.Add(-catalog.SweepInterval), sieve()); glance != nil {
			inGlance := func(read func(*index.View) error) error { return glance.Read(v.scope, read) }
			if warnings, err = v.readIndex(inGlance, folders, read); err == nil {
				return warnings, nil
			}
		}
	}
	return v.Query(ctx, read)
}

func (v *View) readIndex(in func(func(*index.View) error) error, folders *catalog.Folders, read func(*index.View) error) (warnings []string, err error) {
	err = in(func(indexed *index.View) error {
		var skipped []string
		for _, file := range indexed.Skipped() {
			skipped = append(skipped, fmt.Sprintf("%q (%s)", file.Path, file.Reason))
		}
		for _, folder := range folders.Unreadable {
			if v.guard.Visible(folder) {
				skipped = append(skipped, fmt.Sprintf("%q (the folder cannot be read)", folder))
			}
		}
		for _, twin := range folders.Shadowed {
			if v.guard.Visible(twin) {
				skipped = append(skipped, fmt.Sprintf("%q (one of two names that differ only in Unicode form; rename one)", twin))
			}
		}
		if len(skipped) > 0 {
			warnings = []string{fmt.Sprintf("skipped %d that could not be read: %s", len(skipped), text.Some(skipped))}
		}
		return read(indexed)
	})
	return warnings, err
}

// reporting withholds a sweep's progress from a caller with rules, as its counts include hidden files.
func (v *View) reporting(ctx context.Context) context.Context {
	if v.guard.Restricted() {
		return progress.With(ctx, nil)
	}
	return ctx
}

func (v *View) refresh(ctx context.Context, maxAge time.Duration) error {
	if err := v.vault.watch.Present(); err != nil {
		return err
	}
	if maxAge == 0 {
		v.began = time.Now()
	}
	// Counting from the call's start keeps a slow sweep from being made twice for it.
	return store.Explain(v.vault.catalog.Refresh(v.reporting(ctx), v.began.Add(-maxAge)), "")
}

// AllPaths returns the visible files, sorted. It is for checking many paths at once,
// which would otherwise cost the CLI a call each.
func (v *View) AllPaths(ctx context.Context) ([]string, error) {
	return v.paths(ctx, catalog.SweepInterval)
}

// paths returns the visible files, sorted, without waiting for a first index.
func (v *View) paths(ctx context.Context, maxAge time.Duration) (paths []string, err error) {
	if v.vault.catalog.Filled() {
		_, err = v.query(ctx, maxAge, func(indexed *index.View) error {
			paths = slices.Clone(indexed.Paths())
			return nil
		})
		return paths, err
	}
	if err := v.vault.watch.Present(); err != nil {
		return nil, err
	}
	files, _, err := v.vault.catalog.List(ctx)
	for _, file := range files {
		if v.guard.Visible(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths, store.Explain(err, "")
}

// Complete returns the files of one type whose path holds typed, those that start with it first.
func (v *View) Complete(ctx context.Context, typed, extension string) ([]string, error) {
	paths, err := v.paths(ctx, catalog.SweepInterval)
	typed = text.Fold(typed)
	var starting, holding []string
	for _, path := range paths {
		switch at := strings.Index(text.Fold(path), typed); {
		case at < 0 || format.Extension(path) != extension:
		case at == 0:
			starting = append(starting, path)
		default:
			holding = append(holding, path)
		}
	}
	return append(starting, holding...), err
}

// Folder returns the folder that name means, as the vault spells it; the root is "".
func (v *View) Folder(ctx context.Context, name string) (string, error) {
	folder, err := naming.CleanFolder(name)
	if err != nil || folder == "" {
		return "", err
	}
	if !v.guard.Reachable(folder) {
		return "", naming.Hidden(folder)
	}
	if err := v.refresh(ctx, catalog.SweepInterval); err != nil {
		return "", err
	}
	known := v.vault.catalog.Folders().All
	if _, found := slices.BinarySearch(known, folder); found && v.guard.Visible(folder) {
		return folder, nil
	}
	found, err := v.rules.Any(ctx, folder, store.Want{})
	if err != nil && !errors.Is(err, store.ErrNotFolder) {
		return "", store.Explain(err, folder)
	}
	if found.Kind == store.Folder {
		return found.Path, nil
	}
	return "", fault.NotFound.Errorf("there is no folder %q; %s", folder, lookup.Suggest(folder, v.knownFolders()))
}

// Folders returns the visible folders, sorted. It always sweeps, since the index hears only of files.
func (v *View) Folders(ctx context.Context) ([]string, error) {
	if err := v.refresh(ctx, 0); err != nil {
		return nil, err
	}
	return v.knownFolders(), nil
}

func (v *View) knownFolders() []string {
	return slices.DeleteFunc(slices.Clone(v.vault.catalog.Folders().All), func(folder string) bool { return !v.guard.Visible(folder) })
}

// Find returns the file that name means to a read tool: a path with or without
// its extension, or whatever a wikilink would reach.
func (v *View) Find(ctx context.Context, name, extension string, want store.Want) (store.Found, error) {
	return v.finder().ByName(ctx, name, extension, want)
}

func (v *View) finder() lookup.Finder {
	return lookup.Finder{Guard: v.guard, Lookup: v.rules.Visible, Paths: v.paths}
}

// Resolve returns the path of the file that Find would.
func (v *View) Resolve(ctx context.Context, name, extension string) (string, error) {
	found, err := v.Find(ctx, name, extension, store.Want{})
	return found.Path, err
}

// Read returns the text of the file that Find would, fresh from the store.
func (v *View) Read(ctx context.Context, name, extension string) (Text, error) {
	found, err := v.Find(ctx, name, extension, v.wantText())
	if err != nil {
		return Text{}, err
	}
	return v.decode(found)
}

// ReadPath is Read for a path that the vault's settings gave, so no other folder is tried.
func (v *View) ReadPath(ctx context.Context, path, extension string) (Text, error) {
	found, err := v.finder().ByPath(ctx, path, extension, v.wantText())
	if err != nil {
		return Text{}, err
	}
	return v.decode(found)
}

func (v *View) wantText() store.Want {
	return store.Want{Bytes: v.vault.options.NoteBytes, Hash: true, Whole: true}
}

func (v *View) decode(found store.Found) (Text, error) {
	if found.Size > int64(len(found.Data)) {
		return Text{}, v.tooLarge(found.Path, found.Size)
	}
	text := Text{Path: found.Path, Revision: store.Revision(found.Hash)}
	var encoding string
	if text.Text, encoding = markdown.Decode(found.Data); encoding != "" {
		text.Warnings = []string{fmt.Sprintf("%q is not UTF-8 and was read as %s; save it as UTF-8 before editing it", found.Path, encoding)}
	}
	text.Warnings = append(text.Warnings, v.twinWarnings(found.Path)...)
	return text, nil
}

// twinWarnings says so if a file may not be the one that its caller meant.
func (v *View) twinWarnings(path string) []string {
	if !v.vault.catalog.Filled() { // one read does not wait for the first sweep
		return nil
	}
	for _, twin := range v.vault.catalog.Folders().Shadowed {
		if twin == path || text.InFolder(path, twin) {
			return []string{fmt.Sprintf(twinNotice+", and only one can be reached; rename one of them in a file manager", twin)}
		}
	}
	return nil
}

func (v *View) tooLarge(path string, size int64) error {
	return fault.TooLarge.Errorf("%q would be %d bytes, over the limit of %d; split it, or raise limits.noteBytes", path, size, v.vault.options.NoteBytes)
}
