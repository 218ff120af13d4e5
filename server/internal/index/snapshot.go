package index

import (
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// snapshot is the index at one moment: some segments, and which of their notes are
// live. No two live notes have one path. It never changes once it is published.
type snapshot struct {
	parts []part
	// incomplete is set from the loss of a segment to the end of the sweep that reads its files again.
	incomplete bool
	closed     bool
	// epoch and sweptAt are from the start of the last whole sweep.
	epoch   cache.Epoch
	sweptAt time.Time
	glance  *Glance // set if it is no snapshot of a whole index

	views *sync.Map // by scope
}

// part is a segment, and those of its notes that have not been replaced or removed.
type part struct {
	*segment
	live postings.Set
}

func (p part) liveWeight() (weight int) {
	for id := range p.live.All {
		weight += p.records[id].weight()
	}
	return weight
}

// find gives the live note at a path, and its part.
func (s *snapshot) find(path string) (in int, place postings.ID, found bool) {
	for in, p := range s.parts {
		if place, found := p.places[path]; found && p.live.Has(place) {
			return in, place, true
		}
	}
	return 0, 0, false
}

// note is find for a caller that needs no view.
func (s *snapshot) note(path string) (Note, bool) {
	in, place, found := s.find(path)
	if !found {
		return Note{}, false
	}
	return Note{segment: s.parts[in].segment, place: place}, true
}

// revise publishes the snapshot that change makes of a copy of the present one.
func (ix *Index) revise(change func(next *snapshot)) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	next := *ix.current.Load()
	next.parts, next.views = slices.Clone(next.parts), new(sync.Map)
	for i := range next.parts {
		next.parts[i].live = next.parts[i].live.Clone()
	}
	change(&next)
	next.parts = slices.DeleteFunc(next.parts, func(p part) bool { return p.live.Count() == 0 })
	slices.SortStableFunc(next.parts, func(a, b part) int { return len(b.records) - len(a.records) })
	ix.current.Store(&next)
}

func (s *snapshot) remove(path string) {
	if in, place, found := s.find(path); found {
		s.parts[in].live.Remove(place)
	}
}

// add brings in the notes of a segment that take accepts, each in place of any at its path.
func (s *snapshot) add(added *segment, take func(place postings.ID) bool) {
	live := postings.NewSet(len(added.records))
	for path, place := range added.places {
		if take(place) {
			s.remove(path)
			live.Add(place)
		}
	}
	s.parts = append(s.parts, part{added, live})
}

// replace puts merged, which mergeParts made of inputs, in their place. The notes
// that have changed meanwhile are dead in it from the start.
func (s *snapshot) replace(inputs []part, merged *segment) {
	live, next := postings.NewSet(len(merged.records)), postings.ID(0)
	for _, input := range inputs {
		at := slices.IndexFunc(s.parts, func(p part) bool { return p.segment == input.segment })
		for place := range input.live.All {
			if at >= 0 && s.parts[at].live.Has(place) {
				live.Add(next)
			}
			next++
		}
		if at >= 0 {
			s.parts = slices.Delete(s.parts, at, at+1)
		}
	}
	s.parts = append(s.parts, part{merged, live})
}

func (p part) damaged() bool { return p.file != nil && p.file.Damaged() }

// guarded runs read, which may touch the mapped files of parts. It gives ErrDamaged,
// and no crash, if someone cuts one short or overwrites it meanwhile.
func guarded(parts []part, read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		fault, faulted := cause.(interface{ Addr() uintptr })
		for _, p := range parts {
			if p.file == nil {
				continue
			}
			p.file.Check()
			if p.file.Verify(); faulted && p.file.Holds(fault.Addr()) {
				p.file.Condemn()
			}
		}
		if err = ErrDamaged; !slices.ContainsFunc(parts, part.damaged) {
			panic(cause)
		}
	}()
	read()
	// This also keeps the files mapped until read is done.
	if slices.ContainsFunc(parts, func(p part) bool { return p.file != nil && !p.file.Intact() }) {
		return ErrDamaged
	}
	return nil
}
