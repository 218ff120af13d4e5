package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/canvas/layout"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type canvasCreateInput struct {
	Path      string       `json:"path"`
	Nodes     []canvasNode `json:"nodes,omitzero"`
	Edges     []canvasEdge `json:"edges,omitzero"`
	Overwrite bool         `json:"overwrite,omitzero"`
	Guarded
}

var canvasCreate = EditWith[canvasCreateInput, canvasIDs]{
	Name:   "canvas_create",
	Doc:    "Create a canvas from JSON Canvas nodes and edges. Leave out sizes and positions to have cards fitted to their text and laid out along the edges.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasCreateInput) (canvasIDs, error) {
		if in.Overwrite {
			// Text that cannot be parsed may be somebody's work with one slip in it.
			if _, _, err := openCanvas(ctx, d, in.Path); err != nil && !fault.Is(err, fault.NotFound) {
				return canvasIDs{}, err
			}
		}
		blank, err := canvas.Parse(canvas.Empty)
		if err != nil {
			return canvasIDs{}, err
		}
		outcome, err := blank.Put(canvas.Change{Nodes: canvasObjects(in.Nodes), Edges: canvasObjects(in.Edges), Files: cardFiles(ctx, d)})
		if err != nil {
			return canvasIDs{}, canvasFault(err)
		}
		_, err = d.Create(ctx, in.Path, vault.Canvas, []byte(outcome.Text), in.Overwrite)
		return listCanvasIDs(d, outcome.NodeIDs, outcome.EdgeIDs), err
	},
}

type canvasUpsertNodesInput struct {
	Path  string       `json:"path"`
	Nodes []canvasNode `json:"nodes"`
	Guarded
}

var canvasUpsertNodes = EditWith[canvasUpsertNodesInput, canvasIDs]{
	Name:   "canvas_upsert_nodes",
	Doc:    "Add nodes to a canvas, or update them by id. Only the fields given change; null removes one, and a null height refits a card.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasUpsertNodesInput) (canvasIDs, error) {
		outcome, err := putOnCanvas(ctx, d, in.Path, canvas.Change{Nodes: canvasObjects(in.Nodes), Merge: true})
		return listCanvasIDs(d, outcome.NodeIDs, nil), err
	},
}

type canvasUpsertEdgesInput struct {
	Path  string       `json:"path"`
	Edges []canvasEdge `json:"edges"`
	Guarded
}

var canvasUpsertEdges = EditWith[canvasUpsertEdgesInput, canvasIDs]{
	Name:   "canvas_upsert_edges",
	Doc:    "Add edges to a canvas, or update them by id. Only the fields given change; null removes one.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasUpsertEdgesInput) (canvasIDs, error) {
		outcome, err := putOnCanvas(ctx, d, in.Path, canvas.Change{Edges: canvasObjects(in.Edges), Merge: true})
		return listCanvasIDs(d, nil, outcome.EdgeIDs), err
	},
}

type canvasID struct {
	ID string `json:"id"`
}

type newNode struct {
	ID   string `json:"id,omitzero"`
	Type string `json:"type" enum:"text,file,link,group"`
	nodeFields
}

type canvasAddNodeInput struct {
	Path string `json:"path"`
	newNode
	Guarded
}

var canvasAddNode = EditWith[canvasAddNodeInput, canvasID]{
	Name:   "canvas_add_node",
	Doc:    "Add one node to a canvas and return its id. By default it is sized to its content and placed clear of the others.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasAddNodeInput) (canvasID, error) {
		nodes, err := asCanvasObject(in.newNode)
		if err != nil {
			return canvasID{}, err
		}
		outcome, err := putOnCanvas(ctx, d, in.Path, canvas.Change{Nodes: nodes})
		if err != nil {
			return canvasID{}, err
		}
		return canvasID{outcome.NodeIDs[0]}, nil
	},
}

type newEdge struct {
	ID       string `json:"id,omitzero"`
	FromNode string `json:"fromNode"`
	FromSide string `json:"fromSide,omitzero" enum:"top,right,bottom,left"`
	ToNode   string `json:"toNode"`
	ToSide   string `json:"toSide,omitzero" enum:"top,right,bottom,left"`
	Color    string `json:"color,omitzero" doc:"1-6 or #hex"`
	Label    string `json:"label,omitzero"`
}

type canvasAddEdgeInput struct {
	Path string `json:"path"`
	newEdge
	Guarded
}

var canvasAddEdge = EditWith[canvasAddEdgeInput, canvasID]{
	Name:   "canvas_add_edge",
	Doc:    "Draw an arrow between two nodes of a canvas, by their ids, and return its id.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasAddEdgeInput) (canvasID, error) {
		edges, err := asCanvasObject(in.newEdge)
		if err != nil {
			return canvasID{}, err
		}
		outcome, err := putOnCanvas(ctx, d, in.Path, canvas.Change{Edges: edges})
		if err != nil {
			return canvasID{}, err
		}
		return canvasID{outcome.EdgeIDs[0]}, nil
	},
}

type canvasRemoveInput struct {
	Path    string   `json:"path"`
	NodeIDs []string `json:"nodeIds,omitzero"`
	EdgeIDs []string `json:"edgeIds,omitzero"`
	Guarded
}

var canvasRemove = EditWith[canvasRemoveInput, canvasIDs]{
	Name:   "canvas_remove",
	Doc:    "Remove nodes, with their edges, and edges from a canvas. A group's members stay.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in canvasRemoveInput) (canvasIDs, error) {
		if len(in.NodeIDs)+len(in.EdgeIDs) == 0 {
			return canvasIDs{}, fault.InvalidArgument.Errorf(`give "nodeIds", "edgeIds" or both; call canvas_read to see the ids`)
		}
		var attached []string
		err := editCanvas(ctx, d, in.Path, func(board *canvas.Canvas) (text string, err error) {
			text, attached, err = board.Remove(in.NodeIDs, in.EdgeIDs)
			return text, err
		})
		return listCanvasIDs(d, in.NodeIDs, append(in.EdgeIDs, attached...)), err
	},
}

type canvasAutoLayoutInput struct {
	Path      string `json:"path"`
	Layout    string `json:"layout,omitzero" enum:"layered,grid"`
	Direction string `json:"direction,omitzero" enum:"right,down"`
	Spacing   *int   `json:"spacing,omitzero" min:"0" max:"2000" doc:"Default 60"`
	Guarded
}

var canvasAutoLayout = Edit[canvasAutoLayoutInput]{
	Name:   "canvas_auto_layout",
	Doc:    "Rearrange a canvas in layers along its edges (the default) or in a grid. Only geometry and edge sides change; groups keep their members.",
	Hints:  Hints{Destructive: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in canvasAutoLayoutInput) error {
		options := layout.Options{Grid: in.Layout == "grid", Down: in.Direction == "down", Spacing: layout.DefaultSpacing}
		if in.Spacing != nil {
			options.Spacing = *in.Spacing
		}
		return editCanvas(ctx, d, in.Path, func(board *canvas.Canvas) (string, error) {
			text, rigid, err := board.Layout(options)
			if len(rigid) > 0 {
				d.Warn("%d groups, such as %.60q, share members without nesting, so they moved as one piece and their contents are not laid out", len(rigid), rigid[0])
			}
			return text, err
		})
	},
}

type canvasOpenInput struct {
	Path string `json:"path"`
	Preview
}

type canvasOpened struct {
	Opened *bool `json:"opened"`
}

var canvasOpen = EditWith[canvasOpenInput, canvasOpened]{
	Name:   "canvas_open",
	Doc:    "Show a canvas in the running Obsidian app.",
	Hints:  Hints{Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal, NeedsApp: true},
	Plan: func(ctx context.Context, d *Draft, in canvasOpenInput) (canvasOpened, error) {
		file, err := d.Inspect(ctx, in.Path, vault.Canvas)
		if err != nil {
			return canvasOpened{}, err
		}
		opened, err := d.Show(file, true)
		return canvasOpened{opened}, err
	},
}
