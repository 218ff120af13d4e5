package index

import (
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	// Segments up to this weight are merged in memory as soon as there are a few.
	smallWeight = 1 << 20
	fewSmall    = 6
	// With this many, the background has fallen behind and the writer does the work.
	manySmall = 24
	// mostMerged bounds the time and memory of one merge, however large the vault.
	mostMerged = 64 << 20

	// settleDelay lets the answer that waited for a large change go first.
	settleDelay = 250 * time.Millisecond
	// saveDelay gathers small changes. To lose them costs the next process a few reads.
	saveDelay = 30 * time.Second
)

// upkeep is the state of the work in the background.
type upkeep struct {
	busy    map[*segment]bool // being merged
	timer   *time.Timer
	due     time.Time // of timer, or zero
	tended  time.Time
	tending sync.WaitGroup
	// unusable is set once the cache has failed, and closed after Close.
	unusable, closed bool
}

func (p part) small() bool { return p.file == nil && p.weight <= smallWeight }

// changed sets off the merging and saving that a new snapshot calls for.
func (ix *Index) changed() {
	small, large, saved := 0, false, 0
	for _, p := range ix.current.Load().parts {
		switch {
		case p.small():
			small++
		case p.file == nil:
			large = true
		default:
			saved++
		}
	}
	if small >= manySmall {
		ix.mergeInMemory(part.small)
	} else if small >= fewSmall {
		go ix.mergeInMemory(part.small)
	}
	if large || saved == 0 && ix.cache != nil {
		ix.schedule(settleDelay)
	} else if ix.cache != nil {
		ix.schedule(saveDelay)
	}
}

// schedule has settle called within a delay.
func (ix *Index) schedule(delay time.Duration) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	u, due := &ix.upkeep, time.Now().Add(delay)
	if u.closed || !u.due.IsZero() && u.due.Before(due) {
		return
	}
	if u.due = due; u.timer != nil {
		u.timer.Stop()
	}
	u.timer = time.AfterFunc(delay, func() {
		ix.mu.Lock()
		u.due = time.Time{}
		ix.mu.Unlock()
		ix.settle()
	})
}

// settle saves what is in memory or, without a cache, merges it.
func (ix *Index) settle() {
	const worthReturning = 8 << 20
	weights := map[uint64]int{} // not the segments themselves, which must be free to go
	for _, p := range ix.current.Load().parts {
		weights[p.serial] = p.weight
	}
	if !ix.Save() {
		ix.mergeInMemory(func(p part) bool { return p.file == nil })
	}
	for _, kept := range ix.current.Load().parts {
		delete(weights, kept.serial)
	}
	merged := 0
	for _, weight := range weights {
		merged += weight
	}
	if merged > worthReturning {
		debug.FreeOSMemory() // an idle process would take minutes to
	}
}

// worthMerging picks the parts that must be written or are a third dead, and then the
// lightest, up to the last that those before it rival. So weights grow geometrically:
// there are few segments, and a note is copied a few times in all.
func worthMerging(parts []part, must func(part) bool) []part {
	const leastWeight = 32 << 10
	ranks := map[*segment]int{} // 0 for those that are due
	for _, p := range parts {
		if weight := p.liveWeight(); !must(p) && p.weight <= weight+weight/2 {
			ranks[p.segment] = weight
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return ranks[a.segment] - ranks[b.segment] })
	count, before := 0, 0
	for i, p := range parts {
		weight := p.liveWeight()
		if i > 0 && before+weight > mostMerged {
			break
		}
		if rivalled := i > 0 && weight <= max(2*before, leastWeight); rivalled || ranks[p.segment] == 0 {
			count = i + 1
		}
		before += weight
	}
	return parts[:count]
}

// inRounds repeats a merge until it finds no work. Changes that keep coming cannot hold it for long.
func (ix *Index) inRounds(merge func() (merged bool, err error)) error {
	for range ix.current.Load().parts {
		if merged, err := merge(); !merged {
			return err
		}
	}
	return nil
}

// claim reserves for one merge the parts that pick chooses among those that no other has.
func (ix *Index) claim(pick func(free []part) []part) (inputs []part, from *snapshot, release func()) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	from, busy := ix.current.Load(), ix.upkeep.busy
	inputs = pick(slices.DeleteFunc(slices.Clone(from.parts), func(p part) bool { return busy[p.segment] }))
	for _, p := range inputs {
		busy[p.segment] = true
	}
	return inputs, from, func() {
		ix.mu.Lock()
		defer ix.mu.Unlock()
		for _, p := range inputs {
			delete(busy, p.segment)
		}
	}
}

// mergeInMemory merges those worth it among the eligible parts, none of which may be mapped.
func (ix *Index) mergeInMemory(eligible func(part) bool) {
	ix.merging.RLock()
	defer ix.merging.RUnlock()
	pick := func(free []part) []part {
		free = slices.DeleteFunc(free, func(p part) bool { return !eligible(p) })
		return worthMerging(free, func(part) bool { return false })
	}
	_ = ix.inRounds(func() (bool, error) { return ix.merge(pick), nil })
}

// Compact merges all that is in memory into one segment, now.
func (ix *Index) Compact() {
	ix.merging.Lock()
	defer ix.merging.Unlock()
	ix.merge(func(free []part) []part { return slices.DeleteFunc(free, func(p part) bool { return p.file != nil }) })
}

func (ix *Index) merge(pick func(free []part) []part) bool {
	inputs, _, release := ix.claim(pick)
	defer release()
	if len(inputs) > 0 {
		merged := mergeParts(inputs)
		ix.revise(func(next *snapshot) { next.replace(inputs, merged) })
	}
	return len(inputs) > 0
}
