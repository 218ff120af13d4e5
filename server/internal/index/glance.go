package index

import (
	"errors"
	"hash/maphash"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// ErrMissed says that a Glance was asked for more than it holds, so that the answer is void.
var ErrMissed = errors.New("the question needs the whole index")

// Glance stands in, for one search of words, for an index that is still being built.
//
// It has the segments that are ready. Of every other file it keeps only the length
// and the tokens that pass a sieve, which takes a third of the time. The few notes
// whose text is then wanted are read again. Either it answers as the finished index
// will, or it notices that it cannot.
type Glance struct {
	Batch
	of     *Index
	sieve  *terms.Sieve
	reread func(File) []byte
	seed   maphash.Seed

	// Until Commit these are under Batch.mu. Then they belong to the one Read.
	sums     map[string]uint64 // of the skimmed files' bytes
	reopened map[string]*parsed
	spent    int64
	missed   bool
}

// Glance begins with what the index holds now. Its Batch takes what Compare says
// is lacking. reread gives a file's bytes, or nil.
func (ix *Index) Glance(sieve *terms.Sieve, reread func(File) []byte) *Glance {
	g := &Glance{of: ix, sieve: sieve, reread: reread, seed: maphash.MakeSeed(), sums: map[string]uint64{}}
	start := *ix.current.Load()
	start.glance, start.views = g, new(sync.Map)
	g.ix, g.glance = New(), g
	g.ix.current.Store(&start)
	return g
}

// Compare is Sweep.Compare.
func (g *Glance) Compare(listing []File) (stale []File, gone []string) {
	return g.ix.current.Load().compare(listing)
}

// Read is Scope.Read for a scope of the index, after Commit. It can also fail with ErrMissed.
func (g *Glance) Read(scope *Scope, fn func(*View) error) error {
	g.of.mapped.RLock()
	defer g.of.mapped.RUnlock()
	if g.of.current.Load().closed {
		return ErrNeedsSweep
	}
	err := g.ix.Scope(scope.visible).Read(fn)
	if g.missed {
		return ErrMissed
	}
	return err
}

func (g *Glance) skim(f File, data []byte) {
	sum := maphash.Bytes(g.seed, data)
	g.mu.Lock()
	g.sums[f.Path] = sum
	g.need(f.Size < postings.MaxTerms) // the index may refuse it for its many different words
	g.mu.Unlock()
	p := parsers.Get().(*parser)
	content, problem := contentOf(f.Path, data, func(part string) bool { return g.sieve.Covers(p.words.Fold(part, false)) })
	parsers.Put(p)
	g.add(f, content, problem, isSkimmed)
}

// reopen gives a skimmed note whole. It is empty once the glance has missed.
func (g *Glance) reopen(f File) *parsed {
	const kept, share = 64, 4 // beyond that share of the bytes, waiting for the index is quicker
	if note := g.reopened[f.Path]; note != nil {
		return note
	}
	g.spent += f.Size
	if g.need(g.spent <= max(g.expected/share, smallWeight)); g.missed {
		return new(parsed)
	}
	data := g.reread(f)
	if g.need(maphash.Bytes(g.seed, data) == g.sums[f.Path]); g.missed {
		return new(parsed)
	}
	if g.reopened == nil || len(g.reopened) == kept {
		g.reopened = map[string]*parsed{}
	}
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	content, problem := contentOf(f.Path, data, nil)
	g.reopened[f.Path] = p.parse(f, content, problem, 0, g.sieve)
	return g.reopened[f.Path]
}

func (g *Glance) need(met bool) { g.missed = g.missed || !met }

// NeedsCompanionsEverywhere says that a sieve's companions are about to be counted
// in notes that have none of its words, which only a whole index can do.
func (v *View) NeedsCompanionsEverywhere() {
	if v.glance != nil {
		v.glance.need(false)
	}
}
