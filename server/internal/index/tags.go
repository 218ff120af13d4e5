package index

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// TagCount is a tag, without its '#', and the number of files that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

// tagTable holds the notes, some perhaps dead, that use each spelling of each tag.
type tagTable struct {
	all    []knownTag
	places map[string]int // in all, by folded name
}

type knownTag struct {
	folded    string
	spellings []tagSpelling
}

type tagSpelling struct {
	text  string
	notes []postings.ID
}

// add copies the names that it keeps, so as not to hold on to a note's text.
func (t *tagTable) add(tag spelledTag, id postings.ID) {
	place, known := t.places[tag.folded]
	if !known {
		if t.places == nil {
			t.places = map[string]int{}
		}
		place = len(t.all)
		t.all = append(t.all, knownTag{folded: strings.Clone(tag.folded)})
		t.places[t.all[place].folded] = place
	}
	spellings := &t.all[place].spellings
	at := slices.IndexFunc(*spellings, func(s tagSpelling) bool { return s.text == tag.spelling })
	if at < 0 {
		at, *spellings = len(*spellings), append(*spellings, tagSpelling{text: strings.Clone(tag.spelling)})
	}
	(*spellings)[at].notes = append((*spellings)[at].notes, id)
}

// FoldTag gives the form in which tags are compared, without '#'.
func FoldTag(tag string) string { return text.Fold(strings.TrimPrefix(strings.TrimSpace(tag), "#")) }

// WithinTag reports whether a folded tag is parent or one of its children.
func WithinTag(tag, parent string) bool {
	rest, ok := strings.CutPrefix(tag, parent)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(parent, "/"))
}

// WithTag gives a new set of the notes that have a folded tag or a child of it.
func (v *View) WithTag(folded string) postings.Set {
	set := v.None()
	for _, known := range v.ix.tags.all {
		if WithinTag(known.folded, folded) {
			for _, spelling := range known.spellings {
				v.gather(set, spelling.notes)
			}
		}
	}
	return set
}

// Tagged lists, in order, the notes that have a tag or a child of it.
func (v *View) Tagged(tag string) []string { return v.sortedPaths(v.WithTag(FoldTag(tag))) }

// TagsOf lists a note's distinct tags, without '#', in the order and letter case of their first use.
func (v *View) TagsOf(path string) []string {
	n := v.note(path)
	if n == nil {
		return nil
	}
	var tags []string
	seen := map[string]bool{}
	for _, t := range n.tags {
		if seen[t.Folded] {
			continue
		}
		end := int(t.At)
		for range t.Folded {
			_, size := utf8.DecodeRuneInString(n.text[end:])
			end += size
		}
		spelling := n.text[t.At:end]
		if text.Fold(spelling) != t.Folded { // written with escapes, or decomposed
			spelling = t.Folded
		}
		tags, seen[t.Folded] = append(tags, spelling), true
	}
	return tags
}

// Tags counts the tags of an area that begin with a prefix, most used first.
// Each has its commonest spelling.
func (v *View) Tags(area Area, prefix string) []TagCount {
	within, prefix := v.In(area), FoldTag(prefix)
	tags := make([]TagCount, 0, len(v.ix.tags.all))
	for _, known := range v.ix.tags.all {
		if !strings.HasPrefix(known.folded, prefix) {
			continue
		}
		var tag TagCount
		most := 0
		for _, spelling := range known.spellings {
			count := 0
			for _, id := range spelling.notes {
				if within.Has(id) {
					count++
				}
			}
			if tag.Count += count; count > most || count == most && spelling.text > tag.Tag {
				tag.Tag, most = spelling.text, count
			}
		}
		if tag.Count > 0 {
			tags = append(tags, tag)
		}
	}
	slices.SortFunc(tags, byCount)
	return tags
}

func byCount(a, b TagCount) int {
	if a.Count != b.Count {
		return cmp.Compare(b.Count, a.Count)
	}
	return strings.Compare(a.Tag, b.Tag)
}

// TagsIn gives the tags that begin within a span.
func (note Note) TagsIn(start, end int) []Tag {
	n := note.n
	compare := func(t Tag, at int) int { return cmp.Compare(int(t.At), at) }
	first, _ := slices.BinarySearchFunc(n.tags, start, compare)
	last, _ := slices.BinarySearchFunc(n.tags, end, compare)
	return n.tags[first:last]
}
