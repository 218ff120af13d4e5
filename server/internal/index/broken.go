package index

import (
	"cmp"
	"math"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

// Source is where a link stands.
type Source struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Unresolved is a missing file and the links to it.
type Unresolved struct {
	Target  string   `json:"target"`
	Count   int      `json:"count"`
	Sources []Source `json:"sources"`
	// File and Subpath are set if the file is there, but lacks that heading or block.
	File, Subpath string `json:"-"`
}

// Unresolved lists the missing files that an area links to, most wanted first,
// each with its first few sources. Spellings of one target count together.
func (v *View) Unresolved(area Area, maxSources int) []Unresolved {
	missing, _ := v.Broken(area, Page{Limit: math.MaxInt}, maxSources, nil)
	return missing
}

// missingTarget is an Unresolved in brief, since most are on no page.
type missingTarget struct {
	target      string // may lie in a mapped file
	count       int32
	first, last int32   // of its links
	within      *anchor // nil if the file itself is missing
}

type anchor struct{ file, subpath string }

type brokenLink struct {
	in   postings.ID
	line int32
	next int32 // to the same target
}

// Broken gives a page of Unresolved and its length, with the links to a subpath that has says their file lacks.
func (v *View) Broken(area Area, page Page, maxSources int, has func(file, subpath string) bool) (shown []Unresolved, total int) {
	var (
		links   []brokenLink
		targets []missingTarget
		places  = map[string]int32{}
	)
	v.brokenLinks(area, has, func(n Note, l link, m missingTarget, key string) {
		m.first = int32(len(links))
		links = append(links, brokenLink{in: n.id, line: int32(l.line)})
		at, known := places[key]
		if known {
			links[targets[at].last].next = m.first
		} else {
			at = int32(len(targets))
			places[key], targets = at, append(targets, m)
		}
		targets[at].count, targets[at].last = targets[at].count+1, m.first
	})
	wanted := top.New(page.End(len(targets)), func(a, b missingTarget) int {
		return cmp.Or(int(b.count-a.count), strings.Compare(a.target, b.target), int(a.first-b.first))
	})
	for _, m := range targets {
		wanted.Offer(m)
	}
	for _, m := range PageOf(wanted.Sorted(), page) {
		u := Unresolved{Target: strings.Clone(m.target), Count: int(m.count)}
		if m.within != nil {
			u.File, u.Subpath = m.within.file, m.within.subpath
		}
		for l := links[m.first]; len(u.Sources) < min(u.Count, maxSources); l = links[l.next] {
			u.Sources = append(u.Sources, Source{v.pathOf(l.in), int(l.line)})
		}
		shown = append(shown, u)
	}
	return shown, len(targets)
}

// brokenLinks visits them in order of path and place, each with the key that all spellings of its target share.
func (v *View) brokenLinks(area Area, has func(file, subpath string) bool, visit func(Note, link, missingTarget, string)) {
	linker, plain, names := v.resolver.linker(), v.plainTargets(), v.linkKeys()
	for id := range v.InOrder(area) {
		n := v.Note(id)
		for l := range n.links {
			anyFileDoes := has == nil || l.subpath == ""
			if anyFileDoes && plain.has(plainSpelling(l.target)) {
				continue
			}
			target, file := n.written(l), ""
			folded := text.Fold(target)
			if l.target == "" || names.has(withoutMarkdownExtensions(baseName(folded))) {
				file = linker.resolve(l.target, n.Path())
			}
			if file == "" {
				visit(n, l, missingTarget{target: target}, strings.TrimSuffix(folded, ".md"))
			} else if subpath := n.segment.own(l.subpath); !anyFileDoes && !has(file, subpath) {
				if reached, _ := v.resolver.Resolve(target, ""); reached != file { // as in [[#Goals]]
					target = strings.TrimSuffix(file, ".md")
				}
				visit(n, l, missingTarget{target: target + subpath, within: &anchor{file, subpath}}, file+text.Fold(subpath))
			}
		}
	}
}

// plainTargets holds each file's name and path as most links spell them. Such a
// link reaches some file wherever it stands, and need not be resolved to know it.
func (v *View) plainTargets() hashSet {
	targets := newHashSet(2 * len(v.paths()))
	for _, path := range v.paths() {
		if name := baseName(path); strings.Contains(name, ".") { // no link reaches a file without an extension
			targets.add(plainSpelling(path))
			targets.add(plainSpelling(name))
		}
	}
	return targets
}

// plainSpelling drops ".md" where that changes nothing.
func plainSpelling(target string) string {
	stem := strings.TrimSuffix(target, ".md")
	if len(stem) == len(target) || baseName(stem) == "" || strings.Contains(baseName(stem), ".") {
		return target
	}
	return stem
}

// linkKeys holds the linkKey of every file, and of some that are hidden or gone.
// A link with another reaches nothing, and is spared the search of every segment.
func (v *View) linkKeys() hashSet {
	keys := newHashSet(v.IDs())
	v.withPrefix(nameTable, "", func(name string, _ postings.List) { keys.add(withoutMarkdownExtensions(name)) })
	return keys
}
