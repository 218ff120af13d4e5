package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// PageRange is embedded in the input of note_read.
type PageRange struct {
	StartPage int `json:"startPage,omitzero" min:"1"`
	EndPage   int `json:"endPage,omitzero" min:"1"`
}

// PagesRead is embedded in the result of note_read. Only a PDF has it.
type PagesRead struct {
	StartPage  int `json:"startPage,omitzero"`
	EndPage    int `json:"endPage,omitzero"`
	TotalPages int `json:"totalPages,omitzero"`
}

// namedPDF opens the PDF that a name means, and gives the page of a link such as
// Paper.pdf#page=3, or 0. The file is nil if the name is not that of a PDF.
func namedPDF(ctx context.Context, c *Call, name string) (file *derived.PDF, page int, err error) {
	target, subpath := naming.SplitWikilink(name)
	if format.Extension(target) != format.PDF {
		return nil, 0, nil
	}
	if file, err = c.OpenPDF(ctx, name); fault.Is(err, fault.NotFound) {
		// A note about Paper.pdf is often Paper.pdf.md.
		if _, noteErr := c.Resolve(ctx, name, vault.Note); noteErr == nil {
			return nil, 0, nil
		}
	}
	if number, found := strings.CutPrefix(subpath, "page="); found {
		number, _, _ = strings.Cut(number, "&")
		page, _ = strconv.Atoi(number)
	}
	return file, max(page, 0), err
}

// readPDF answers note_read if its path is that of a PDF.
func (in noteReadInput) readPDF(ctx context.Context, c *Call) (result noteReadResult, isPDF bool, err error) {
	file, linked, err := namedPDF(ctx, c, in.Path)
	switch {
	case err != nil:
		return result, true, err
	case file == nil && in.PageRange != PageRange{}:
		return result, true, fault.InvalidArgument.Errorf("startPage and endPage go with the path of a PDF; for a note use startLine and endLine")
	case file == nil:
		return result, false, nil
	case in.Paths != nil || in.Outline || in.StartLine+in.EndLine > 0 || in.Date+in.Until+in.Heading+in.Block != "":
		return result, true, fault.InvalidArgument.Errorf("%q is a PDF, which is read by page; give only path, startPage, endPage and cursor", file.Path)
	case in.PageRange == PageRange{}:
		in.StartPage, in.EndPage = linked, linked
	}
	whole, err := file.Text(ctx)
	if err != nil {
		return result, true, err
	}
	pages := whole.Pages()
	first, last := cmp.Or(in.StartPage, 1), min(cmp.Or(in.EndPage, len(pages)), len(pages))
	if first > last {
		return result, true, fault.InvalidArgument.Errorf("pages %d to %d are not in the PDF; it has pages 1 to %d",
			first, cmp.Or(in.EndPage, first), len(pages))
	}
	result = noteReadResult{Path: file.Path, Revision: file.Revision, PagesRead: PagesRead{first, last, len(pages)}}
	return result, true, result.addPages(pages[first-1:last], in.Cursor, c.ResultBytes)
}

// addPages gives as much of the pages as fits, each under a line with its number.
func (r *noteReadResult) addPages(pages []string, cursor string, resultBytes int) (err error) {
	var (
		content strings.Builder
		starts  []int
		blank   []string
	)
	for i, page := range pages {
		starts = append(starts, content.Len())
		if page == "" {
			blank = append(blank, strconv.Itoa(r.StartPage+i))
		} else {
			fmt.Fprintf(&content, "[Page %d]\n%s\n", r.StartPage+i, page)
		}
	}
	const remedy = "; attachment_read with page draws it, which is how to read a scan"
	if len(blank) == r.TotalPages {
		r.Warnings = []string{"the PDF has no text, only images" + remedy}
	} else if len(blank) > 0 {
		r.Warnings = []string{"there is no text on page " + text.Some(blank) + remedy}
	}
	const numberBytes = 32
	all, offset := content.String(), 0
	r.TotalLines = markdown.LineCount(all)
	if r.Content, offset, r.NextCursor, err = pageText(all, r.Revision, cursor, resultBytes-sizeOf(r)-numberBytes); err != nil {
		return err
	}
	r.StartLine = markdown.LineAt(all, offset)
	r.EndLine = r.StartLine + markdown.LineCount(r.Content) - 1
	pagesBefore := func(offset int) int {
		count, _ := slices.BinarySearch(starts, offset+1)
		return count - 1
	}
	if r.NextCursor != "" {
		r.EndPage = r.StartPage + pagesBefore(offset+len(r.Content)-1)
	}
	if cursor != "" {
		r.StartPage += pagesBefore(offset)
	}
	return nil
}

// drawPage answers attachment_read for a PDF.
func drawPage(ctx context.Context, file *derived.PDF, page, maxBytes int) (attachmentReadResult, error) {
	fitted, pages, err := file.Draw(ctx, page, maxBytes)
	if err != nil {
		return attachmentReadResult{}, err
	}
	result := shownImage(file.Path, fitted)
	result.Scaled, result.Page, result.TotalPages = true, page, pages
	return result, nil
}
