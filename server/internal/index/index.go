// Package index keeps a vault's text in memory and answers searches and
// questions about links, tags and tasks.
//
// Every answer depends only on the files that are present and visible, never on
// the order in which they were added or on what was there before.
package index

import (
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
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

// Index is safe for concurrent use.
//
// A changed file becomes a new note with a new number, so postings are only ever
// appended to. Its old number is ignored until a compaction clears it away.
type Index struct {
	tallies sync.Pool

	mu      sync.RWMutex
	files   map[string]*entry
	names   fileNames
	notes   []*note // nil where replaced or removed
	sizes   []noteSize
	live    postings.Set
	prose   postings.Set // notes and canvases, whose names and text are searched
	words   *postings.Vocabulary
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
	id    postings.ID
	since uint64 // the version at which the path appeared
}

// noteSize is what ranking and counting read of every note, kept apart so that it stays in cache.
type noteSize struct {
	terms.Lengths
	tasks, todo, done uint32
}

// lists holds notes, some perhaps dead, in rising order under each key.
type lists map[string][]postings.ID

func (l lists) add(key string, id postings.ID) {
	if ids := l[key]; len(ids) == 0 || ids[len(ids)-1] != id {
		// Assigning stores the key anew, and it must not hold on to a note's text.
		l[strings.Clone(key)] = append(ids, id)
	}
}

// New returns an empty index.
func New() *Index {
	return &Index{
		tallies: sync.Pool{New: func() any { return new(terms.Tally) }},
		files:   map[string]*entry{},
		names:   fileNames{},
		words:   postings.NewVocabulary(),
		links:   lists{},
		skipped: map[string]string{},
	}
}

// Put adds or replaces a file, and keeps data, which is nil unless format.HasText.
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
	t := ix.tallies.Get().(*terms.Tally)
	parsed := parse(f, data, t)
	if unread != "" {
		parsed.note.unread, parsed.problem = true, unread
	}
	ix.insert(parsed, t)
	ix.tallies.Put(t)
}

func (ix *Index) insert(p parsed, t *terms.Tally) {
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
	ix.words.Add(e.id, t)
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

func (ix *Index) number(n *note, size noteSize) postings.ID {
	id := postings.ID(len(ix.notes))
	ix.notes, ix.sizes = append(ix.notes, n), append(ix.sizes, size)
	ix.live, ix.prose = ix.live.Grown(len(ix.notes)), ix.prose.Grown(len(ix.notes))
	ix.live.Add(id)
	if n.searched {
		ix.prose.Add(id)
	}
	return id
}

func (ix *Index) retire(e *entry) {
	cost := int(ix.notes[e.id].cost)
	ix.liveCost -= cost
	ix.deadCost += cost
	ix.notes[e.id] = nil
	ix.live.Remove(e.id)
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
	e.id = postings.None
	delete(ix.files, path)
	ix.names.remove(path)
	ix.compactIfDue()
}

// Compare tells which files of a full listing must be Put, and which known
// paths, in no special order, must be Removed.
func (ix *Index) Compare(listing []File) (stale []File, gone []string) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	unlisted := ix.live.Clone()
	for _, f := range listing {
		e := ix.files[f.Path]
		if e != nil {
			unlisted.Remove(e.id)
		}
		if e == nil || ix.notes[e.id].File != f || ix.notes[e.id].unread {
			stale = append(stale, f)
		}
	}
	for id := range unlisted.All {
		gone = append(gone, ix.notes[id].Path)
	}
	return stale, gone
}
