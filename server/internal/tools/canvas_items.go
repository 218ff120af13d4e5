package tools

import (
	"encoding/json"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
)

// nodeFields are the usual fields of a node, after its id and type.
type nodeFields struct {
	Text   *string `json:"text,omitzero" doc:"Markdown"`
	File   string  `json:"file,omitzero" doc:"Vault path"`
	URL    string  `json:"url,omitzero"`
	X      *int    `json:"x,omitzero"`
	Y      *int    `json:"y,omitzero"`
	Width  int     `json:"width,omitzero"`
	Height int     `json:"height,omitzero"`
	Color  string  `json:"color,omitzero" doc:"1-6 or #hex"`
	Label  string  `json:"label,omitzero" doc:"Of a group"`
}

// canvasNode is a node as an argument: JSON Canvas, with any other fields.
type canvasNode struct{ canvas.Object }

// Shape implements schema.Shaped.
func (canvasNode) Shape() any {
	return struct {
		ID   string `json:"id,omitzero"`
		Type string `json:"type,omitzero" enum:"text,file,link,group"`
		nodeFields
	}{}
}

// canvasEdge is an edge as an argument: JSON Canvas, with any other fields.
type canvasEdge struct{ canvas.Object }

// Shape implements schema.Shaped.
func (canvasEdge) Shape() any {
	return struct {
		ID       string `json:"id,omitzero"`
		FromNode string `json:"fromNode,omitzero"`
		ToNode   string `json:"toNode,omitzero"`
		FromSide string `json:"fromSide,omitzero"`
		ToSide   string `json:"toSide,omitzero"`
		Color    string `json:"color,omitzero"`
		Label    string `json:"label,omitzero"`
	}{}
}

func canvasObjects[T canvasNode | canvasEdge](items []T) []canvas.Object {
	objects := make([]canvas.Object, len(items))
	for i, item := range items {
		objects[i] = canvasNode(item).Object
	}
	return objects
}

// asCanvasObject turns typed arguments into the one item that they describe.
func asCanvasObject(fields any) ([]canvas.Object, error) {
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	items := make([]canvas.Object, 1)
	return items, items[0].UnmarshalJSON(data)
}

// canvasIDs names a call's items in the order given, as far as they fit.
type canvasIDs struct {
	NodeIDs []string `json:"nodeIds,omitzero"`
	EdgeIDs []string `json:"edgeIds,omitzero"`
}

func listCanvasIDs(d *Draft, nodes, edges []string) canvasIDs {
	fitting := func(ids []string) []string {
		if len(ids) == 0 {
			return nil
		}
		listed := leading(ids, d.ResultBytes/8)
		if len(listed) < len(ids) {
			d.Warn("the list of ids is cut to fit the result; call canvas_read for the canvas as it is")
		}
		return listed
	}
	return canvasIDs{fitting(nodes), fitting(edges)}
}
