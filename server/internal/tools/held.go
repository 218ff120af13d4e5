package tools

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/schema"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// heldResult is what the result of a change gains when it is held for review.
type heldResult struct {
	Pending  bool   `json:"pending"`
	ReviewID string `json:"reviewId"`
}

// HeldSchema describes the fields that only a caller under review meets.
func HeldSchema() *schema.Schema { return schema.Output(reflect.TypeFor[heldResult]()) }

// CanBeHeld reports whether all that the tool does is a plan, which can wait for review.
func (r *Request) CanBeHeld(tool *Tool) bool { return r.plan != nil && !tool.NeedsApp }

// heldReply answers as a dry run does, and says that the change waits.
func heldReply(c *Call, outcome *vault.Outcome, says report) (Reply, error) {
	notice := "Nothing has been changed yet: this waits for the owner's approval. Do not send it again"
	if c.MayUse(reviewList.Name) {
		notice += "; see review_list"
	}
	outcome.Warnings = slices.Insert(outcome.Warnings, 0, notice)
	held, err := encode(heldResult{Pending: true, ReviewID: outcome.ReviewID})
	if err != nil {
		return Reply{}, err
	}
	grant := *c.Grant
	grant.ResultBytes -= len(held)
	says.dryRun = true
	reply, err := changeReply(&Call{View: c.View, Grant: &grant}, outcome, says)
	if err == nil {
		reply.JSON = slices.Concat(held[:len(held)-1], []byte(","), reply.JSON[1:])
	}
	return reply, err
}

type reviewListInput struct{ Paging }

type reviewListResult struct {
	Reviews []heldChange `json:"reviews"`
	Page
}

type heldChange struct {
	ReviewID string `json:"reviewId"`
	Time     string `json:"time"`
	Tool     string `json:"tool"`
	State    string `json:"state"`
	ChangeID string `json:"changeId,omitzero"`
}

var reviewList = Read[reviewListInput, reviewListResult]{
	Name: "review_list",
	Doc:  "List your changes that were held for the owner's review, newest first: pending, approved, rejected or stale (no longer fits; not made).",
	Run: func(_ context.Context, c *Call, in reviewListInput) (result reviewListResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		items, err := c.Held()
		slices.Reverse(items)
		result.Reviews, result.Page = paginate(c, window, len(items), nil, func(i int) heldChange {
			item := items[i]
			return heldChange{
				ReviewID: item.ID, Time: item.Time.Local().Format(time.RFC3339),
				Tool: item.Tool, State: item.State, ChangeID: item.ChangeID,
			}
		})
		return result, err
	},
}
