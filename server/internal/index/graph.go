package index

import (
	"context"
	"maps"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// Node is a file reached along links. Via is the file one step nearer the start,
// and Direction says whether Via links to it ("out"), it links to Via ("in"), or "both".
type Node struct {
	Path      string `json:"path"`
	Depth     int    `json:"depth,omitempty"`
	Via       string `json:"via,omitempty"`
	Direction string `json:"direction,omitempty"`
}

// graph follows resolved links between different files, in either direction.
type graph struct {
	*View
	linker *linker
	// incoming is built once a walk has grown too wide for look-ups one file at a time.
	incoming map[string][]string
}

func (v *View) graph() *graph { return &graph{View: v, linker: v.resolver.linker()} }

func (g *graph) targets(n Note, visit func(path string)) {
	for l := range n.links {
		if path := g.linker.resolve(l.target, n.Path()); path != "" && path != n.Path() {
			visit(path)
		}
	}
}

func (g *graph) buildIncoming() {
	g.incoming = map[string][]string{}
	for id := range g.searched.All {
		n := g.Note(id)
		g.targets(n, func(path string) { g.incoming[path] = append(g.incoming[path], n.Path()) })
	}
}

// adjacent gives the direction of each file that is linked with one.
func (g *graph) adjacent(path string) map[string]string {
	directions := map[string]string{}
	if n, found := g.Lookup(path); found { // a file can be newer than the index
		g.targets(n, func(target string) { directions[target] = "out" })
	}
	from := func(source string) {
		switch directions[source] {
		case "":
			directions[source] = "in"
		case "out":
			directions[source] = "both"
		}
	}
	if g.incoming == nil {
		g.linksTo(path, func(n Note, _ link) { from(n.Path()) })
	}
	for _, source := range g.incoming[path] {
		from(source)
	}
	return directions
}

// Neighbors lists the files within so many links of a visible one, nearest first
// and then by path. It stops at the depth where it finds goal, which may be "".
func (v *View) Neighbors(ctx context.Context, start string, depth int, goal string) ([]Node, error) {
	const wide = 64
	g := v.graph()
	var found []Node
	seen := map[string]bool{start: true}
	ring := []string{start}
	for step := 1; step <= depth && len(ring) > 0 && !seen[goal]; step++ {
		if len(seen) > wide && g.incoming == nil {
			g.buildIncoming()
		}
		next := map[string]Node{}
		for _, via := range ring {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for path, direction := range g.adjacent(via) {
				if !seen[path] {
					seen[path], next[path] = true, Node{path, step, via, direction}
				}
			}
		}
		ring = slices.Sorted(maps.Keys(next))
		for _, path := range ring {
			found = append(found, next[path])
		}
	}
	return found, nil
}

// Route gives a shortest chain of links between two visible files, both
// included, or nothing if none has so few steps.
func (v *View) Route(ctx context.Context, start, goal string, depth int) ([]Node, error) {
	reached, err := v.Neighbors(ctx, start, depth, goal)
	var route []Node
	for _, node := range slices.Backward(reached) {
		if node.Path == goal {
			route, goal = append(route, node), node.Via
		}
	}
	if err != nil || goal != start {
		return nil, err
	}
	route = append(route, Node{Path: start})
	slices.Reverse(route)
	return route, nil
}

// linking gives a new set of the notes and canvases: what is searched, less the likes of PDFs.
func (v *View) linking() postings.Set {
	set := v.searched.Clone()
	for id := range set.All {
		if n := v.Note(id); n.segment.is(n.place, isSupplied) {
			set.Remove(id)
		}
	}
	return set
}

// DeadEnds lists in order the notes and canvases that link to no other file.
func (v *View) DeadEnds() []string {
	g, deadEnds := v.graph(), v.linking()
	for id := range v.searched.All {
		g.targets(v.Note(id), func(string) { deadEnds.Remove(id) })
	}
	return v.sortedPaths(deadEnds)
}

// Orphans lists in order the notes and canvases that no other file links to.
func (v *View) Orphans() []string {
	g, orphans := v.graph(), v.linking()
	for id := range v.searched.All {
		g.targets(v.Note(id), func(path string) {
			target, _ := v.Lookup(path)
			orphans.Remove(target.id)
		})
	}
	return v.sortedPaths(orphans)
}
