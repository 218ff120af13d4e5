package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// An outcome is what the vault shows of a step.
type outcome int

const (
	unclear outcome = iota
	applied
	untouched
	torn // the app writes in place, so a full disk leaves the start of the new text
)

// inDoubt reports whether a write that ended in err may have changed something.
func inDoubt(err error) bool { return unanswered(err) || threw(err) }

func threw(err error) bool {
	_, ok := errors.AsType[appError](err)
	return ok
}

// resolve finds out what became of a snippet that threw or was not answered.
func (s *Store) resolve(ctx context.Context, step store.Step, made *receipt, cause error) error {
	if threw(cause) {
		return s.resolveFailure(ctx, step, cause)
	}
	// Most empty replies follow a write that worked: no need to wait for those.
	if time.Now().Before(made.deadline) {
		known, err := s.recall(ctx, recallSnippet, step, made)
		if known {
			return err
		}
		if errors.Is(err, store.ErrUnavailable) {
			return unknown(cause, err)
		}
		time.Sleep(time.Until(made.deadline))
	}
	// The deadline stops a snippet that has yet to start; the fence also waits for one that has.
	if known, err := s.recall(ctx, fenceSnippet, step, made); known {
		return err
	} else if err != nil {
		return unknown(cause, err)
	}
	// It never ran, or the window has been reloaded since.
	switch seen, _, err := s.look(ctx, step); seen {
	case applied:
		return nil
	case untouched:
		return fmt.Errorf("%w, and nothing was changed (%s)", store.ErrNoAnswer, cause.Error())
	default:
		return unknown(cause, err)
	}
}

// recall asks the window for the answer that it gave to a write, which holds
// whatever has become of the file since. If that is known, err is the write's own.
func (s *Store) recall(ctx context.Context, snippet snippet, step store.Step, made *receipt) (known bool, err error) {
	var answer string
	if err := s.query(ctx, snippet, input{}, &answer); err != nil {
		return false, err
	}
	switch err := parseReply("=> "+answer, made.id, made); {
	case errors.Is(err, errGarbled): // another write's
		return false, nil
	case threw(err):
		return true, s.resolveFailure(ctx, step, err)
	default:
		return true, err
	}
}

// resolveCreate is resolve for the documented create. That heeds no deadline
// and no fence, so a file that is missing may still come.
func (s *Store) resolveCreate(ctx context.Context, step store.Step, deadline time.Time, cause error) error {
	if threw(cause) {
		return s.resolveFailure(ctx, step, cause)
	}
	for waited := false; ; waited = true {
		seen, _, err := s.look(ctx, step)
		if seen == applied || seen == unclear && err == nil && s.createdAndTouched(ctx, step) {
			return nil
		}
		if err != nil || waited || !time.Now().Before(deadline) {
			return unknown(cause, err)
		}
		time.Sleep(time.Until(deadline))
	}
}

// resolveFailure follows an exception in the app, and puts back what a write
// that broke off has damaged.
func (s *Store) resolveFailure(ctx context.Context, step store.Step, cause error) error {
	seen, found, err := s.look(ctx, step)
	switch {
	case seen == applied:
		return nil
	case seen == untouched:
		return cause
	case errors.Is(err, store.ErrNotFolder):
		return err
	case seen == torn:
		repair := store.Step{Op: store.Remove, Path: step.Path, Hash: found.Hash}
		if step.Op == store.Replace {
			repair.Op, repair.Before, repair.After = store.Replace, step.After[:found.Size], step.Before
		}
		var r request
		if r, err = s.stepRequest(repair, way{large: found.Size > rangeBytes}); err == nil {
			_, err = s.write(ctx, r, func(_ context.Context, _ *receipt, cause error) error { return cause })
		}
		if err == nil {
			return cause
		}
	}
	return unknown(cause, err)
}

// unknown wraps neither reason, so that it cannot be taken for a command that did not run.
func unknown(cause, looking error) error {
	if looking == nil {
		return fmt.Errorf("%w: %s", store.ErrOutcomeUnknown, cause.Error())
	}
	return fmt.Errorf("%w: %s; then %s", store.ErrOutcomeUnknown, cause.Error(), looking.Error())
}

// look compares the vault with what it would be before and after the step.
func (s *Store) look(ctx context.Context, step store.Step) (outcome, store.Found, error) {
	if step.Op == store.Carry {
		seen, err := s.lookCarried(ctx, step)
		return seen, store.Found{}, err
	}
	found, err := s.Find(ctx, step.Path, store.Want{Hash: true})
	if err != nil {
		return unclear, found, err
	}
	// Find also matches another spelling, such as the new name after a change of case.
	gone := found.Kind == store.Missing || step.Op == store.Move && found.Path != step.Path
	var isApplied, isUntouched bool
	switch step.Op {
	case store.Create:
		isApplied, isUntouched = found.Hash == store.Hash(step.After), gone
	case store.Replace:
		isApplied, isUntouched = found.Hash == store.Hash(step.After), found.Hash == step.Hash
	case store.Remove:
		isApplied, isUntouched = gone, found.Kind == store.File
	case store.MakeFolder:
		isApplied, isUntouched = found.Kind == store.Folder, true
	case store.RemoveFolder:
		isApplied, isUntouched = gone, true
	case store.RespellFolder:
		if isUntouched = found.Kind == store.Folder && found.Path == step.Path; !isUntouched {
			isApplied = found.Kind == store.Folder && found.Path == step.To
		}
	case store.Move:
		isUntouched = !gone && found.Hash == step.Hash
		if gone {
			moved, err := s.Find(ctx, step.To, store.Want{Hash: true})
			if err != nil {
				return unclear, found, err
			}
			isApplied = moved.Hash == step.Hash
		}
	}
	switch {
	case isApplied:
		return applied, found, nil
	case isUntouched:
		return untouched, found, nil
	case found.Size < int64(len(step.After)) && found.Hash == store.Hash(step.After[:found.Size]):
		return torn, found, nil
	}
	return unclear, found, nil
}
