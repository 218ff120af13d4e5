package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// ErrDecided stops an approval whose item is not pending, or has just become stale.
var ErrDecided = errors.New("the held change has been decided")

// Approval is one attempt to make a held change.
type Approval struct {
	Item     *Item
	proposal *Proposal
	folder   folder
	unlock   func() // set from Begin to End

	// Refused is set if Begin has made the item stale.
	Refused bool
}

// Approve starts an attempt. End must follow.
func (q *Queue) Approve(item *Item, proposal *Proposal) *Approval {
	return &Approval{Item: item, proposal: proposal, folder: q.folderOf(item.Root)}
}

// Begin is called at the vault's gate. It lets the plan through if the item is
// still pending and the edits are the ones shown. Nobody else can then decide
// on the item before End.
func (a *Approval) Begin(ctx context.Context, plan *vault.Plan) (err error) {
	if a.unlock, err = a.folder.lock(ctx); err != nil {
		return err
	}
	if err := a.Item.refresh(); err != nil {
		return err
	}
	if a.Item.State != Pending {
		return ErrDecided
	}
	if a.Item.Reason = difference(a.proposal.Edits, plan.Edits()); a.Item.Reason != "" {
		if err := a.folder.close(a.Item, Stale); err != nil {
			return err
		}
		a.Refused = true
		return ErrDecided
	}
	if plan.Erases() {
		if err := a.folder.erase(a.Item.Root, plan.Edits(), a.Item.ID); err != nil {
			return err
		}
	}
	marker, err := filepath.Rel(a.folder.dir, a.Item.path)
	if err != nil {
		return err
	}
	return a.folder.write(a.folder.markerPath(), []byte(marker))
}

// End records whether the change was made, and lets others decide again.
func (a *Approval) End() error {
	if a.unlock == nil {
		return nil
	}
	defer a.unlock()
	if err := a.folder.settle(); err != nil {
		return err
	}
	return a.Item.refresh()
}

// BeforeWrite is called at the gate of every other change to the vault at root.
// It settles an interrupted approval, since this write may push the proof of it
// out of the journal, and takes out of the queue what a hard delete erases.
func (q *Queue) BeforeWrite(ctx context.Context, root string, plan *vault.Plan) error {
	folder, erases := q.folderOf(root), plan.Erases()
	needed := folder.markerPath()
	if erases {
		needed = folder.dir
	}
	if _, err := os.Stat(needed); err != nil {
		return nil
	}
	unlock, err := folder.lock(ctx)
	if err == nil {
		defer unlock()
		if erases {
			err = folder.erase(root, plan.Edits(), "")
		}
	}
	if err != nil {
		return fault.Internal.Errorf("the review queue cannot be brought up to date (%w), so nothing was changed; "+
			"run `obsidian-cli-mcp doctor`", fault.Bare(err))
	}
	return nil
}

// markerPath is the file that names the item being applied.
func (f folder) markerPath() string { return filepath.Join(f.dir, "approving") }

// settle closes the item that the marker names, if the journal has its change.
// The approver holds the lock while it writes, so an entry that is not closed
// by now never will be: recovery rolls it back, and the item goes on waiting.
func (f folder) settle() error {
	marker, err := os.ReadFile(f.markerPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	item, err := read(filepath.Join(f.dir, string(marker)), nil)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errDamaged):
	case err != nil:
		return err
	case item.State == Pending:
		if err := f.closeIfMade(item); err != nil {
			return err
		}
	}
	// Should a power cut bring the marker back, settling again gives the same.
	return os.Remove(f.markerPath())
}

func (f folder) closeIfMade(item *Item) error {
	entries, err := journal.New(f.stateDir, item.Root, journal.Limits{}).Entries()
	if err != nil {
		return err
	}
	// No change has followed the attempt, but one by an older release could have.
	newest, unsure := true, false
	for entry := range entries {
		if entry.Review == item.ID && len(entry.Kept) == 0 {
			item.ChangeID = entry.ID
			return f.close(item, Approved)
		}
		newest, unsure = false, unsure || newest && entry.Problem != nil
	}
	if !unsure {
		return nil
	}
	item.Reason = "its approval was interrupted, and the journal is too damaged to say whether it took effect; look at its files"
	return f.close(item, Stale)
}
