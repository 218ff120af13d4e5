package index

import (
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// Sweep is one comparison of the index with the vault. Only one may run at a time.
type Sweep struct {
	ix     *Index
	began  time.Time
	epoch  cache.Epoch
	cached chan []*segment // for the first sweep
}

// BeginSweep must come before the vault is listed. The first time, it starts to
// load the cache meanwhile.
func (ix *Index) BeginSweep() *Sweep {
	s := &Sweep{ix: ix, began: time.Now()}
	if ix.cache == nil {
		return s
	}
	s.epoch = ix.cache.Join()
	if now := ix.current.Load(); now.sweptAt.IsZero() && len(now.parts) == 0 {
		s.cached = make(chan []*segment, 1)
		go func() { s.cached <- ix.load(ix.cache.List()) }()
	}
	return s
}

// load maps the files that are whole, largest first.
func (ix *Index) load(files []cache.Entry) (segments []*segment) {
	ix.mapped.RLock()
	defer ix.mapped.RUnlock()
	if ix.current.Load().closed {
		return nil
	}
	for _, entry := range files {
		file, err := ix.cache.Map(entry.Name)
		var loaded *segment
		if err == nil {
			loaded, err = readSegment(file)
		}
		if err != nil {
			ix.logger.Debug("a file of the index's cache is passed over", "error", err)
			continue
		}
		segments = append(segments, loaded)
	}
	slices.SortStableFunc(segments, func(a, b *segment) int { return b.weight - a.weight })
	return segments
}

// Compare tells which files of a full listing must be Put, and which known
// paths, in no special order, must be Removed.
func (s *Sweep) Compare(listing []File) (stale []File, gone []string) {
	var cached []*segment
	if s.cached != nil {
		cached = <-s.cached
	}
	s.ix.mapped.RLock() // a client may hang up during a sweep
	defer s.ix.mapped.RUnlock()
	if s.ix.current.Load().closed {
		return nil, nil
	}
	if s.cached != nil {
		s.takeCached(cached, listing)
		s.cached = nil
	}
	if slices.ContainsFunc(s.ix.current.Load().parts, part.damaged) {
		s.ix.revise(func(next *snapshot) {
			next.parts, next.incomplete = slices.DeleteFunc(next.parts, part.damaged), true
		})
	}
	return s.ix.current.Load().compare(listing)
}

func (s *snapshot) compare(listing []File) (stale []File, gone []string) {
	unlisted, unknown := make([]postings.Set, len(s.parts)), len(listing)
	for i, p := range s.parts {
		unlisted[i], unknown = p.live.Clone(), unknown-p.live.Count()
	}
	stale = slices.Grow(stale, max(0, unknown))
	for _, f := range listing {
		in, place, found := s.find(f.Path)
		if found {
			unlisted[in].Remove(place)
		}
		if !found || s.parts[in].describe(place) != f || s.parts[in].is(place, isUnread) {
			stale = append(stale, f)
		}
	}
	for i, p := range s.parts {
		for place := range unlisted[i].All {
			gone = append(gone, p.paths[place])
		}
	}
	return stale, gone
}

// takeCached makes live, for each file of the listing, the best cached note of exactly that file.
func (s *Sweep) takeCached(segments []*segment, listing []File) {
	parts := make([]part, len(segments))
	for i, loaded := range segments {
		parts[i] = part{loaded, postings.NewSet(len(loaded.records))}
	}
	for _, f := range listing {
		var best *part
		var bestPlace postings.ID
		for i := range parts {
			p := &parts[i]
			place, found := p.places[f.Path]
			if found && p.describe(place) == f && (best == nil || p.knows(place) > best.knows(bestPlace)) {
				best, bestPlace = p, place
			}
		}
		if best != nil {
			best.live.Add(bestPlace)
		}
	}
	for _, p := range parts {
		if p.live.Count() == 0 {
			p.file.Close() // or Windows would not let this process remove it
		}
	}
	s.ix.revise(func(next *snapshot) { next.parts, next.epoch = parts, s.epoch })
}

// knows ranks notes of one and the same file by how much of its text they have.
func (s *segment) knows(place postings.ID) int {
	switch {
	case s.is(place, isUnread):
		return 0
	case s.is(place, isSupplied):
		return 2
	}
	return 1
}

// Finish says that all that Compare asked for has been committed, or that the
// listing is one that the index is known to match.
func (s *Sweep) Finish() {
	ix := s.ix
	ix.mu.Lock()
	next := *ix.current.Load() // with the same notes, so its views hold
	erased := next.epoch != s.epoch
	next.incomplete, next.epoch, next.sweptAt = false, s.epoch, s.began
	ix.current.Store(&next)
	ix.mu.Unlock()
	ix.tendCache()
	if erased {
		ix.changed()
	}
}

// NeedsSweep reports whether a file of the cache has been damaged since it was mapped.
func (ix *Index) NeedsSweep() bool {
	now, missing := ix.current.Load(), false
	for _, p := range now.parts {
		missing = p.file != nil && !p.file.Check() || missing
	}
	if missing {
		ix.schedule(saveDelay)
	}
	return now.needsSweep()
}

func (s *snapshot) needsSweep() bool {
	return s.incomplete || s.closed || slices.ContainsFunc(s.parts, part.damaged)
}
