package server

import (
	"context"
	"errors"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// Approve plans a held change again, as its caller and under these settings, and
// makes it if the edits are the ones that Review gave. Otherwise it becomes stale.
// If it had been decided before, decided is false and the Review says how.
//
// An error, such as that the vault is away, leaves it waiting.
func (s *Server) Approve(ctx context.Context, id string) (_ Review, decided bool, err error) {
	item, proposal, err := s.findHeld(ctx, id)
	if err != nil {
		return Review{}, false, err
	}
	if item.State != review.Pending {
		return reviewOf(item), false, nil
	}
	served, err := s.vaultOfHeld(ctx, item)
	if err != nil {
		return Review{}, false, err
	}
	caller, admitted := policy.Caller(item.Caller), true
	if caller.Remote() && s.options.Admits != nil {
		caller.Profile, admitted = s.options.Admits(caller.Name)
	}
	var warnings []string
	err = s.serve(s.asCommand(policy.WithCaller(ctx, caller)), item.Tool, slices.Clone(item.Files), func(ctx context.Context, w *work) error {
		w.record.Vault, w.record.ReviewID, w.approval = served.name, item.ID, s.queue.Approve(item, proposal)
		refusal, err := fault.Denied.Errorf("%s is no longer among the callers in the settings", caller.Name), error(nil)
		if admitted {
			warnings, refusal, err = s.replay(ctx, w, served.name, proposal)
		}
		switch {
		case refusal != nil:
			decided, err = s.makeStale(ctx, item, refusal)
		case w.record.ChangeID != "":
			if err != nil { // the queue will learn it from the journal
				s.options.Logger.Error("the review queue cannot be written", "error", err)
			}
			item.State, item.ChangeID, decided, err = review.Approved, w.record.ChangeID, true, nil
		default:
			decided = w.approval.Refused
		}
		if w.record.Outcome = item.State; !decided {
			w.record.Outcome = string(fault.Conflict)
		}
		return err
	})
	outcome := reviewOf(item)
	outcome.Warnings = warnings
	return outcome, decided, err
}

// vaultOfHeld opens the vault that item was held for.
func (s *Server) vaultOfHeld(ctx context.Context, item *review.Item) (*servedVault, error) {
	for _, served := range s.vaults {
		if folder, err := served.folder(ctx); err != nil {
			return nil, err
		} else if !sameFolder(folder, item.Root) {
			continue
		}
		// The journal is what proves that a change was made, and it goes by this spelling.
		if opened, err := served.open(ctx); err != nil || journal.Key(opened.Root) == journal.Key(item.Root) {
			return served, err
		}
	}
	return nil, fault.NotFound.Errorf("it was held for the vault at %s, which these settings do not serve; "+
		"name that vault in them, or reject it", item.Root)
}

// replay runs a held call. refusal is why the call can no longer be made; err
// is anything else, which may pass.
func (s *Server) replay(ctx context.Context, w *work, vault string, proposal *review.Proposal) (warnings []string, refusal, err error) {
	tool, err := s.permit(w, w.approval.Item.Tool)
	if err != nil {
		return nil, fault.Denied.Errorf("its caller may no longer use %s", w.approval.Item.Tool), nil
	}
	if s.pickVault(w, vault) != nil {
		return nil, fault.Denied.Errorf("its caller may no longer use this vault"), nil
	}
	defer func() { err = errors.Join(err, w.approval.End()) }()
	reply, err := s.run(ctx, w, tool, []byte(proposal.Arguments))
	switch {
	case errors.Is(err, review.ErrDecided):
		return nil, nil, nil
	case err == nil && reply.ChangeID == "":
		return nil, fault.Conflict.Errorf("there is nothing left for it to change"), nil
	case err == nil:
		var result struct{ Warnings []string }
		decodeLoosely(reply.JSON, &result)
		return result.Warnings, nil, nil
	}
	passing := []fault.Code{fault.Internal, fault.AppUnavailable, fault.OutcomeUnknown, fault.RateLimited}
	if w.refused && ctx.Err() == nil && !slices.Contains(passing, fault.From(err).Code) {
		return nil, err, nil
	}
	return nil, nil, err
}

func (s *Server) makeStale(ctx context.Context, item *review.Item, refusal error) (decided bool, err error) {
	cause := s.bounded(refusal)
	if heldUnder := item.Origin.Settings; cause.Code == fault.Denied && heldUnder != "" && heldUnder != s.options.Origin.Settings {
		return false, fault.Denied.Errorf("%w. These are not the settings that it was held under; try again with --config %s",
			cause.Cause, heldUnder)
	}
	return s.queue.Decide(ctx, item, review.Stale, cause.Cause.Error())
}
