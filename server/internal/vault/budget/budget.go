// Package budget bounds what plans hold in memory. Each plan counts its files
// as it reads and writes them, and stops as soon as it passes a limit. Only one
// plan of a vault may be large at a time, so their sum is bounded too.
package budget

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
)

const (
	// leastText is the text that a plan may hold, however small the journal is.
	leastText = 512 << 20
	// large is the size from which plans take turns.
	large = 64 << 20
)

// Pool gives out the budgets of one vault's plans.
type Pool struct {
	journalBytes int64
	largePlan    chan struct{}
}

// NewPool returns a pool for a vault whose journal holds journalBytes.
func NewPool(journalBytes int64) *Pool {
	return &Pool{journalBytes: journalBytes, largePlan: make(chan struct{}, 1)}
}

// Cost is what some files take.
type Cost struct {
	Text    int64 // held in memory
	Journal int64 // the least that recording them will need
}

// Budget is what one plan has spent. It is not safe for concurrent use.
type Budget struct {
	pool    *Pool
	wait    func() error
	spent   Cost
	isLarge bool
}

// Open starts a budget for the call that ctx belongs to. It must be closed.
func (p *Pool) Open(ctx context.Context) *Budget {
	return &Budget{pool: p, wait: func() error {
		select {
		case p.largePlan <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}}
}

// Close lets the next large plan go on.
func (b *Budget) Close() {
	if b.isLarge {
		b.isLarge = false
		<-b.pool.largePlan
	}
}

// Replace counts a file at its new cost in place of its old one.
func (b *Budget) Replace(old, now Cost) {
	b.spent.Text += now.Text - old.Text
	b.spent.Journal += now.Journal - old.Journal
}

// Check refuses a plan that has passed a limit, and has a large one wait its turn.
func (b *Budget) Check() error {
	if err := b.Record(b.spent.Journal); err != nil {
		return err
	}
	if limit := max(b.pool.journalBytes, leastText); b.spent.Text > limit {
		return fault.TooLarge.Errorf("this change holds over %d bytes of files; make a smaller change, or raise journal.maxBytes above that", limit)
	}
	if b.spent.Text > large && !b.isLarge {
		if err := b.wait(); err != nil {
			return err
		}
		b.isLarge = true
	}
	return nil
}

// Record refuses a change that needs more of the journal than there is.
func (b *Budget) Record(bytes int64) error {
	if limit := b.pool.journalBytes; bytes > limit {
		return fault.TooLarge.Errorf("undoing this change would take %d bytes of journal or more, over journal.maxBytes (%d); "+
			"make a smaller change, or raise that setting", bytes, limit)
	}
	return nil
}
