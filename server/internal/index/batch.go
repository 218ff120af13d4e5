package index

import (
	"cmp"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// Batch collects changes to different files, from any number of goroutines, each
// of which builds a segment of its own. A large batch shows in part before Commit.
type Batch struct {
	ix        *Index
	spills    bool
	expected  int64
	amends    bool
	glance    *Glance // set if the batch is a glance's own
	published atomic.Bool

	mu      sync.Mutex
	idle    []*builder
	removed []string
}

// Batch returns an empty batch.
func (ix *Index) Batch() *Batch { return &Batch{ix: ix} }

// Amendment returns a batch for work that finishes late. A file put in it takes
// effect only if the index then has one of the same size and times.
func (ix *Index) Amendment() *Batch { return &Batch{ix: ix, amends: true} }

// Expect says, before any Put, how many bytes are to come. A batch too large to
// keep in memory then writes its segments to the cache as it goes.
func (b *Batch) Expect(bytes int64) {
	b.expected, b.spills = bytes, b.ix.cache != nil && bytes > spillBytes
}

const spillBytes = 8 << 20

// segmentWeight bounds the memory of each builder. Segments that stay in memory anyway are better few.
func (b *Batch) segmentWeight() int {
	switch {
	case b.glance != nil:
		return 1 << 20
	case b.spills:
		return 4 << 20
	}
	return 32 << 20
}

// Put adds or replaces a file, and keeps data, which is nil unless format.HasText. A glance only borrows it.
func (b *Batch) Put(f File, data []byte) {
	if b.glance != nil && format.HasText(f.Path) {
		b.glance.skim(f, data)
		return
	}
	content, problem := contentOf(f.Path, data, nil)
	b.add(f, content, problem, 0)
}

// Skip records a file whose text could not be read. Each sweep calls it stale.
func (b *Batch) Skip(f File, reason string) {
	reason = cmp.Or(reason, "could not be read")
	n, found := b.ix.current.Load().note(f.Path)
	if found && n.File() == f && n.segment.is(n.place, isUnread) && n.segment.problems[n.place] == reason {
		return
	}
	b.add(f, format.Content{}, reason, isUnread)
}

// Remove forgets a file, if it is known.
func (b *Batch) Remove(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.removed = append(b.removed, path)
}

func (b *Batch) add(f File, content format.Content, problem string, marks flags) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	var sieve *terms.Sieve
	if b.glance != nil {
		sieve = b.glance.sieve
	}
	note := p.parse(f, content, problem, marks, sieve)
	builder := b.takeBuilder()
	if builder.add(note, &p.words); builder.full(b.segmentWeight()) {
		sealed := builder.seal()
		if b.publish(nil, sealed); b.spills {
			b.ix.spill(sealed)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, builder)
}

// takeBuilder prefers the one last put back, which is most often this goroutine's own.
func (b *Batch) takeBuilder() *builder {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.idle) == 0 {
		return &builder{segment: new(segment), onlyWords: b.glance != nil}
	}
	last := b.idle[len(b.idle)-1]
	b.idle = b.idle[:len(b.idle)-1]
	return last
}

// Commit publishes the changes. Nothing may be added meanwhile.
func (b *Batch) Commit() {
	if len(b.idle)+len(b.removed) > 0 {
		segments := make([]*segment, len(b.idle))
		var sealing sync.WaitGroup
		for i, builder := range b.idle {
			sealing.Go(func() { segments[i] = builder.seal() })
		}
		sealing.Wait()
		b.publish(b.removed, segments...)
		b.idle, b.removed = nil, nil
	} else if !b.published.Load() {
		return
	}
	if b.glance != nil {
		return // nothing of it is merged or saved
	}
	if b.ix.changed(); b.spills {
		b.ix.schedule(settleDelay)
		debug.FreeOSMemory() // the builders', before the query that has waited maps the new files
	}
}

func (b *Batch) publish(removed []string, segments ...*segment) {
	b.published.Store(true)
	b.ix.revise(func(next *snapshot) {
		for _, path := range removed {
			if !b.amends { // it may have come back since
				next.remove(path)
			}
		}
		for _, added := range segments {
			added.glance = b.glance
			next.add(added, func(place postings.ID) bool {
				if !b.amends {
					return true
				}
				old, found := next.note(added.paths[place])
				return found && old.File() == added.describe(place)
			})
		}
	})
}
