package index

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/top"
)

// FileFilter selects files. A zero field lets all pass.
type FileFilter struct {
	Folder        string
	Shallow       bool   // leave out subfolders
	Extension     string // without its dot, in any case
	Tag           string // its children count
	ModifiedAfter int64
}

// Filtered visits the files that pass a filter, in order of path.
func (v *View) Filtered(f FileFilter) iter.Seq[Note] {
	candidates := v.live
	if f.Tag != "" {
		candidates = v.WithTag(FoldTag(f.Tag))
	}
	folderBytes := 0
	if f.Folder != "" {
		folderBytes = len(f.Folder) + len("/")
	}
	return func(yield func(Note) bool) {
		for id := range v.InOrder(Area{Folder: f.Folder}) {
			n := v.Note(id)
			tooDeep := f.Shallow && strings.Contains(n.Path()[folderBytes:], "/")
			if !candidates.Has(id) || !hasExtension(n.Path(), f.Extension) || tooDeep {
				continue
			}
			if (f.ModifiedAfter == 0 || n.record().modified > f.ModifiedAfter) && !yield(n) {
				return
			}
		}
	}
}

// List gives a page of files, ByPath or ByModified, and their number.
func (v *View) List(f FileFilter, order Order, page Page) (files []File, total int) {
	chosen := v.None()
	for n := range v.Filtered(f) {
		if order != ByModified && page.Holds(total) {
			files = append(files, n.File())
		}
		chosen.Add(n.id)
		total++
	}
	if order == ByModified {
		newest := top.New(page.End(total), ByModified.Compare)
		for id := range chosen.All {
			newest.Offer(v.Note(id))
		}
		for _, n := range PageOf(newest.Sorted(), page) {
			files = append(files, n.File())
		}
	}
	return files, total
}

func hasExtension(path, extension string) bool {
	dot := len(path) - len(extension) - 1
	return extension == "" || dot >= 0 && path[dot] == '.' && strings.EqualFold(path[dot+1:], extension)
}

// Census is what a vault holds.
type Census struct {
	Notes, Canvases, Bases, Attachments int
	OpenTasks                           int
	Folders                             []Count // files at any depth, for folders of the top two levels, by name
	Properties                          []Count // notes that have each, most used first
}

// Count is a name and how many files it has.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Census counts the visible files.
func (v *View) Census() Census {
	var c Census
	kinds := map[string]*int{format.Note: &c.Notes, format.Canvas: &c.Canvases, format.Base: &c.Bases}
	folders, properties := map[string]int{}, map[string]int{}
	for id := range v.live.All {
		n := v.Note(id)
		*cmp.Or(kinds[format.Extension(n.Path())], &c.Attachments)++
		if top, rest, nested := strings.Cut(n.Path(), "/"); nested {
			folders[top]++
			if second, _, deeper := strings.Cut(rest, "/"); deeper {
				folders[n.Path()[:len(top)+len("/")+len(second)]]++
			}
		}
		for _, property := range n.Properties() {
			properties[property.Name]++
		}
		c.OpenTasks += int(n.record().todo)
	}
	c.Folders, c.Properties = byName(folders), byName(properties)
	slices.SortStableFunc(c.Properties, func(a, b Count) int { return b.Count - a.Count })
	return c
}

func byName(counts map[string]int) []Count {
	list := make([]Count, 0, len(counts))
	for name, count := range counts {
		list = append(list, Count{name, count})
	}
	slices.SortFunc(list, func(a, b Count) int { return strings.Compare(a.Name, b.Name) })
	return list
}
