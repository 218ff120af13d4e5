package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/relink"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// FollowQueries carries a rename into every base and query block, and warns of
// each query, setting, bookmark and unreadable file that keeps the old name.
func (d *Draft) FollowQueries(ctx context.Context, rename relink.Rename) error {
	if err := d.warnOfSettings(ctx, rename); err != nil {
		return err
	}
	prefix, err := d.InlineQueryPrefix(ctx)
	if err != nil {
		return err
	}
	queries := format.Queries{InlinePrefix: prefix}
	files, err := d.Gather(ctx, func(indexed *index.View) (concerned []string) {
		for _, origin := range indexed.Paths() {
			if d.concerns(indexed, queries, origin, rename) {
				concerned = append(concerned, origin)
			}
		}
		return concerned
	})
	if err != nil {
		return err
	}
	const mostNamed = 20
	var unnamed int
	for _, file := range files {
		edited, stale := queries.Follow(file.path, file.Text(), rename.In(file.path))
		if err := file.SetText(edited); err != nil {
			d.Warn("a query in %q keeps the old name, since %v", file.path, fault.From(err).Cause)
		}
		for _, place := range stale {
			if unnamed++; unnamed <= mostNamed {
				d.Warn("%s", describeStale(file.path, place))
			}
		}
	}
	if unnamed -= mostNamed; unnamed > 0 {
		d.Warn("%d more places in queries keep the old name; vault_search finds them", unnamed)
	}
	return nil
}

// concerns tries a rename on the references in the index's copy of a note, so
// that only the notes it touches are read afresh. They are kept for the next rename.
func (d *Draft) concerns(indexed *index.View, queries format.Queries, origin string, rename relink.Rename) bool {
	switch format.Extension(origin) {
	case Base:
		return true
	case Canvas:
		return queries.MayHold(indexed.Text(origin))
	case Note:
		refs := indexed.Derived(origin, queries, func() any {
			text := indexed.Text(origin)
			if mayBeBroken := strings.HasPrefix(text, "---") && len(indexed.Properties(origin)) == 0; !mayBeBroken && !queries.MayHold(text) {
				return []query.Reference(nil)
			}
			return queries.References(text)
		}).([]query.Reference)
		return len(refs) > 0 && slices.ContainsFunc(refs, rename.In(d.now(origin)).Touches)
	}
	return false
}

func describeStale(path string, place format.Stale) string {
	where := fmt.Sprintf("%q, line %d", path, place.Line)
	if place.Line == 0 {
		where = fmt.Sprintf("a card of %q", path)
	}
	if place.Unparsed {
		return fmt.Sprintf("%s (%s) may still use the old name in %.80q, which cannot be rewritten safely; check it by hand", where, place.Language, place.Value)
	}
	return fmt.Sprintf("%s (%s) still names %.80q, and may no longer find what it did; update it by hand", where, place.Language, place.Value)
}

func (d *Draft) warnOfSettings(ctx context.Context, rename relink.Rename) error {
	names, err := d.Names(ctx)
	follow := rename.In("")
	for _, name := range names {
		if !follow.Touches(name.Reference) {
			continue
		}
		d.Warn("%s in %s still names %s; the settings folder is never written, so change it in Obsidian",
			describeSetting(name), name.File, d.quoteIfVisible(name.Reference))
	}
	return err
}

func describeSetting(name settings.Name) string {
	if name.Setting == "bookmark" {
		return "a bookmark"
	}
	return "the setting " + name.Setting
}

// quoteIfVisible keeps a setting from showing a path that the caller's rules hide.
func (d *Draft) quoteIfVisible(ref query.Reference) string {
	isName := ref.Kind == query.RefTag || ref.Kind == query.RefProperty
	path := strings.Trim(ref.Value, "/")
	if d.Restricted() && !isName && (ref.Kind == query.RefUnparsed || !d.Visible(path) || !d.Visible(path+Note)) {
		return "what was renamed"
	}
	return fmt.Sprintf("%.80q", strings.TrimPrefix(ref.Value, "/"))
}
