package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// What one caller may have in one vault.
const (
	maxPending = 100
	maxBytes   = 64 << 20
	maxDays    = 14
	// Decided items are remembered so that their caller can ask what became of them.
	maxDecided     = 200
	maxDecidedDays = 60
)

const (
	day        = 24 * time.Hour
	idLength   = 10
	namedFiles = 100
	itemSuffix = ".review"
)

// Queue is the held changes of every vault that shares a state folder.
type Queue struct{ stateDir string }

// New returns the queue in a state folder. It makes no file until a change is held.
func New(stateDir string) *Queue { return &Queue{stateDir: stateDir} }

// Dir returns the folder that holds the queue.
func (q *Queue) Dir() string { return filepath.Join(q.stateDir, "review") }

// Hold records item durably as pending, and gives it its id. It needs the vault's lock.
func (q *Queue) Hold(ctx context.Context, item *Item, arguments []byte, plan *vault.Plan) error {
	proposal := &Proposal{Arguments: string(arguments), Warnings: plan.Warnings(), Sources: plan.Sources()}
	for _, edit := range plan.Edits() {
		proposal.Edits = append(proposal.Edits, describe(edit))
		if edit.From != "" {
			item.Files = append(item.Files, edit.From)
		}
		item.Files = append(item.Files, edit.Path)
	}
	item.TotalFiles, item.Files = len(item.Files), item.Files[:min(len(item.Files), namedFiles)]
	item.Permanent = plan.Erases()
	item.Version, item.State, item.ID = formatVersion, Pending, strings.ToLower(rand.Text()[:idLength])
	data, err := encode(item, proposal)
	if err != nil {
		return err
	}
	if len(data) > maxBytes {
		return fault.TooLarge.Errorf("this change needs review, and is over the %d MiB that can wait; "+
			"nothing was held, so split it", maxBytes>>20)
	}

	folder := q.folderOf(item.Root)
	unlock, err := folder.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	own, err := folder.tidy(folder.callerDir(item.Caller))
	if err != nil {
		return err
	}
	waiting, size := 0, int64(len(data))
	for _, other := range own {
		if other.State == Pending {
			waiting, size = waiting+1, size+other.size
		}
	}
	if waiting >= maxPending || size > maxBytes {
		return fault.TooLarge.Errorf("the review queue is full: %d changes of this caller wait, and the limit is %d, or %d MiB. "+
			"Nothing was held; ask the vault's owner to run `obsidian-cli-mcp review`, then call again",
			waiting, maxPending, maxBytes>>20)
	}
	item.path = filepath.Join(folder.callerDir(item.Caller), item.ID+itemSuffix)
	return folder.write(item.path, data)
}

// Of returns one caller's items in the vault at root, oldest first.
func (q *Queue) Of(root string, caller Caller) ([]*Item, error) {
	folder := q.folderOf(root)
	return folder.list(folder.callerDir(caller))
}

// All returns every item, oldest first.
func (q *Queue) All() (all []*Item, err error) {
	err = q.eachCaller(func(folder folder, dir string) error {
		items, err := folder.list(dir)
		all = append(all, items...)
		return err
	})
	slices.SortFunc(all, oldestFirst)
	return all, err
}

// Find returns an item, with its proposal if it is pending.
func (q *Queue) Find(id string) (item *Item, proposal *Proposal, err error) {
	proposal = &Proposal{}
	err = q.eachCaller(func(folder folder, dir string) error {
		path := filepath.Join(dir, id+itemSuffix)
		if _, err := os.Stat(path); err != nil || filepath.Dir(path) != dir {
			return nil
		}
		if item, err = read(path, nil); err == nil { // before list removes a damaged one
			_, err = folder.list(dir)
		}
		if err == nil {
			item, err = read(path, proposal)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, nil, fault.Internal.Errorf("the held change %.40q cannot be read: %w", id, err)
	case item == nil:
		return nil, nil, fault.NotFound.Errorf("there is no held change %.40q; `obsidian-cli-mcp review` lists those that wait", id)
	}
	return item, proposal, nil
}

// Decide makes a pending item rejected or stale. If another decision came
// first, decided is false. Either way item then says what holds.
func (q *Queue) Decide(ctx context.Context, item *Item, state, reason string) (decided bool, err error) {
	folder := q.folderOf(item.Root)
	unlock, err := folder.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	if err := item.refresh(); err != nil || item.State != Pending {
		return false, err
	}
	item.Reason = reason
	return true, folder.close(item, state)
}

// refresh reads what has become of the item.
func (i *Item) refresh() error {
	fresh, err := read(i.path, nil)
	if err == nil {
		*i = *fresh
	}
	return err
}

func (q *Queue) folderOf(root string) folder {
	return folder{stateDir: q.stateDir, dir: filepath.Join(q.Dir(), journal.Key(root))}
}

func (q *Queue) eachCaller(visit func(folder, string) error) error {
	vaults, err := subfolders(q.Dir())
	for _, dir := range vaults {
		callers, listErr := subfolders(dir)
		err = errors.Join(err, listErr)
		for _, caller := range callers {
			err = errors.Join(err, visit(folder{stateDir: q.stateDir, dir: dir}, caller))
		}
	}
	return err
}

func subfolders(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

func oldestFirst(a, b *Item) int { return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.ID, b.ID)) }
