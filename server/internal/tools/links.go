package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// longestTarget is far past any real name, and keeps one odd link from filling a result.
const longestTarget = 1000

type linksInput struct {
	Path string `json:"path" doc:"A path, or a name as in a wikilink"`
	Paging
}

func (in linksInput) resolve(ctx context.Context, c *Call) (path string, w window, err error) {
	if w, err = in.window(defaultLimit); err == nil {
		path, err = c.Resolve(ctx, in.Path, vault.AnyFile)
	}
	return path, w, err
}

type backlinksInput struct {
	linksInput
	Unlinked bool `json:"unlinked,omitzero" doc:"Also mentions of its name that are no links"`
}

type backlinksResult struct {
	Backlinks     []index.Backlink `json:"backlinks"`
	Mentions      []index.Backlink `json:"mentions,omitzero"`
	TotalMentions int              `json:"totalMentions,omitzero"`
	Page
}

var backlinksGet = Read[backlinksInput, backlinksResult]{
	Name:   "backlinks_get",
	Doc:    "List each link to a note or other file, from notes and canvases, with the line that holds it.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in backlinksInput) (result backlinksResult, err error) {
		path, window, err := in.resolve(ctx, c)
		if err != nil {
			return result, err
		}
		if in.Unlinked {
			return linksAndMentions(ctx, c, path, window)
		}
		var (
			links []index.Backlink
			total int
		)
		warnings, err := c.Query(ctx, func(v *index.View) error {
			links, total = v.BacklinkPage(path, window.of(c))
			return nil
		})
		result.Backlinks, result.Page = paginateFetched(c, window, links, total, warnings)
		return result, err
	},
}

type outlinksResult struct {
	Links []index.Outlink `json:"links"`
	Page
}

var outlinksGet = Read[linksInput, outlinksResult]{
	Name:   "outlinks_get",
	Doc:    "List the links and embeds in a note or canvas. An unresolved one has no path.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in linksInput) (result outlinksResult, err error) {
		path, window, err := in.resolve(ctx, c)
		if err != nil {
			return result, err
		}
		var links []index.Outlink
		warnings, err := c.Query(ctx, func(v *index.View) error {
			links = v.Outlinks(path)
			return nil
		})
		result.Links, result.Page = paginate(c, window, len(links), warnings, func(i int) index.Outlink {
			link := links[i]
			link.Target, link.Subpath = clip(link.Target, longestTarget), clip(link.Subpath, longestTarget)
			return link
		})
		return result, err
	},
}

type graphQueryInput struct {
	Kind  string `json:"kind" enum:"neighbors,path,orphans,deadends"`
	Path  string `json:"path,omitzero" doc:"Where neighbors and path start"`
	To    string `json:"to,omitzero" doc:"Where path ends"`
	Depth int    `json:"depth,omitzero" min:"1" doc:"Most links to follow; for neighbors 1 by default"`
	Paging
}

type graphQueryResult struct {
	Nodes []index.Node `json:"nodes"`
	Page
}

var graphQuery = Read[graphQueryInput, graphQueryResult]{
	Name: "graph_query",
	Doc: "Explore links: a file's neighbors, the shortest path between two (both follow links either way), " +
		"orphans (nothing links to them) or deadends (they link to nothing).",
	Traits: Traits{Paths: []string{"to"}},
	Run: func(ctx context.Context, c *Call, in graphQueryInput) (result graphQueryResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		if err := in.resolve(ctx, c); err != nil {
			return result, err
		}
		var nodes []index.Node
		warnings, err := c.Query(ctx, func(v *index.View) (err error) {
			nodes, err = in.nodes(ctx, v)
			return err
		})
		if err == nil && in.Kind != "path" {
			nodes, warnings, err = withoutExcluded(ctx, c, nodes, warnings)
		}
		if in.Kind == "path" && len(nodes) == 0 {
			warnings = append(warnings, fmt.Sprintf("no chain of links within the depth joins %q and %q", in.Path, in.To))
		}
		result.Nodes, result.Page = paginateAll(c, window, nodes, warnings)
		return result, err
	},
}

// withoutExcluded leaves the vault's Excluded files out of the graph, as Obsidian does.
func withoutExcluded(ctx context.Context, c *Call, nodes []index.Node, warnings []string) ([]index.Node, []string, error) {
	filters, err := c.ExcludedFiles(ctx)
	if fault.Is(err, fault.Conflict) {
		return nodes, append(warnings, "excluded files are listed too: "+fault.From(err).Cause.Error()), nil
	}
	excluded := index.Excluding(filters)
	nodes = slices.DeleteFunc(nodes, func(node index.Node) (covered bool) {
		if err == nil {
			covered, err = excluded(node.Path)
		}
		return covered
	})
	return nodes, warnings, err
}

// resolve checks that the kind has just the files it needs, and finds them.
func (in *graphQueryInput) resolve(ctx context.Context, c *Call) (err error) {
	for _, file := range []struct {
		argument string
		name     *string
		needed   bool
	}{{"path", &in.Path, in.Kind == "neighbors" || in.Kind == "path"}, {"to", &in.To, in.Kind == "path"}} {
		switch {
		case file.needed && *file.name == "":
			return fault.InvalidArgument.Errorf("kind %q needs %q; give a note's path or name", in.Kind, file.argument)
		case file.needed:
			if *file.name, err = c.Resolve(ctx, *file.name, vault.AnyFile); err != nil {
				return err
			}
		case *file.name != "":
			return fault.InvalidArgument.Errorf("kind %q does not take %q; leave it out", in.Kind, file.argument)
		}
	}
	return nil
}

func (in *graphQueryInput) nodes(ctx context.Context, v *index.View) ([]index.Node, error) {
	var paths []string
	switch in.Kind {
	case "neighbors":
		return v.Neighbors(ctx, in.Path, cmp.Or(in.Depth, 1), "")
	case "path":
		return v.Route(ctx, in.Path, in.To, cmp.Or(in.Depth, math.MaxInt))
	case "orphans":
		paths = v.Orphans()
	default:
		paths = v.DeadEnds()
	}
	nodes := make([]index.Node, len(paths))
	for i, path := range paths {
		nodes[i].Path = path
	}
	return nodes, nil
}
