package index

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// The tables of a segment.
const (
	wordTable = iota // by token
	linkTable        // by the linkKey of what a note links to
	tagTable         // by tagKey
	nameTable        // by the file's folded base name
	tableCount
)

// segment is some notes and their postings. It never changes.
//
// What every sweep and ranking needs of a note is on the heap. Its body,
// and the tables, lie in a mapped file once the segment has been saved.
type segment struct {
	serial  uint64 // unique in the process
	paths   []string
	records []record
	lengths []terms.Lengths
	byPath  []postings.ID
	tables  [tableCount]postings.Table

	// One of these holds the notes' bodies.
	bodies []body
	file   *cache.File
	glance *Glance // has those of the skimmed notes

	places   map[string]postings.ID // by path
	problems map[postings.ID]string
	all      postings.Set
	searched postings.Set
	weight   int

	// subsets remembers what each scope and each exclusion makes of the paths.
	subsets sync.Map
	derived derivations
}

// record describes a note. It holds only numbers, and is stored as it lies in memory.
type record struct {
	size, modified, created, stamp int64

	textAt, factsAt, propertiesAt uint64 // in the segment's file
	textBytes, propertyBytes      uint32
	factEnds                      [factCount]uint32
	tasks, todo, done             uint32
	flags                         flags
}

type flags uint32

const (
	isSearched flags = 1 << iota
	isReshaped       // see terms.Normalizer
	isUnread         // its bytes could not be had, so each sweep tries again
	isSupplied       // its text came from Supply
	isSkimmed        // for a Glance: it has no body, and only some of its tokens
)

// body is a note's text, its facts, and what appendProperties makes of its frontmatter.
type body struct{ text, facts, properties string }

// weight is roughly what it costs to keep a note, in bytes.
func (r *record) weight() int {
	const fixed = 256
	return fixed + int(r.textBytes) + int(r.factEnds[factCount-1]) + int(r.propertyBytes)
}

func (s *segment) body(id postings.ID) body {
	if s.file == nil {
		return s.bodies[id]
	}
	r := &s.records[id]
	data := asString(s.file.Data)
	return body{data[r.textAt:][:r.textBytes], data[r.factsAt:][:r.factEnds[factCount-1]], data[r.propertiesAt:][:r.propertyBytes]}
}

func (s *segment) describe(id postings.ID) File {
	r := &s.records[id]
	return File{s.paths[id], r.size, r.modified, r.created, r.stamp}
}

func (s *segment) is(id postings.ID, flag flags) bool { return s.records[id].flags&flag != 0 }

var segmentSerial atomic.Uint64

// finish works out what is not stored.
func (s *segment) finish() *segment {
	count := len(s.records)
	s.serial = segmentSerial.Add(1)
	s.places, s.problems = make(map[string]postings.ID, count), map[postings.ID]string{}
	s.all, s.searched = postings.NewSet(count), postings.NewSet(count)
	for i := range s.records {
		id, r := postings.ID(i), &s.records[i]
		s.places[s.paths[id]] = id
		s.weight += r.weight()
		s.all.Add(id)
		if s.is(id, isSearched) {
			s.searched.Add(id)
		}
		if r.factEnds[problemFact] > r.factEnds[problemFact-1] {
			s.problems[id] = strings.Clone(Note{segment: s, place: id}.fact(problemFact))
		}
	}
	return s
}

// subset gives the notes whose paths pass a test, which is made once for each key.
func (s *segment) subset(key any, passes func(path string) (bool, error)) (postings.Set, error) {
	if known, found := s.subsets.Load(key); found {
		return known.(postings.Set), nil
	}
	set := postings.NewSet(len(s.paths))
	for id, path := range s.paths {
		passed, err := passes(path)
		if err != nil {
			return nil, err
		}
		if passed {
			set.Add(postings.ID(id))
		}
	}
	s.subsets.Store(key, set)
	return set, nil
}

// builder makes a segment of parsed notes.
type builder struct {
	segment *segment
	tables  [tableCount]postings.Builder
	weight  int
	// onlyWords leaves the other tables empty.
	onlyWords bool
}

func (b *builder) add(p *parsed, words *terms.Tally) {
	s := b.segment
	s.paths, s.records = append(s.paths, p.path), append(s.records, p.record)
	s.lengths, s.bodies = append(s.lengths, p.lengths), append(s.bodies, p.body)
	b.tables[wordTable].Add(words)
	if b.weight += p.record.weight(); b.onlyWords {
		return
	}
	b.tables[linkTable].AddKeys(p.linkKeys...)
	b.tables[tagTable].AddKeys(p.tagKeys...)
	b.tables[nameTable].AddKeys(text.Fold(baseName(p.path)))
}

func (b *builder) full(mostWeight int) bool {
	crowded := slices.ContainsFunc(b.tables[:], func(t postings.Builder) bool { return t.Terms() > postings.MaxTerms/2 })
	return b.weight > mostWeight || crowded
}

// seal gives the segment, and begins another.
func (b *builder) seal() *segment {
	s := b.segment
	b.segment, b.weight = new(segment), 0
	for i := range b.tables {
		s.tables[i] = b.tables[i].Table()
	}
	s.tables[wordTable].AddFilter()
	s.byPath = orderOf(s.paths)
	return s.finish()
}

// mergeParts makes one segment of the live notes of several, in their order. None may be mapped.
func mergeParts(parts []part) *segment {
	merged, sources := mergeNotes(parts)
	for table := range merged.tables {
		merged.tables[table] = mergeTable(parts, sources, table, nil)
	}
	return merged.finish()
}

// mergeNotes gives a segment without tables, which shares its bodies with the parts, and the notes' new numbers.
func mergeNotes(parts []part) (*segment, []postings.Source) {
	count := 0
	for _, p := range parts {
		count += p.live.Count()
	}
	merged := &segment{
		paths: make([]string, 0, count), records: make([]record, 0, count),
		lengths: make([]terms.Lengths, 0, count), bodies: make([]body, 0, count),
	}
	sources := make([]postings.Source, len(parts))
	for i, p := range parts {
		sources[i].IDs = slices.Repeat([]postings.ID{postings.None}, len(p.records))
		for id := range p.live.All {
			sources[i].IDs[id] = postings.ID(len(merged.records))
			merged.paths, merged.records = append(merged.paths, p.paths[id]), append(merged.records, p.records[id])
			merged.lengths, merged.bodies = append(merged.lengths, p.lengths[id]), append(merged.bodies, p.body(id))
		}
	}
	merged.byPath = orderOf(merged.paths)
	return merged, sources
}

func mergeTable(parts []part, sources []postings.Source, table int, drain func([]byte)) postings.Table {
	if len(parts) == 1 && parts[0].live.Count() == len(parts[0].records) {
		return parts[0].tables[table]
	}
	for i, p := range parts {
		sources[i].Table = &p.tables[table]
	}
	merged := postings.Merge(sources, drain)
	if table == wordTable {
		merged.AddFilter()
	}
	return merged
}

func orderOf(paths []string) []postings.ID {
	order := make([]postings.ID, len(paths))
	for i := range order {
		order[i] = postings.ID(i)
	}
	slices.SortFunc(order, func(a, b postings.ID) int { return strings.Compare(paths[a], paths[b]) })
	return order
}
