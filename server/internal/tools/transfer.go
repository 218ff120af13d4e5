package tools

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
)

// transfer moves a passage from one note to another. The links in it, and those
// to its headings and blocks, lead afterwards where they did.
type transfer struct {
	source *vault.File
	to     string
	// open returns the other note, which it may create.
	open func() (*vault.File, error)
	// cut divides a version of the source. Mending links leaves its lines on their numbers.
	cut   func(text string) (rest string, passage *markdown.Passage, err error)
	place markdown.Placer
	// whole is set if the source goes to the trash, and every link to it follows.
	whole bool
}

// run returns where the passage is now, and the whole source with its links as they read from there.
func (t transfer) run(ctx context.Context, d *Draft) (placed markdown.Placed, relinked string, err error) {
	from, original := t.source.Path(), t.source.Text()
	var into *vault.File
	move, err := d.Redirect(ctx, []string{from, t.to}, func(move *relink.Move) (err error) {
		if into, err = t.open(); err != nil {
			return err
		}
		if move.Follow, err = t.follower(d, into); err != nil || !t.whole {
			return err
		}
		move.Merged = map[string]string{from: into.Path()}
		return d.Trash(ctx, t.source)
	})
	if err != nil {
		return placed, "", err
	}
	prefix, err := d.InlineQueryPrefix(ctx)
	if err != nil {
		return placed, "", err
	}
	if relinked, err = move.Carry(original, from, into.Path(), format.Queries{InlinePrefix: prefix}); err != nil {
		return placed, "", inFile(from, err)
	}
	if !t.whole {
		rest, _, err := t.cut(t.source.Text())
		if err := setEdited(t.source, rest, err); err != nil {
			return placed, "", err
		}
	}
	_, passage, err := t.cut(relinked)
	if err != nil {
		return placed, "", inFile(from, err)
	}
	pasted, err := passage.Paste(into.Text(), t.place)
	if err != nil {
		return placed, "", inFile(into.Path(), err)
	}
	return pasted.Placed, relinked, into.SetText(pasted.Text)
}

// follower tries the transfer, to learn where each anchor of the source ends up.
func (t transfer) follower(d *Draft, into *vault.File) (relink.Follow, error) {
	from := t.source.Path()
	rest, passage, err := t.cut(t.source.Text())
	if err != nil {
		return nil, inFile(from, err)
	}
	if speaksOfItsNote(passage.Text) {
		d.Warn("a query in the moved text refers to its own note, which is now %q and no longer %q", into.Path(), from)
	}
	if address := markdown.RelativeHTMLPath(passage.Text); address != "" && text.FolderOf(from) != text.FolderOf(into.Path()) {
		d.Warn("paths in HTML are not rewritten, so %.80q in %q may not be found from its new folder; check those paths", address, into.Path())
	}
	trial, err := passage.Paste(into.Text(), t.place)
	if err != nil {
		return nil, inFile(into.Path(), fmt.Errorf("content from %q cannot go there: %w", from, err))
	}
	return func(place relink.Place, _ string) (relink.Place, error) {
		if place.File != from {
			return place, nil
		}
		subpath, moved, err := trial.Follow(place.Subpath, rest)
		if place.Subpath = subpath; moved || t.whole {
			place.File = into.Path()
		}
		return place, err
	}, nil
}

var ownNote = regexp.MustCompile(`\bthis\.\w|\(this\)|\bquery\.file\b|\[\[#?\]\]`)

func speaksOfItsNote(text string) bool {
	_, code := markdown.FindCode(text)
	return slices.ContainsFunc(code.All(), func(code markdown.Span) bool { return ownNote.MatchString(code.In(text)) })
}

// inFile names the file in an error of the markdown package, for a change that touches several.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	coded := fault.From(noteFault(err))
	return coded.Code.Errorf("in %q: %w", path, coded.Cause)
}
