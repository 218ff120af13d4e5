package index

import (
	"bufio"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// deadTextLife is how long the text of changed and deleted files may stay in a
// segment that is otherwise not worth rewriting.
const deadTextLife = 24 * time.Hour

// Save writes to the cache what it lacks, and reports whether there is a cache that works.
func (ix *Index) Save() bool { return ix.useCache(ix.save) }

// SweepBeforeSaving reports whether the cache has been erased or deleted since the
// last sweep began. Until the next, the index may hold what must not be written back.
func (ix *Index) SweepBeforeSaving() bool {
	return ix.cache != nil && ix.cache.Epoch() != ix.current.Load().epoch
}

// useCache runs one write to the cache, and deals with its failure.
func (ix *Index) useCache(write func() error) bool {
	ix.saving.Lock()
	defer ix.saving.Unlock()
	ix.mu.Lock()
	unusable := ix.cache == nil || ix.upkeep.unusable
	ix.mu.Unlock()
	if unusable {
		return false
	}
	switch err := write(); {
	case err == nil, errors.Is(err, cache.ErrErased), errors.Is(err, ErrDamaged): // the next sweep sees to these
	case errors.Is(err, cache.ErrBusy):
		ix.schedule(time.Second)
	case errors.Is(err, fs.ErrNotExist): // the folder was deleted just then
		ix.schedule(saveDelay)
	default:
		ix.logger.Warn("the index's cache cannot be written, so each start will read the vault again; "+
			"make room or mend the folder's permissions, or set index.cache to false", "error", err)
		ix.mu.Lock()
		ix.upkeep.unusable = true
		ix.mu.Unlock()
		return false
	}
	return true
}

func (ix *Index) save() error {
	if now := ix.current.Load(); len(now.parts) == 0 && (now.sweptAt.IsZero() || len(ix.cache.List()) == 0) {
		return nil
	}
	unlock, err := ix.cache.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if ix.SweepBeforeSaving() {
		return cache.ErrErased
	}
	ix.adopt()
	sweptAt := ix.current.Load().sweptAt
	if err := ix.inRounds(func() (bool, error) { return ix.mergeToFile(worthSaving) }); err != nil {
		return err
	}
	// What was there before the last sweep, and is not used since, is out of date or a duplicate.
	for _, entry := range ix.unusedFiles() {
		if entry.Written.Before(sweptAt) {
			ix.cache.Remove(entry.Name)
		}
	}
	return nil
}

// spill moves a new segment out of memory, and does no other work.
func (ix *Index) spill(sealed *segment) {
	ix.useCache(func() error {
		unlock, err := ix.cache.Lock()
		if err != nil {
			return err
		}
		defer unlock()
		_, err = ix.mergeToFile(func(free []part) []part {
			return slices.DeleteFunc(free, func(p part) bool { return p.segment != sealed })
		})
		return err
	})
}

// mergeToFile puts one new file in place of the parts that pick chooses.
func (ix *Index) mergeToFile(pick func(free []part) []part) (merged bool, err error) {
	inputs, from, release := ix.claim(pick)
	defer release()
	if len(inputs) == 0 {
		return false, nil
	}
	saved, err := ix.write(inputs, from.epoch)
	if err != nil {
		return false, err
	}
	ix.revise(func(next *snapshot) { next.replace(inputs, saved) })
	for _, p := range inputs {
		if p.file != nil {
			p.file.Shed() // it stays mapped until the collector finds it unused
			ix.cache.Remove(p.file.Name)
		}
	}
	return true, nil
}

// unsaved reports whether a part is in no file of the cache, or no longer.
func (p part) unsaved() bool { return p.file == nil || !p.file.Check() }

// reusable reports whether another process could take any note of a part.
func (p part) reusable() bool {
	for place := range p.live.All {
		if p.records[place].stamp != Unsure {
			return true
		}
	}
	return false
}

func worthSaving(parts []part) []part {
	must := map[*segment]bool{}
	for _, p := range parts {
		hasOldDeadText := p.file != nil && p.live.Count() < len(p.records) && time.Since(p.file.Written) > deadTextLife
		must[p.segment] = p.unsaved() || hasOldDeadText
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.damaged() || p.file == nil && !p.reusable() })
	return worthMerging(parts, func(p part) bool { return must[p.segment] })
}

func (ix *Index) write(inputs []part, epoch cache.Epoch) (*segment, error) {
	file, err := ix.cache.Write(epoch, func(w *bufio.Writer) error {
		err := guarded(inputs, func() { writeSegment(w, inputs) })
		// Damage to an input must not get a good checksum.
		for _, p := range inputs {
			if !p.unsaved() {
				p.file.Verify()
			}
			if p.damaged() {
				return ErrDamaged
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return readSegment(file)
}

func (ix *Index) unusedFiles() []cache.Entry {
	parts := ix.current.Load().parts
	return slices.DeleteFunc(ix.cache.List(), func(entry cache.Entry) bool {
		return slices.ContainsFunc(parts, func(p part) bool { return p.file != nil && p.file.Name == entry.Name })
	})
}

// adopt gives up unsaved notes for the same ones in files that other processes have written.
func (ix *Index) adopt() {
	unsaved := map[*segment]bool{}
	for _, p := range ix.current.Load().parts {
		if p.unsaved() && p.reusable() {
			unsaved[p.segment] = true
		}
	}
	if len(unsaved) == 0 {
		return
	}
	for _, theirs := range ix.load(ix.unusedFiles()) {
		ix.revise(func(next *snapshot) {
			next.add(theirs, func(place postings.ID) bool {
				f := theirs.describe(place)
				ours, found := next.note(f.Path)
				same := found && ours.File() == f && f.Stamp != Unsure
				return same && unsaved[ours.segment] && theirs.knows(place) == ours.segment.knows(ours.place)
			})
		})
	}
}

// tendCache marks the cache as in use, and clears away those that are not.
func (ix *Index) tendCache() {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if u := &ix.upkeep; ix.cache != nil && !u.closed && time.Since(u.tended) > time.Hour {
		u.tended = time.Now()
		u.tending.Go(ix.cache.Tend)
	}
}

// Close saves the index, ends the work in the background and unmaps the cache.
// Read fails from then on.
func (ix *Index) Close() {
	ix.mu.Lock()
	u := &ix.upkeep
	if u.closed = true; u.timer != nil {
		u.timer.Stop()
	}
	ix.mu.Unlock()
	u.tending.Wait()
	ix.merging.Lock() // a segment that is being merged would not be saved
	ix.Save()
	ix.merging.Unlock()

	ix.saving.Lock()
	defer ix.saving.Unlock()
	ix.mapped.Lock()
	defer ix.mapped.Unlock()
	ix.revise(func(next *snapshot) { next.parts, next.closed, u.unusable = nil, true, true })
	if ix.cache != nil {
		ix.cache.Unmap()
	}
}
