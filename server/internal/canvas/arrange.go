package canvas

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"

// maxGroups bounds Layout, whose work grows with nodes × groups.
const maxGroups = 1_000

// Layout arranges the canvas, changing only geometry and the sides of edges. It also
// returns the ids of groups that share members without nesting, whose contents kept
// their arrangement.
func (c *Canvas) Layout(options layout.Options) (text string, rigid []string, err error) {
	if err := checkSize("a layout", len(c.nodes.items), len(c.edges.items)); err != nil {
		return "", nil, err
	}
	var shapes []layout.Node
	var connections []layout.Edge
	var nodeAt, edgeAt []int
	index, groups := map[string]int{}, 0
	for i, item := range c.nodes.items {
		if item.kind != kindObject {
			continue
		}
		node := shape(Object{item.members})
		if node.Group {
			groups++
		}
		index[item.text("id")] = len(shapes)
		shapes, nodeAt = append(shapes, node), append(nodeAt, i)
	}
	if groups > maxGroups {
		return "", nil, refuse(ErrTooLarge, "a layout takes at most %d groups, and this has %d; split it", maxGroups, groups)
	}
	delete(index, "")
	for i, item := range c.edges.items {
		if e, ok := connection(Object{item.members}, index); ok {
			connections, edgeAt = append(connections, e), append(edgeAt, i)
		}
	}

	result := layout.Arrange(shapes, connections, options)
	nodes, edges := c.nodes.edit(), c.edges.edit()
	for i, box := range result.Boxes {
		node := objectOf(c.nodes.items[nodeAt[i]])
		for k, n := range []int{box.X, box.Y, box.W, box.H} {
			node.setNumber(geometry[k], n)
		}
		nodes.changed[nodeAt[i]] = node
	}
	for i, sides := range result.Sides {
		edge := objectOf(c.edges.items[edgeAt[i]])
		edge.SetText("fromSide", string(sides.From))
		edge.SetText("toSide", string(sides.To))
		edges.changed[edgeAt[i]] = edge
	}
	for _, i := range result.Rigid {
		rigid = append(rigid, c.nodes.items[nodeAt[i]].text("id"))
	}
	return c.write(nodes, edges), rigid, nil
}
