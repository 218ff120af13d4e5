package server

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/review"
)

// The states of a Review.
const (
	ReviewPending  = review.Pending
	ReviewApproved = review.Approved
	ReviewRejected = review.Rejected
	ReviewStale    = review.Stale
)

// Origin is how a server was started. It is kept with each change that the
// server holds, so that the approval can go by the same settings.
type Origin struct {
	// Settings is the settings file. Untrusted says that it was found rather than named.
	Settings  string `json:"settings,omitzero"`
	Untrusted bool   `json:"untrusted,omitzero"`
	// The rest are what flags or variables put in place of the file's values.
	Vault   string `json:"vault,omitzero"`
	Backend string `json:"backend,omitzero"`
	Preset  string `json:"preset,omitzero"`
}

// Review is a change that was held for the vault's owner.
type Review struct {
	ID   string    `json:"reviewId"`
	Time time.Time `json:"time"`
	// Vault is the name of the vault at Root.
	Vault     string `json:"vault"`
	Root      string `json:"root"`
	Caller    string `json:"caller"`
	Transport string `json:"transport"`
	Tool      string `json:"tool"`
	// Files are the first of the TotalFiles paths that it changes.
	Files      []string `json:"files"`
	TotalFiles int      `json:"totalFiles"`
	State      string   `json:"state"`
	ChangeID   string   `json:"changeId,omitzero"`
	// Permanent is set if it holds a hard delete, and so can never be undone.
	Permanent bool `json:"permanent,omitzero"`
	// Reason says why it is stale.
	Reason string `json:"reason,omitzero"`
	Origin Origin `json:"-"`

	// Only Server.Review gives these, and only while the change is pending.
	Edits    []ReviewEdit `json:"changes,omitzero"`
	Warnings []string     `json:"warnings,omitzero"`
}

// ReviewEdit is what a held change does to one file or folder.
type ReviewEdit struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	From string `json:"from,omitzero"`
	// Diff is the hunks of a unified diff, whole.
	Diff string `json:"diff,omitzero"`
	// Size and SHA256 describe new bytes that have no Diff.
	Size   int    `json:"size,omitzero"`
	SHA256 string `json:"sha256,omitzero"`
}

func reviewOf(item *review.Item) Review {
	return Review{
		ID: item.ID, Time: item.Time, Vault: item.Vault, Root: item.Root, Tool: item.Tool,
		Caller: item.Caller.Name, Transport: item.Caller.Transport,
		Files: item.Files, TotalFiles: item.TotalFiles, State: item.State, ChangeID: item.ChangeID, Reason: item.Reason,
		Permanent: item.Permanent, Origin: Origin(item.Origin),
	}
}

// ownerOnly guards all that follows: no caller sees another's changes, or decides on any.
func ownerOnly(ctx context.Context) error {
	if caller, known := policy.CallerFrom(ctx); known && caller.Transport != policy.TransportCommand {
		return fault.Denied.Errorf("only the vault's owner reviews changes, with `obsidian-cli-mcp review`")
	}
	return nil
}

// Reviews returns the held changes, decided ones too, oldest first. They are those of the
// vaults that the settings name, or of the default one alone; if none is named, of every vault.
func (s *Server) Reviews(ctx context.Context, onlyDefault bool) ([]Review, error) {
	if err := ownerOnly(ctx); err != nil {
		return nil, err
	}
	items, err := s.queue.All()
	if err != nil || len(items) == 0 {
		return nil, err
	}
	var folders []string
	for name, served := range s.vaults {
		if served.options.Named == "" || onlyDefault && name != s.registry.local.vaults.usual {
			continue
		}
		// The name that a list of these gives needs neither Obsidian nor the settings that gave it.
		if roots := rootsCalled(served.options.Named, items); roots != nil {
			folders = append(folders, roots...)
			continue
		}
		folder, err := served.folder(ctx)
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	var reviews []Review
	wanted := map[string]bool{}
	for _, item := range items {
		if _, judged := wanted[item.Root]; !judged {
			wanted[item.Root] = folders == nil || slices.ContainsFunc(folders, func(f string) bool { return sameFolder(f, item.Root) })
		}
		if wanted[item.Root] {
			reviews = append(reviews, reviewOf(item))
		}
	}
	return reviews, nil
}

func rootsCalled(name string, items []*review.Item) (roots []string) {
	for _, item := range items {
		if item.Vault == name && !slices.Contains(roots, item.Root) {
			roots = append(roots, item.Root)
		}
	}
	return roots
}

// folder returns where the vault is. If the settings give a path, it may be away.
func (v *servedVault) folder(ctx context.Context) (string, error) {
	if filepath.IsAbs(v.options.Named) {
		return v.options.Named, nil
	}
	opened, err := v.open(ctx)
	if err != nil {
		return "", err
	}
	return opened.Root, nil
}

// Review returns one held change, with its edits if it is pending.
func (s *Server) Review(ctx context.Context, id string) (Review, error) {
	item, proposal, err := s.findHeld(ctx, id)
	if err != nil {
		return Review{}, err
	}
	found := reviewOf(item)
	found.Warnings = proposal.Warnings
	for _, edit := range proposal.Edits {
		shown := ReviewEdit{Op: edit.Op, Path: edit.Path, From: edit.From, Diff: edit.Diff}
		if edit.Diff == "" && edit.After != edit.Before {
			shown.Size, shown.SHA256 = edit.Size, edit.After
		}
		found.Edits = append(found.Edits, shown)
	}
	return found, nil
}

func (s *Server) findHeld(ctx context.Context, id string) (*review.Item, *review.Proposal, error) {
	if err := ownerOnly(ctx); err != nil {
		return nil, nil, err
	}
	return s.queue.Find(id)
}

// Reject drops a held change. If it had been decided before, decided is false and the Review says how.
func (s *Server) Reject(ctx context.Context, id string) (_ Review, decided bool, err error) {
	item, _, err := s.findHeld(ctx, id)
	if err != nil {
		return Review{}, false, err
	}
	if decided, err = s.queue.Decide(ctx, item, review.Rejected, ""); decided && err == nil {
		record := policy.Record{
			Transport: item.Caller.Transport, Caller: item.Caller.Name, Tool: item.Tool,
			Paths: item.Files, Outcome: review.Rejected, ReviewID: item.ID,
		}
		if len(s.config.Vaults) > 0 {
			record.Vault = item.Vault
		}
		if err := s.audit.Write(record); err != nil {
			s.options.Logger.Error("the audit log cannot be written", "error", err)
		}
	}
	return reviewOf(item), decided, err
}
