package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Scope is the part of an index that one kind of caller may see. It catches up
// with the index when it is read, asking only about the files that have changed.
type Scope struct {
	ix      *Index
	visible func(path string) bool

	mu          sync.Mutex
	view        View
	version     uint64
	compactions uint64
	judged      int // notes below this number have been put to visible
	excluded    exclusion
}

// View answers as an index without the hidden files would. It is valid only
// inside Read, but what its methods return may be kept.
type View struct {
	ix        *Index
	scope     *Scope
	live      postings.Set
	prose     postings.Set
	meanWords float64
	entries   []*entry // by path
	paths     []string
	resolver  Resolver
}

// Scope returns the view of a caller. visible must always give the same answer
// for a path; nil sees everything.
func (ix *Index) Scope(visible func(path string) bool) *Scope {
	s := &Scope{ix: ix, visible: visible}
	s.view = View{ix: ix, scope: s, resolver: Resolver{names: ix.names}}
	if visible != nil {
		s.view.resolver.visible = func(path string) bool { return s.view.note(path) != nil }
	}
	return s
}

// Read calls fn while the index stands still. fn must not change the index or call Read.
func (s *Scope) Read(fn func(*View) error) error {
	s.ix.mu.RLock()
	defer s.ix.mu.RUnlock()
	s.catchUp()
	return fn(&s.view)
}

// catchUp may change the view in place: if the index has changed, every reader
// of the old view has left.
func (s *Scope) catchUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	ix, v := s.ix, &s.view
	if s.version == ix.version {
		return
	}
	if s.compactions != ix.compactions {
		s.compactions, s.judged, v.live, s.excluded = ix.compactions, 0, nil, exclusion{}
	}
	v.live = v.live.Grown(len(ix.notes))
	var added []*entry
	for ; s.judged < len(ix.notes); s.judged++ {
		if n := ix.notes[s.judged]; n != nil && (s.visible == nil || s.visible(n.Path)) {
			v.live.Add(postings.ID(s.judged))
			if e := ix.files[n.Path]; e.since > s.version {
				added = append(added, e)
			}
		}
	}
	v.prose = v.live.Keep(ix.live).Clone().Keep(ix.prose)
	words := 0
	for id := range v.prose.All {
		words += int(ix.sizes[id].Words)
	}
	v.meanWords = float64(words+1) / float64(v.prose.Count()+1)
	if len(added) > 0 || ix.removal > s.version {
		v.reorder(added)
	}
	s.version = ix.version
}

// reorder merges new paths into the sorted ones, and drops those that went.
func (v *View) reorder(added []*entry) {
	slices.SortFunc(added, func(a, b *entry) int { return strings.Compare(a.path, b.path) })
	kept := slices.DeleteFunc(v.entries, func(e *entry) bool { return e.id == postings.None })
	v.entries = make([]*entry, 0, len(kept)+len(added))
	for _, e := range added {
		at, _ := slices.BinarySearchFunc(kept, e.path, func(e *entry, path string) int { return strings.Compare(e.path, path) })
		v.entries, kept = append(append(v.entries, kept[:at]...), e), kept[at:]
	}
	v.entries = append(v.entries, kept...)
	v.paths = make([]string, len(v.entries))
	for i, e := range v.entries {
		v.paths[i] = e.path
	}
}

// note returns the visible file at a path, or nil.
func (v *View) note(path string) *note {
	if e := v.ix.files[path]; e != nil && v.live.Has(e.id) {
		return v.ix.notes[e.id]
	}
	return nil
}

// Paths lists every file in order. The caller must not change the list.
func (v *View) Paths() []string { return v.paths }

// Resolver resolves links among the visible files. It is valid only inside Read.
func (v *View) Resolver() *Resolver { return &v.resolver }

// File describes the file at exactly this path.
func (v *View) File(path string) (File, bool) {
	if n := v.note(path); n != nil {
		return n.File, true
	}
	return File{}, false
}

// Properties gives a note's frontmatter, which the caller must not change.
func (v *View) Properties(path string) markdown.Properties {
	if n := v.note(path); n != nil {
		return n.properties
	}
	return nil
}

// Skipped lists, in order, the files whose text is missing from every answer.
func (v *View) Skipped() []Skipped {
	var skipped []Skipped
	for path, reason := range v.ix.skipped {
		if v.note(path) != nil {
			skipped = append(skipped, Skipped{path, reason})
		}
	}
	slices.SortFunc(skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return skipped
}

// Area is a part of the vault, by exact paths. The zero value is all of it.
type Area struct{ Folder, Path string }

func (v *View) entriesIn(area Area) []*entry {
	entries, key := v.entries, func(e *entry) string { return e.path }
	if area.Folder != "" {
		entries = withPrefix(entries, area.Folder+"/", key)
	}
	if area.Path != "" {
		if entries = withPrefix(entries, area.Path, key); len(entries) == 0 || entries[0].path != area.Path {
			return nil
		}
		return entries[:1]
	}
	return entries
}

func (v *View) In(area Area) postings.Set {
	if area == (Area{}) {
		return v.live.Clone()
	}
	set := v.None()
	for _, e := range v.entriesIn(area) {
		set.Add(e.id)
	}
	return set
}

func (v *View) None() postings.Set { return postings.NewSet(len(v.ix.notes)) }

// gather adds the visible notes of a list to set.
func (v *View) gather(set postings.Set, ids []postings.ID) {
	for _, id := range ids {
		if v.live.Has(id) {
			set.Add(id)
		}
	}
}

func (v *View) sortedPaths(set postings.Set) []string {
	var paths []string
	for id := range set.All {
		paths = append(paths, v.ix.notes[id].Path)
	}
	slices.Sort(paths)
	return paths
}
