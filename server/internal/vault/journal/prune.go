package journal

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Limits say when old changes are forgotten.
type Limits struct {
	MaxAge   time.Duration
	MaxBytes int64
}

// usage lets most writes skip measuring the folder.
type usage struct {
	bytes    int64
	measured time.Time
}

// headerBytes is a generous guess at a header's size per file.
const headerBytes = 600

// pruneIfDue forgets the oldest changes, but never the one just made. A failure
// only leaves the journal larger, and the next pruning tries again.
func (j *Journal) pruneIfDue(latest *Entry) {
	j.usage.bytes += latest.Size() + int64(max(1, len(latest.Files)))*headerBytes
	if j.usage.bytes <= j.limits.MaxBytes && time.Since(j.usage.measured) < min(time.Minute, j.limits.MaxAge) {
		return
	}
	files, err := j.closedFiles()
	if err != nil {
		return
	}
	j.usage = usage{measured: time.Now()}
	// Stopping short of the limit leaves room for many writes before the next pruning.
	room, full := j.limits.MaxBytes/10*9, false
	for _, file := range slices.Backward(files) {
		info, err := file.Info()
		if err != nil {
			continue
		}
		full = full || j.usage.bytes+info.Size() > room
		if (full || time.Since(info.ModTime()) > j.limits.MaxAge) && file.Name() != latest.ID+entrySuffix {
			_ = os.Remove(filepath.Join(j.dir, file.Name()))
		} else {
			j.usage.bytes += info.Size()
		}
	}
}

// commitErasing closes a change that holds hard deletes, having erased those
// files' bytes from it and from every earlier change, under any earlier name.
func (j *Journal) commitErasing(entry *Entry) error {
	erased := map[string]bool{}
	for _, file := range entry.Files {
		if file.To == "" {
			erased[store.Fold(file.From)] = true
		}
	}
	earlier, err := j.Entries()
	if err != nil {
		return err
	}
	for header := range earlier {
		if !erase(header, erased) {
			continue
		}
		// Removing needs no space and no readable contents, so it is the fallback.
		if old, err := j.Load(header.ID); err == nil && erase(old, erased) && j.rewrite(old) == nil {
			_ = os.Chtimes(j.pathOf(old.ID), old.Time, old.Time)
		} else if err := os.Remove(j.pathOf(header.ID)); err != nil {
			return err
		}
	}
	closed := *entry
	closed.Files = slices.Clone(entry.Files)
	erase(&closed, erased)
	if err := j.rewrite(&closed); err != nil {
		return err
	}
	_ = j.removeOpen() // the change counts now; the next writer finishes this
	return nil
}

// erase drops the bytes of the named files from entry, and adds their other names.
func erase(entry *Entry, names map[string]bool) (found bool) {
	for i, file := range entry.Files {
		from, to := store.Fold(file.From), store.Fold(file.To)
		if !names[from] && !names[to] {
			continue
		}
		if from != "" && names[to] {
			names[from] = true
		}
		entry.Files[i] = File{From: file.From, To: file.To, Before: file.Before, After: file.After}
		entry.Permanent, found = true, true
	}
	return found
}
