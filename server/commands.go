package server

import (
	"context"
	"encoding/json"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
)

// Change is one change in the journal.
type Change struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Caller string    `json:"caller"`
	Tool   string    `json:"tool"`
	Files  []string  `json:"files"`
	// State is applied, undone, interrupted, permanent or damaged.
	State string `json:"state"`
	// Kept names the files that recovery left alone because someone had edited them.
	Kept []string `json:"kept,omitzero"`
	// Undoes is the id of the change that this one took back.
	Undoes string `json:"undoes,omitzero"`
	// Problem says why a damaged change cannot be read.
	Problem string `json:"problem,omitzero"`
}

// Call makes one tool call through the same pipeline as MCP, as the caller in
// ctx or else as the user at the command line. An error's text starts with its code.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	reply, err := s.callTool(s.asCommand(ctx), tool, arguments)
	return reply.JSON, err
}

// History returns the newest changes, of one path unless that is empty. A limit of 0 means all.
func (s *Server) History(ctx context.Context, path string, limit int) ([]Change, error) {
	caller, _ := policy.CallerFrom(s.asCommand(ctx))
	call, err := s.callFor(ctx, &work{caller: caller, grant: s.registry.grantOf(caller)})
	if err != nil {
		return nil, err
	}
	history, err := call.History(path, call.MayUse)
	if limit > 0 && len(history) > limit {
		history = history[:limit]
	}
	changes := make([]Change, len(history))
	for i, past := range history {
		changes[i] = Change(past)
	}
	return changes, err
}

// Undo takes back a change for the vault's owner, whichever tools are enabled and without review.
// With no id it takes the latest that is neither an undo nor undone.
func (s *Server) Undo(ctx context.Context, id string, dryRun bool) (json.RawMessage, error) {
	return s.undo(ctx, tools.UndoInput{ChangeID: id, Preview: tools.Preview{DryRun: dryRun}})
}

// UndoMerging is Undo that keeps what was edited since in other lines of the change's files.
func (s *Server) UndoMerging(ctx context.Context, id string, dryRun bool) (json.RawMessage, error) {
	return s.undo(ctx, tools.UndoInput{ChangeID: id, Merge: true, Preview: tools.Preview{DryRun: dryRun}})
}

func (s *Server) undo(ctx context.Context, in tools.UndoInput) (json.RawMessage, error) {
	arguments, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	var reply tools.Reply
	tool := tools.OwnerUndo()
	err = s.serve(s.asCommand(ctx), tool.Name, nil, func(ctx context.Context, w *work) error {
		if w.byOwner = !w.caller.Remote(); !w.byOwner {
			if tool, err = s.permit(w, tool.Name); err != nil {
				return err
			}
		}
		reply, err = s.run(ctx, w, tool, arguments)
		if w.byOwner && w.vault != nil && len(s.vaults) > 1 && fault.Is(err, fault.NotFound) {
			return fault.NotFound.Errorf("%w. This is the vault %q; name another with --vault", fault.From(err).Cause, w.vault.name)
		}
		return err
	})
	return reply.JSON, err
}

func (s *Server) asCommand(ctx context.Context) context.Context {
	if _, known := policy.CallerFrom(ctx); !known {
		ctx = policy.WithCaller(ctx, policy.Caller{Name: "local", Transport: policy.TransportCommand})
	}
	return progress.With(ctx, s.options.Progress)
}
