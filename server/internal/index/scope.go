package index

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Scope is the part of an index that one kind of caller may see.
type Scope struct {
	ix      *Index
	visible func(path string) bool
}

// Scope returns the scope of a caller. visible must always give the same answer
// for a path; nil sees everything.
func (ix *Index) Scope(visible func(path string) bool) *Scope {
	if visible == nil {
		return &ix.whole
	}
	return &Scope{ix, visible}
}

// Read calls fn with the present snapshot, and neither waits for changes nor holds
// them up. It can fail with ErrNeedsSweep or ErrDamaged.
func (s *Scope) Read(fn func(*View) error) (err error) {
	s.ix.mapped.RLock()
	defer s.ix.mapped.RUnlock()
	now := s.ix.current.Load()
	if now.needsSweep() {
		return ErrNeedsSweep
	}
	view, found := now.views.Load(s)
	if !found {
		view, _ = now.views.LoadOrStore(s, s.viewOf(now))
	}
	damage := guarded(now.parts, func() { err = fn(view.(*View)) })
	return cmp.Or(damage, err)
}

// View answers as an index without the hidden files would. It is valid only
// inside Read, but what its methods return may be kept unless they say otherwise.
//
// It numbers the notes of all segments in one row. Each segment begins at a
// multiple of 64, so that a set of the view is the segments' sets end to end.
type View struct {
	*snapshot
	firsts    []postings.ID // of each part
	owners    []uint16      // the part of each 64 numbers
	live      postings.Set
	searched  postings.Set
	meanWords float64
	resolver  Resolver

	order func() []postings.ID // by path
	paths func() []string

	remembered sync.Map
	lastFound  atomic.Int32 // a part
}

func (s *Scope) viewOf(now *snapshot) *View {
	v := &View{snapshot: now}
	words := 0
	for i, p := range now.parts {
		live := p.live.Clone()
		if s.visible != nil {
			visible, _ := p.subset(s, func(path string) (bool, error) { return s.visible(path), nil })
			live.Keep(visible)
		}
		v.firsts = append(v.firsts, postings.ID(v.IDs()))
		v.owners = append(v.owners, slices.Repeat([]uint16{uint16(i)}, len(live))...)
		v.live = append(v.live, live...)
		v.searched = append(v.searched, live.Keep(p.searched)...)
		for place := range live.All {
			words += int(p.lengths[place].Words)
		}
	}
	v.meanWords = float64(words+1) / float64(v.searched.Count()+1)
	v.order = sync.OnceValue(v.sortByPath)
	v.paths = sync.OnceValue(func() []string {
		paths := make([]string, len(v.order()))
		for i, id := range v.order() {
			paths[i] = v.pathOf(id)
		}
		return paths
	})
	v.resolver = Resolver{named: (&nameCache{view: v}).named}
	return v
}

// sortByPath merges the segments' own orders, each into those of the larger ones.
func (v *View) sortByPath() (order []postings.ID) {
	for i, p := range v.parts {
		merged := make([]postings.ID, 0, len(order)+len(p.byPath))
		for _, place := range p.byPath {
			if id := v.firsts[i] + place; v.live.Has(id) {
				near := 1 // between segments of a size, the place is seldom far
				for near < len(order) && v.pathOf(order[near-1]) < p.paths[place] {
					near *= 2
				}
				before := v.seek(order[:min(near, len(order))], p.paths[place])
				merged, order = append(append(merged, order[:before]...), id), order[before:]
			}
		}
		order = append(merged, order...)
	}
	return order
}

// seek counts the notes, sorted by path, that come before a path.
func (v *View) seek(order []postings.ID, path string) int {
	return sort.Search(len(order), func(i int) bool { return v.pathOf(order[i]) >= path })
}

// IDs is the number of note numbers in use.
func (v *View) IDs() int { return 64 * len(v.live) }

// Note gives the note with a number from one of the view's sets.
func (v *View) Note(id postings.ID) Note {
	in := v.owners[id/64]
	return Note{v.parts[in].segment, id - v.firsts[in], id}
}

func (v *View) pathOf(id postings.ID) string { return v.Note(id).Path() }

// Lookup gives the note at exactly this path.
func (v *View) Lookup(path string) (Note, bool) {
	// Files are mostly asked for in order, and neighbours mostly lie in one segment.
	if in := int(v.lastFound.Load()); in < len(v.parts) {
		if place, found := v.parts[in].places[path]; found && v.live.Has(v.firsts[in]+place) {
			return v.Note(v.firsts[in] + place), true
		}
	}
	in, place, found := v.find(path)
	if v.lastFound.Store(int32(in)); !found || !v.live.Has(v.firsts[in]+place) {
		return Note{}, false
	}
	return v.Note(v.firsts[in] + place), true
}

// Remember gives the set that find gave for a key in this view before, or calls it. The caller must not change the set.
func (v *View) Remember(key any, find func() postings.Set) postings.Set {
	set, known := v.remembered.Load(key)
	if !known {
		set, _ = v.remembered.LoadOrStore(key, find())
	}
	return set.(postings.Set)
}

// Resolver resolves links among the visible files. It is valid only inside Read.
func (v *View) Resolver() *Resolver { return &v.resolver }

// Area is a part of the vault, by exact paths. The zero value is all of it.
type Area struct{ Folder, Path string }

// InOrder visits the numbers of an area's files, in order of path.
func (v *View) InOrder(area Area) iter.Seq[postings.ID] {
	if area.Path != "" {
		var only []postings.ID
		if n, found := v.Lookup(area.Path); found && text.InFolder(area.Path, area.Folder) {
			only = append(only, n.id)
		}
		return slices.Values(only)
	}
	order := v.order()
	if area.Folder != "" {
		order = order[v.seek(order, area.Folder+"/"):v.seek(order, area.Folder+"/\xff")]
	}
	return slices.Values(order)
}

// In gives a new set of an area's files.
func (v *View) In(area Area) postings.Set {
	if area == (Area{}) {
		return v.live.Clone()
	}
	set := v.None()
	for id := range v.InOrder(area) {
		set.Add(id)
	}
	return set
}

// None gives a new, empty set.
func (v *View) None() postings.Set { return postings.NewSet(v.IDs()) }

// gather adds the visible notes of a list to set.
func (v *View) gather(set postings.Set, list postings.List) {
	for id := range list.All {
		if v.live.Has(id) {
			set.Add(id)
		}
	}
}

func (v *View) sortedPaths(set postings.Set) []string {
	var paths []string
	for id := range set.All {
		paths = append(paths, v.pathOf(id))
	}
	slices.Sort(paths)
	return paths
}
