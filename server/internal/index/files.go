package index

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// Paths lists every file in order. The caller must not change the list.
func (v *View) Paths() []string { return v.paths() }

// File describes the file at exactly this path.
func (v *View) File(path string) (File, bool) {
	if n, found := v.Lookup(path); found {
		return n.File(), true
	}
	return File{}, false
}

// Properties gives a note's frontmatter.
func (v *View) Properties(path string) markdown.Properties {
	if n, found := v.Lookup(path); found {
		return n.Properties()
	}
	return nil
}

// CountProperties adds an area's notes to a census.
func (v *View) CountProperties(area Area, census *markdown.PropertyCensus) {
	var properties markdown.Properties // the census copies what it keeps, so each note's may overwrite the last's
	for id := range v.In(area).All {
		if _, b := v.Note(id).content(); b.properties != "" {
			d := decoder(b.properties)
			properties = d.properties(properties)
			census.Add(properties)
		}
	}
}

// Text gives a note's text without its byte order mark.
func (v *View) Text(path string) string {
	if n, found := v.Lookup(path); found {
		return n.segment.own(n.PeekText())
	}
	return ""
}

// Skipped lists, in order, the files whose text is missing from every answer.
func (v *View) Skipped() []Skipped {
	var skipped []Skipped
	for i, p := range v.parts {
		for place, reason := range p.problems {
			if v.live.Has(v.firsts[i] + place) {
				skipped = append(skipped, Skipped{p.paths[place], reason})
			}
		}
	}
	slices.SortFunc(skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return skipped
}
