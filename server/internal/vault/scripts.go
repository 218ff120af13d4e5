package vault

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/scripts"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// checkScripts warns of, or refuses, the JavaScript that a planned change adds.
// It looks only at the bytes before and after, so no tool can go around it.
func (d *Draft) checkScripts(ctx context.Context) error {
	for _, file := range d.files {
		unchanged := file.path == file.origin.Path && bytes.Equal(file.data, file.origin.Data)
		if unchanged || file.path == "" || journal.InTrash(file.path) {
			continue
		}
		added, err := d.addedScripts(ctx, file)
		if err != nil {
			return err
		}
		if len(added) == 0 {
			continue
		}
		what := fmt.Sprintf("JavaScript that %s would run, %.80q", added[0].Runner, added[0].Code)
		if d.view.RefusesScripts && !d.restores(file) {
			return fault.Denied.Errorf("this change would give %q %s, and the setting scripts is refuse; "+
				"leave that code out, or have the owner add it in Obsidian", file.path, what)
		}
		d.Warn("%q gains %s; no path rule holds for such code, so its owner should check it", file.path, what)
	}
	return nil
}

// restores reports whether file is being put back, by an undo, exactly as it once was.
func (d *Draft) restores(file *File) bool {
	if d.undoes == "" {
		return false
	}
	entry, err := d.view.vault.journal.Load(d.undoes)
	return err == nil && slices.ContainsFunc(entry.Files, func(past journal.File) bool {
		return past.From == file.path && past.Before == file.hash()
	})
}

func (d *Draft) addedScripts(ctx context.Context, file *File) ([]scripts.Script, error) {
	strict, kind := d.view.RefusesScripts, format.Extension(file.path)
	if kind == ".js" || kind == ".cjs" || kind == ".mjs" { // Templater's user scripts, and Dataview's views
		return d.wouldRun(ctx, strict, []scripts.Script{{Runner: scripts.Templater, Code: "the whole file"}})
	}
	if kind != Note && kind != Canvas {
		return nil, nil
	}
	wasSameKind := format.Extension(file.origin.Path) == kind && !journal.InTrash(file.origin.Path)
	if wasSameKind && file.hash() == file.origin.Hash { // it only moves, which matters to Templater alone
		if enabled, err := d.Enabled(ctx, settings.TemplaterID); !enabled {
			return nil, err
		}
	}
	if !file.loaded && d.undoes == "" {
		if _, err := d.describe(ctx, file, d.wantImage()); err != nil {
			return nil, store.Explain(err, file.path)
		}
		if !file.loaded && strict {
			return nil, fault.Denied.Errorf("%q is too large to check for JavaScript, and the setting scripts is refuse", file.path)
		}
	}
	find := scripts.Syntax{}.Find
	if strict || codeMarks(file.data) > codeMarks(file.origin.Data) { // a plain append reads no settings
		dataview, err := d.Dataview(ctx)
		if err != nil {
			return nil, err
		}
		syntax := scripts.Syntax{Keyword: dataview.DataviewJsKeyword, InlinePrefix: dataview.InlineJsQueryPrefix}
		if find = syntax.Find; strict {
			find = syntax.FindDisguised
		}
	}
	after := find(markdownOf(kind, file.data))
	if len(after) == 0 || !wasSameKind {
		return d.wouldRun(ctx, strict, after)
	}
	before := find(markdownOf(kind, file.origin.Data))
	added, err := d.wouldRun(ctx, strict, scripts.Added(before, after))
	if len(added) > 0 || err != nil || file.path == file.origin.Path {
		return added, err
	}
	// The app may take a moved note for a new one, whose tags Templater runs.
	return d.wouldRun(ctx, false, slices.DeleteFunc(after, func(script scripts.Script) bool { return script.Runner != scripts.Templater }))
}

func codeMarks(data []byte) int {
	return bytes.Count(data, []byte("`")) + bytes.Count(data, []byte("~~~"))
}

// wouldRun drops Templater's tags where it is off, since other languages have
// <% too. A refusal keeps them: another device may have it on.
func (d *Draft) wouldRun(ctx context.Context, strict bool, found []scripts.Script) ([]scripts.Script, error) {
	isTemplaters := func(script scripts.Script) bool { return script.Runner == scripts.Templater }
	if strict || !slices.ContainsFunc(found, isTemplaters) {
		return found, nil
	}
	enabled, err := d.Enabled(ctx, settings.TemplaterID)
	if !enabled {
		found = slices.DeleteFunc(found, isTemplaters)
	}
	return found, err
}

// markdownOf returns a note's bytes as Obsidian reads them, or the cards of a canvas.
func markdownOf(kind string, data []byte) string {
	if kind == Canvas {
		if content, err := format.Of(kind).Text.Read(strings.TrimPrefix(string(data), "\ufeff")); err == nil {
			return content.Text
		}
	}
	return string(data)
}
