// Package index holds what a vault's files say, and answers questions about their
// links, tags, tasks and properties. Package search is built on it.
//
// Notes lie in segments, which never change. A snapshot is a list of segments and
// says which of their notes are live. A Batch of changes becomes a new segment and
// a new snapshot; a query keeps the snapshot that it began with, so neither waits
// for the other. Segments are merged in the background and, given a cache, written
// to files that every process maps.
//
// The cache needs no list of what is current. Each note records its file's size and
// times, so a starting process takes from any segment the notes that match the
// vault's listing, and reads only the other files.
//
// A View is a snapshot as one caller may see it. Every answer depends only on the
// files that are present and visible, never on how the segments came about.
package index

import (
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
)

// File describes a file of the vault. Paths are NFC and times Unix nanoseconds.
type File struct {
	Path                           string
	Size, Modified, Created, Stamp int64
}

// Unsure is a Stamp that no file has, so that the next sweep reads the file again.
const Unsure = -1

// Skipped is a file whose text is not in the index.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

var (
	// ErrNeedsSweep says that Read did not begin, as part of the cache has been lost.
	ErrNeedsSweep = errors.New("the index is being rebuilt")
	// ErrDamaged says that a file of the cache was changed under a Read, whose work is void.
	ErrDamaged = errors.New("the index's cache was damaged while it was being read")
)

// Index is safe for concurrent use.
type Index struct {
	cache  *cache.Folder // nil keeps everything in memory
	logger *slog.Logger

	whole   Scope
	current atomic.Pointer[snapshot]
	mu      sync.Mutex // orders the makers of snapshots, and guards upkeep
	upkeep  upkeep

	saving sync.Mutex
	// A merge in memory holds merging for reading, so that one can wait for them all.
	merging sync.RWMutex
	// Whatever reads a mapped file holds mapped for reading. Only Close ever waits for it.
	mapped sync.RWMutex
}

// New returns an empty index that keeps nothing on disk.
func New() *Index { return Open(nil, slog.New(slog.DiscardHandler)) }

// Open returns an empty index, which its first sweep fills from a cache.
func Open(folder *cache.Folder, logger *slog.Logger) *Index {
	ix := &Index{cache: folder, logger: logger, upkeep: upkeep{busy: map[*segment]bool{}}}
	ix.whole.ix = ix
	ix.current.Store(&snapshot{views: new(sync.Map)})
	return ix
}

// Put adds or replaces one file. See Batch.Put.
func (ix *Index) Put(f File, data []byte) { ix.change(func(b *Batch) { b.Put(f, data) }) }

// Skip records one file whose text could not be read. See Batch.Skip.
func (ix *Index) Skip(f File, reason string) { ix.change(func(b *Batch) { b.Skip(f, reason) }) }

// Remove forgets one file, if it is known.
func (ix *Index) Remove(path string) { ix.change(func(b *Batch) { b.Remove(path) }) }

// Supply gives a file that has no text of its own, such as a PDF, one to search.
// It does nothing unless the index still has exactly that file.
func (ix *Index) Supply(f File, text string) {
	b := ix.Amendment()
	b.add(f, format.Content{Text: text}, "", isSupplied)
	b.Commit()
}

func (ix *Index) change(fill func(*Batch)) {
	b := ix.Batch()
	fill(b)
	b.Commit()
}
