// Package index keeps a vault's text in memory and answers searches and
// questions about links, tags and tasks.
//
// Every answer depends only on the files that are present and visible, never on
// the order in which they were added or on what was there before.
package index

import (
	"hash/maphash"
	"path"
	"strings"
	"sync"
)

// File describes a file of the vault. Paths are NFC and times Unix nanoseconds.
type File struct {
	Path                           string
	Size, Modified, Created, Stamp int64
}

// Skipped is a file whose text is not in the index.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type kind uint8

const (
	attachment kind = iota
	markdownNote
	canvasNote
	baseNote
)

func kindOf(name string) kind {
	switch strings.ToLower(path.Ext(name)) {
	case ".md":
		return markdownNote
	case ".canvas":
		return canvasNote
	case ".base":
		return baseNote
	}
	return attachment
}

// HasText reports whether Put wants the file's bytes.
func HasText(path string) bool { return kindOf(path) != attachment }

// Index is safe for concurrent use.
//
// A changed file becomes a new note with a new number, so postings are only ever
// appended to. Its old number is ignored until a compaction clears it away.
type Index struct {
	seed    maphash.Seed
	tallies sync.Pool

	mu      sync.RWMutex
	files   map[string]*entry
	names   fileNames
	notes   []*note // nil where replaced or removed
	sizes   []noteSize
	live    noteSet
	prose   noteSet // notes and canvases, whose names and text are searched
	words   *vocabulary
	links   lists // by linkKey
	tags    tagTable
	skipped map[string]string

	liveCost, deadCost int
	version            uint64 // of the last change
	removal            uint64 // the version at which a path last went
	compactions        uint64
}

// entry stands for a path, through all the versions of its file.
type entry struct {
	path  string
	id    noteID
	since uint64 // the version at which the path appeared
}

// noteSize is what ranking and counting read of every note, kept apart so that it stays in cache.
type noteSize struct{ words, nameWords, tasks, todo, done uint32 }

// lists holds notes, some perhaps dead, in rising order under each key.
type lists map[string][]noteID

func (l lists) add(key string, id noteID) {
	if ids := l[key]; len(ids) == 0 || ids[len(ids)-1] != id {
		// Assigning stores the key anew, and it must not hold on to a note's text.
		l[strings.Clone(key)] = append(ids, id)
	}
}

// New returns an empty index.
func New() *Index {
	seed := maphash.MakeSeed()
	return &Index{
		seed:    seed,
		tallies: sync.Pool{New: func() any { return new(tally) }},
		files:   map[string]*entry{},
		names:   fileNames{},
		words:   newVocabulary(seed),
		links:   lists{},
		skipped: map[string]string{},
	}
}

// Put adds or replaces a file, and keeps data, which is nil unless HasText.
func (ix *Index) Put(f File, data []byte) { ix.put(f, data, "") }

// Skip records a file whose text could not be read. Compare keeps calling it stale.
func (ix *Index) Skip(f File, reason string) {
	if reason == "" {
		reason = "could not be read"
	}
	ix.mu.RLock()
	e := ix.files[f.Path]
	same := e != nil && ix.notes[e.id].File == f && ix.notes[e.id].unread && ix.skipped[f.Path] == reason
	ix.mu.RUnlock()
	if !same {
		ix.put(f, nil, reason)
	}
}

func (ix *Index) put(f File, data []byte, unread string) {
	const keptScratch = 1 << 20
	t := ix.tallies.Get().(*tally)
	t.reset(ix.seed)
	parsed := parse(f, data, t)
	if unread != "" {
		parsed.note.unread, parsed.problem = true, unread
	}
	ix.insert(parsed, t)
	if cap(t.buf) <= keptScratch {
		ix.tallies.Put(t)
	}
}

func (ix *Index) insert(p parsed, t *tally) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.version++
	n := p.note
	e := ix.files[n.Path]
	if e == nil {
		e = &entry{path: n.Path, since: ix.version}
		ix.files[e.path] = e
		ix.names.add(e.path)
	} else {
		ix.retire(e)
	}
	n.Path = e.path
	e.id = ix.number(n, p.size)
	ix.words.add(e.id, t)
	for _, key := range p.linkKeys {
		ix.links.add(key, e.id)
	}
	for _, tag := range p.tags {
		ix.tags.add(tag, e.id)
	}
	if p.problem != "" {
		ix.skipped[e.path] = p.problem
	}
	ix.liveCost += int(n.cost)
	ix.compactIfDue()
}

func (ix *Index) number(n *note, size noteSize) noteID {
	id := noteID(len(ix.notes))
	ix.notes, ix.sizes = append(ix.notes, n), append(ix.sizes, size)
	ix.live, ix.prose = ix.live.grown(len(ix.notes)), ix.prose.grown(len(ix.notes))
	ix.live.add(id)
	if n.searched() {
		ix.prose.add(id)
	}
	return id
}

func (ix *Index) retire(e *entry) {
	cost := int(ix.notes[e.id].cost)
	ix.liveCost -= cost
	ix.deadCost += cost
	ix.notes[e.id] = nil
	ix.live.remove(e.id)
	delete(ix.skipped, e.path)
}

// Remove forgets a file, if it is known.
func (ix *Index) Remove(path string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	e := ix.files[path]
	if e == nil {
		return
	}
	ix.version++
	ix.removal = ix.version
	ix.retire(e)
	e.id = noNote
	delete(ix.files, path)
	ix.names.remove(path)
	ix.compactIfDue()
}

// Compare tells which files of a full listing must be Put, and which known
// paths, in no special order, must be Removed.
func (ix *Index) Compare(listing []File) (stale []File, gone []string) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	unlisted := ix.live.clone()
	for _, f := range listing {
		e := ix.files[f.Path]
		if e != nil {
			unlisted.remove(e.id)
		}
		if e == nil || ix.notes[e.id].File != f || ix.notes[e.id].unread {
			stale = append(stale, f)
		}
	}
	for id := range unlisted.all {
		gone = append(gone, ix.notes[id].Path)
	}
	return stale, gone
}
