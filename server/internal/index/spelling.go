package index

import "unicode/utf8"

// SpelledTags is TagsOf with each tag in the letter case that the note first gives it.
func (v *View) SpelledTags(path string) []string {
	n := v.note(path)
	if n == nil {
		return nil
	}
	var tags []string
	seen := map[string]bool{}
	for _, t := range n.tags {
		if seen[t.folded] {
			continue
		}
		end := int(t.at)
		for range t.folded {
			_, size := utf8.DecodeRuneInString(n.text[end:])
			end += size
		}
		spelling := n.text[t.at:end]
		if foldName(spelling) != t.folded { // written with escapes, or decomposed
			spelling = t.folded
		}
		tags, seen[t.folded] = append(tags, spelling), true
	}
	return tags
}
