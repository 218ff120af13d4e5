package tools

import (
	"context"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

type changeListInput struct {
	Path string `json:"path,omitzero" doc:"Only changes to this file or folder"`
	Paging
}

type changeListResult struct {
	Changes []pastChange `json:"changes"`
	Page
}

type pastChange struct {
	ID         string   `json:"id"`
	Time       string   `json:"time"`
	Caller     string   `json:"caller"`
	Tool       string   `json:"tool"`
	Files      []string `json:"files"`
	TotalFiles int      `json:"totalFiles,omitzero"` // set when Files is cut
	State      string   `json:"state"`
	Kept       []string `json:"kept,omitzero"`
	Undoes     string   `json:"undoes,omitzero"`
	Problem    string   `json:"problem,omitzero"`
}

var changeList = Read[changeListInput, changeListResult]{
	Name: "change_list",
	Doc:  "List recent changes made through this server, newest first, with the ids that change_undo takes.",
	Run: func(_ context.Context, c *Call, in changeListInput) (result changeListResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		history, err := c.History(in.Path, c.MayUse)
		result.Changes, result.Page = paginate(c, window, len(history), nil, func(i int) pastChange {
			past := history[i]
			change := pastChange{
				ID: past.ID, Time: past.Time.Local().Format(time.RFC3339), Caller: past.Caller, Tool: past.Tool,
				Files: leading(past.Files, c.ResultBytes/8), State: past.State, Undoes: past.Undoes, Problem: past.Problem,
			}
			if len(change.Files) < len(past.Files) {
				change.TotalFiles = len(past.Files)
			}
			if past.Kept != nil {
				change.Kept = leading(past.Kept, c.ResultBytes/8)
			}
			return change
		})
		return result, err
	},
}

// UndoInput is the input of change_undo.
type UndoInput struct {
	ChangeID string `json:"changeId"`
	Merge    bool   `json:"merge,omitzero" doc:"Keep later edits to other lines"`
	Preview
}

var changeUndo = Edit[UndoInput]{
	Name:   "change_undo",
	Doc:    "Take back a change, restoring the exact bytes. Refused if one of its files has changed since, unless merge. The undo is itself a change.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Alone: true},
	Plan: func(ctx context.Context, d *Draft, in UndoInput) error {
		id := strings.TrimSpace(in.ChangeID)
		if id == "" {
			return fault.InvalidArgument.Errorf("changeId is empty; give the one that a change returned, or find it with change_list")
		}
		return d.Undo(ctx, id, in.Merge, d.MayUse)
	},
}

// OwnerUndo returns change_undo as the undo command uses it: an empty id means the latest change.
func OwnerUndo() *Tool {
	owners := changeUndo
	owners.Plan = func(ctx context.Context, d *Draft, in UndoInput) error {
		return d.Undo(ctx, in.ChangeID, in.Merge, d.MayUse)
	}
	return owners.tool()
}
