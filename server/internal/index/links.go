package index

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
)

// Backlink is one link to a file, with the line that holds it.
type Backlink struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Outlink is one link in a file. Path is empty if it is unresolved.
type Outlink struct {
	Target  string `json:"target"`
	Subpath string `json:"subpath,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line"`
	Embed   bool   `json:"embed"`
}

func (v *View) mentioning(names ...string) postings.Set {
	set := v.None()
	for _, name := range names {
		v.lookup(linkTable, linkKey(name), func(list postings.List) { v.gather(set, list) })
	}
	return set
}

// Mentioning lists, in order, the notes, canvases and bases with a link,
// resolved or not, that could mean a file with one of these base names.
func (v *View) Mentioning(names ...string) []string { return v.sortedPaths(v.mentioning(names...)) }

// linksTo visits the links to a file in order of path and place. A link with no
// path part, such as [[#Goals]], leads nowhere else and is not among them.
func (v *View) linksTo(path string, visit func(Note, link)) {
	var sources []Note
	for id := range v.mentioning(path).All {
		sources = append(sources, v.Note(id))
	}
	slices.SortFunc(sources, ByPath.Compare)
	key, linker := linkKey(path), v.resolver.linker()
	for _, n := range sources {
		for l := range n.links {
			if mayName(l.target, key) && linker.resolve(l.target, n.Path()) == path {
				visit(n, l)
			}
		}
	}
}

// mayName rules out most links to other files, by the ASCII that their names begin with.
func mayName(target, key string) bool {
	name := baseName(target)
	for i := 0; i < len(name) && i < len(key) && name[i]|key[i] < utf8.RuneSelf; i++ {
		if name[i]|0x20 != key[i]|0x20 {
			return false
		}
	}
	return name != ""
}

// Backlinks lists every link to a file, from notes and canvases.
func (v *View) Backlinks(path string) []Backlink {
	links, _ := v.BacklinkPage(path, Page{Limit: math.MaxInt})
	return links
}

// BacklinkPage gives a page of Backlinks, and their number.
func (v *View) BacklinkPage(path string, page Page) (links []Backlink, total int) {
	v.linksTo(path, func(n Note, l link) {
		if page.Holds(total) {
			links = append(links, Backlink{n.Path(), l.line, Excerpt(n.PeekText(), l.at)})
		}
		total++
	})
	return links, total
}

// Outlinks lists the links of a note or canvas in order.
func (v *View) Outlinks(path string) []Outlink {
	n, found := v.Lookup(path)
	if !found {
		return nil
	}
	links, linker := []Outlink{}, v.resolver.linker()
	for d := decoder(n.ownFact(linkFact)); d != ""; {
		l := d.link()
		links = append(links, Outlink{n.written(l), l.subpath, linker.resolve(l.target, path), l.line, l.embed})
	}
	return links
}

// written is a link's target without the slash that marks a canvas's file card.
func (n Note) written(l link) string {
	if n.Pieces() != nil && strings.HasPrefix(n.PeekText()[l.at:], strings.TrimPrefix(l.target, "/")) {
		return strings.TrimPrefix(l.target, "/")
	}
	return l.target
}
