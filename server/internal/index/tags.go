package index

import (
	"cmp"
	"math"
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

// Tag is one use of a tag.
type Tag struct {
	Folded string
	At     int32
}

// tagKey is a term of the tag table. Keys sort by folded name, and a note is
// under that of its first spelling of each tag.
func tagKey(folded, spelling string) string { return folded + "\x00" + spelling }

func splitTagKey(key string) (folded, spelling string) {
	folded, spelling, _ = strings.Cut(key, "\x00")
	return folded, spelling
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
	v.withPrefix(tagTable, folded, func(key string, list postings.List) {
		if tag, _ := splitTagKey(key); WithinTag(tag, folded) {
			v.gather(set, list)
		}
	})
	return set
}

// Tagged lists, in order, the notes that have a tag or a child of it.
func (v *View) Tagged(tag string) []string { return v.sortedPaths(v.WithTag(FoldTag(tag))) }

// TagsOf lists a note's distinct tags, without '#', in the order and letter case of their first use.
func (v *View) TagsOf(path string) []string {
	n, found := v.Lookup(path)
	if !found {
		return nil
	}
	var tags []string
	seen := map[string]bool{}
	for _, t := range n.TagsIn(0, math.MaxInt32) {
		if seen[t.Folded] {
			continue
		}
		end := int(t.At)
		for range t.Folded {
			_, size := utf8.DecodeRuneInString(n.PeekText()[end:])
			end += size
		}
		spelling := n.PeekText()[t.At:end]
		if text.Fold(spelling) != t.Folded { // written with escapes, or decomposed
			spelling = t.Folded
		}
		tags, seen[t.Folded] = append(tags, strings.Clone(spelling)), true
	}
	return tags
}

// Tags counts the tags of an area that begin with a prefix, most used first.
// Each has its commonest spelling.
func (v *View) Tags(area Area, prefix string) []TagCount {
	within, prefix := v.In(area), FoldTag(prefix)
	var keys []TagCount // once for each segment that has the key
	v.withPrefix(tagTable, prefix, func(key string, list postings.List) {
		count := 0
		for id := range list.All {
			if within.Has(id) {
				count++
			}
		}
		if count > 0 {
			keys = append(keys, TagCount{key, count})
		}
	})
	slices.SortFunc(keys, func(a, b TagCount) int { return strings.Compare(a.Tag, b.Tag) })
	tags := make([]TagCount, 0, len(keys))
	previous, most := "\x00", 0
	for i, key := range keys {
		if i+1 < len(keys) && keys[i+1].Tag == key.Tag {
			keys[i+1].Count += key.Count
			continue
		}
		folded, spelling := splitTagKey(key.Tag)
		if folded != previous {
			tags, previous, most = append(tags, TagCount{}), folded, 0
		}
		tag := &tags[len(tags)-1]
		if tag.Count += key.Count; key.Count >= most {
			tag.Tag, most = strings.Clone(spelling), key.Count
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

// TagsIn gives the tags that begin within a span of the text.
func (n Note) TagsIn(start, end int) []Tag {
	places := arrayOf[tagPlace](n.fact(tagFact))
	compare := func(t tagPlace, at int) int { return cmp.Compare(int(t.at), at) }
	first, _ := slices.BinarySearchFunc(places, start, compare)
	last, _ := slices.BinarySearchFunc(places, end, compare)
	if first >= last {
		return nil
	}
	var nameStart int32
	if first > 0 {
		nameStart = places[first-1].nameEnd
	}
	names := n.segment.own(n.fact(tagNameFact)[nameStart:places[last-1].nameEnd])
	tags := make([]Tag, last-first)
	for i, place := range places[first:last] {
		length := place.nameEnd - nameStart
		tags[i], names, nameStart = Tag{names[:length], place.at}, names[length:], place.nameEnd
	}
	return tags
}
