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
			var missing []index.Unresolved
			missing, total = v.Broken(area, window.of(c), mostSources, has)
			suggestions := targets.near(missing)
			for i, link := range missing {
				link.Target, link.Sources = clip(link.Target, longestTarget), leading(link.Sources, c.ResultBytes/4)
				links = append(links, brokenLink{link, suggestions[i]})
			}
			return nil
		})
		result.Links, result.Page = paginateFetched(c, window, links, total, warnings)
		return result, err
	},
}

// linkTargets is all that a link could lead to.
type linkTargets struct{ view *index.View }

type anchorsKey struct{}

func (t linkTargets) anchors(note string) *markdown.Anchors {
	scan := func() any { return markdown.Scan(t.view.Text(note)).Anchors() }
	return t.view.Derived(note, anchorsKey{}, scan).(*markdown.Anchors)
}

// has takes any subpath of another kind of file, such as a PDF's page, on trust.
func (t linkTargets) has(file, subpath string) bool {
	return format.Extension(file) != format.Note || t.anchors(file).Has(subpath)
}

// near returns for each broken link the targets that it may have meant, as link_retarget takes them.
func (t linkTargets) near(links []index.Unresolved) [][]string {
	var (
		suggestions = make([][]string, len(links))
		names       []string // of the missing files
		places      []int    // of their links
	)
	for i, link := range links {
		switch {
		case len(link.Target) > longestTarget:
		case link.File != "":
			suggestions[i] = t.nearAnchors(link)
		default:
			names, places = append(names, format.Stem(link.Target)), append(places, i)
		}
	}
	if names == nil {
		return suggestions
	}
	misses := text.NewNearMisses(names...)
	for id := range t.view.InOrder(index.Area{}) {
		note := t.view.Note(id)
		misses.Offer(format.Stem(note.Path()), note.Path())
		for _, alias := range note.Aliases() {
			misses.Offer(alias, note.Path())
		}
	}
	for i, place := range places {
		suggestions[place] = misses.Of(i)
	}
	return suggestions
}

func (t linkTargets) nearAnchors(link index.Unresolved) []string {
	misses := text.NewNearMisses(link.Subpath[strings.LastIndexByte(link.Subpath, '#')+1:])
	for _, name := range t.anchors(link.File).Like(link.Subpath) {
		misses.Offer(name, strings.TrimSuffix(link.Target, link.Subpath)+"#"+clip(name, longestTarget))
	}
	return misses.Of(0)
}
