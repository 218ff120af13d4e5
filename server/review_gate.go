package server

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// held reports whether the work's changes wait for the owner.
func (w *work) held() bool { return w.grant.review && !w.byOwner }

// checkReviewable refuses, under review, a tool that acts in the app: it has no edits to show.
func checkReviewable(w *work, tool *tools.Tool, request *tools.Request) error {
	if w.held() && !tool.Hints.ReadOnly && !request.CanBeHeld(tool) {
		return fault.Denied.Errorf("this caller's changes wait for the owner's review, and what %s does in the app cannot; "+
			"use a tool that edits files", tool.Name)
	}
	return nil
}

// oversight says what happens to the work's change once it is planned.
func (s *Server) oversight(w *work, tool string, arguments json.RawMessage) vault.Oversight {
	opened := w.vault.opened.Load()
	switch {
	case w.approval != nil:
		item := w.approval.Item
		return vault.Oversight{Now: item.Moment(), Unseen: true, Approves: item.ID,
			Gate: func(ctx context.Context, plan *vault.Plan) (string, error) { return "", w.approval.Begin(ctx, plan) },
		}
	case w.held():
		item := &review.Item{
			Time: time.Now().Round(0), Vault: opened.Name, Root: opened.Root,
			Caller: review.Caller(w.caller), Origin: review.Origin(s.options.Origin), Tool: tool,
		}
		return vault.Oversight{Now: item.Time, Unseen: true,
			Gate: func(ctx context.Context, plan *vault.Plan) (string, error) {
				if err := s.queue.Hold(ctx, item, arguments, plan); err != nil {
					return "", s.queueFault(err)
				}
				w.record.Outcome, w.record.ReviewID = "held", item.ID
				return item.ID, nil
			},
		}
	}
	return vault.Oversight{Gate: func(ctx context.Context, plan *vault.Plan) (string, error) {
		return "", s.queue.BeforeWrite(ctx, opened.Root, plan)
	}}
}

// heldBy returns the function that gives review_list a caller's own items.
func (s *Server) heldBy(caller policy.Caller, root string) func() ([]*review.Item, error) {
	return func() ([]*review.Item, error) {
		items, err := s.queue.Of(root, review.Caller(caller))
		return items, s.queueFault(err)
	}
}

// queueFault logs a failure of the queue, and keeps its paths from the caller.
func (s *Server) queueFault(err error) error {
	_, coded := errors.AsType[*fault.Error](err)
	if err == nil || coded || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.options.Logger.Error("the review queue cannot be used", "error", err)
	return fault.Internal.Errorf("the review queue cannot be used, and nothing was held or changed; " +
		"the server's owner should see its log")
}
