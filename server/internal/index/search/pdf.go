package search

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
)

// PDFGaps are the PDFs, among the files that a search covers, of which it saw no text.
type PDFGaps struct {
	// Unread are those whose text has not reached the index.
	Unread []index.File
	// Blank are those that have none to give. They are listed only if nothing was found.
	Blank []string
}

func isPDF(n index.Note) bool { return format.Extension(n.Path()) == format.PDF }

// remarks completes what was noted while finding, given the files that the search covered.
func (r *run) remarks(found findings, covered postings.Set) Remarks {
	remarks := found.Remarks
	if found.notes.Count() > 0 {
		covered.Drop(r.Searched())
	}
	for id := range covered.All {
		switch n := r.Note(id); {
		case !isPDF(n):
		case !n.Searched():
			remarks.Unread = append(remarks.Unread, n.File())
		case pdf.Text(n.PeekText()).Empty():
			remarks.Blank = append(remarks.Blank, n.Path())
		}
	}
	slices.SortFunc(remarks.Unread, func(a, b index.File) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(remarks.Blank)
	return remarks
}

// pagesOf makes each page of a PDF a section and a block.
func pagesOf(n index.Note) (o outline) {
	for start, page := range pdf.Text(n.PeekText()).All {
		o.sections, o.headings = append(o.sections, markdown.Span{Start: start, End: start + len(page)}), append(o.headings, "")
	}
	o.blocks = o.sections
	return o
}

// placeInPDF returns the page that holds an offset, and its line on that page.
func placeInPDF(n index.Note, offset int) (page, line int) {
	page, start := pdf.Text(n.PeekText()).PageAt(offset)
	return page, strings.Count(n.PeekText()[start:offset], "\n") + 1
}
