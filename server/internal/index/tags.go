package index

import (
	"cmp"
	"slices"
	"strings"
)

// TagCount is a tag, without its '#', and the number of files that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

func foldTag(tag string) string { return foldName(strings.TrimPrefix(strings.TrimSpace(tag), "#")) }

// withinTag reports whether a folded tag is parent or one of its children.
func withinTag(tag, parent string) bool {
	rest, ok := strings.CutPrefix(tag, parent)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(parent, "/"))
}

func (v *View) tagged(folded string) noteSet {
	set := v.none()
	for name, spellings := range v.ix.tags {
		if withinTag(name, folded) {
			for _, ids := range spellings {
				v.gather(set, ids)
			}
		}
	}
	return set
}

// Tagged lists, in order, the notes that have a tag or a child of it.
func (v *View) Tagged(tag string) []string { return v.sortedPaths(v.tagged(foldTag(tag))) }

// TagsOf lists a note's distinct tags, in lower case and without '#', in the order of first use.
func (v *View) TagsOf(path string) []string {
	n := v.note(path)
	if n == nil {
		return nil
	}
	var tags []string
	seen := map[string]bool{}
	for _, t := range n.tags {
		if !seen[t.folded] {
			seen[t.folded] = true
			tags = append(tags, t.folded)
		}
	}
	return tags
}

// Tags counts the tags of an area that begin with a prefix, most used first.
// Each has its commonest spelling.
func (v *View) Tags(area Area, prefix string) []TagCount {
	within, prefix := v.notesIn(area), foldTag(prefix)
	var tags []TagCount
	for name, spellings := range v.ix.tags {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		var tag TagCount
		most := 0
		for spelling, ids := range spellings {
			count := 0
			for _, id := range ids {
				if within.has(id) {
					count++
				}
			}
			if tag.Count += count; count > most || count == most && spelling > tag.Tag {
				tag.Tag, most = spelling, count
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

// tagsIn gives the tags that begin within a span.
func (n *note) tagsIn(start, end int) []tag {
	compare := func(t tag, at int) int { return cmp.Compare(int(t.at), at) }
	first, _ := slices.BinarySearchFunc(n.tags, start, compare)
	last, _ := slices.BinarySearchFunc(n.tags, end, compare)
	return n.tags[first:last]
}
