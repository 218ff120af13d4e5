package tools

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

type unresolvedLinksInput struct {
	Folder   string `json:"folder,omitzero" doc:"Only links written in this folder"`
	Subpaths bool   `json:"subpaths,omitzero" doc:"Also links to a missing heading or block"`
	Paging
}

type unresolvedLinksResult struct {
	Links []brokenLink `json:"links"`
	Page
}

type brokenLink struct {
	index.Unresolved
	Suggestions []string `json:"suggestions,omitzero"`
}

var unresolvedLinks = Read[unresolvedLinksInput, unresolvedLinksResult]{
	Name:   "unresolved_links",
	Doc:    "List link targets that name no file, most linked first, each with its first 20 sources and any near misses.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in unresolvedLinksInput) (result unresolvedLinksResult, err error) {
		const mostSources = 20
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		area, err := areaOf(ctx, c, "", in.Folder)
		if err != nil {
			return result, err
		}
		var (
			links []brokenLink
			total int
		)
		warnings, err := c.Query(ctx, func(v *index.View) error {
			targets := linkTargets{view: v}
			var has func(file, subpath string) bool
			if in.Subpaths {
				has = targets.has
			}
			missing := v.Broken(area, mostSources, has)
			for _, link := range index.PageOf(missing, window.of(c)) {
				suggestions := targets.near(link)
				link.Target, link.Sources = clip(link.Target, longestTarget), leading(link.Sources, c.ResultBytes/4)
				links = append(links, brokenLink{link, suggestions})
			}
			total = len(missing)
			return nil
		})
		result.Links, result.Page = paginateFetched(c, window, links, total, warnings)
		return result, err
	},
}

// linkTargets is all that a link could lead to.
type linkTargets struct {
	view  *index.View
	files *text.NameList
}

type anchorsKey struct{}

func (t *linkTargets) anchors(note string) *markdown.Anchors {
	scan := func() any { return markdown.Scan(t.view.Text(note)).Anchors() }
	return t.view.Derived(note, anchorsKey{}, scan).(*markdown.Anchors)
}

// has takes any subpath of another kind of file, such as a PDF's page, on trust.
func (t *linkTargets) has(file, subpath string) bool {
	return format.Extension(file) != format.Note || t.anchors(file).Has(subpath)
}

// near returns the targets that a broken link may have meant, as link_retarget takes them.
func (t *linkTargets) near(link index.Unresolved) []string {
	if len(link.Target) > longestTarget {
		return nil
	}
	if link.File != "" {
		var names text.NameList
		for _, name := range t.anchors(link.File).Like(link.Subpath) {
			names.Add(name, strings.TrimSuffix(link.Target, link.Subpath)+"#"+clip(name, longestTarget))
		}
		return names.Near(link.Subpath[strings.LastIndexByte(link.Subpath, '#')+1:])
	}
	if t.files == nil {
		t.files = new(text.NameList)
		t.files.Grow(2 * t.view.IDs())
		for id := range t.view.InOrder(index.Area{}) {
			note := t.view.Note(id)
			t.files.Add(format.Stem(note.Path()), note.Path())
			for _, alias := range note.Aliases() {
				t.files.Add(alias, note.Path())
			}
		}
	}
	return t.files.Near(format.Stem(link.Target))
}
