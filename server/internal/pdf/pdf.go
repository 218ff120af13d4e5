// Package pdf gets the text of a PDF, and draws its pages.
//
// A PDF is a program written by a stranger, and the engine that runs it takes
// seconds and hundreds of megabytes to start. So a Reader does neither in this
// process: it sends the file's bytes to a worker, a child that it starts at
// need, ends when it overruns, and lets go when idle. This package holds the
// parent's side and the messages. Package pdfworker, which links the engine, is
// the child's side, and only the program itself imports it.
package pdf

import (
	"strings"
	"time"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
)

// The limits on one file.
const (
	MaxBytes     = 128 << 20
	MaxTextBytes = 16 << 20
	MaxMemory    = 512 << 20
	MaxTime      = 2 * time.Minute
)

// Problem is a reason, found in a file's bytes, why it cannot be read. Trying
// again gives the same answer, which is not so of any other error.
type Problem string

func (p Problem) Error() string { return string(p) }

const (
	Encrypted  Problem = "it is encrypted and needs a password; save a copy without one"
	Damaged    Problem = "it is damaged, or no PDF; open it in a PDF viewer and save it again"
	TooLarge   Problem = "it is too large, at over 128 MB; split it or compress it"
	TooLong    Problem = "it is too large, with over 16 MB of text; split it"
	TooComplex Problem = "it is damaged, or too large for the 512 MB of memory that a PDF may use; split it or save it again"
	NoRoom     Problem = "limits.resultBytes leaves no room for a page"
	NoSuchPage Problem = "it has no such page"
)

// Request is what a worker is asked, as a gob on its standard input.
type Request struct {
	File []byte
	// Draw is the page to draw, from 1, or 0 for the text of all pages.
	Draw int
	// ImageBytes is the most that the drawing may take.
	ImageBytes int
}

// Response is a worker's answer, as a gob on its standard output. An empty one, sent first, says that it is ready.
type Response struct {
	Problem Problem
	Pages   int
	Text    Text
	Image   media.Fitted
}

// Text is the text of a PDF: each page's lines, and then a line that holds only a form feed.
type Text string

const pageEnd = "\f\n"

// Blank is the text of a single empty page.
const Blank Text = pageEnd

// PageOf makes one page of a Text from what the engine gives.
func PageOf(raw string) Text {
	page := strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r) || r == 0xfffe: // the last stands where a line's end split a word
			return -1
		}
		return r
	}, raw))
	if page != "" {
		page += "\n"
	}
	return Text(page + pageEnd)
}

// All visits the offset and the lines of each page.
func (t Text) All(yield func(start int, page string) bool) {
	for start := 0; ; {
		length := strings.Index(string(t[start:]), pageEnd)
		if length < 0 || !yield(start, string(t[start:start+length])) {
			return
		}
		start += length + len(pageEnd)
	}
}

// Pages returns the lines of each page.
func (t Text) Pages() (pages []string) {
	for _, page := range t.All {
		pages = append(pages, page)
	}
	return pages
}

// Empty reports whether no page has any text, as in a scan.
func (t Text) Empty() bool { return strings.TrimSpace(string(t)) == "" }

// PageAt returns the page that holds an offset, from 1, and the offset at which it starts.
func (t Text) PageAt(offset int) (page, start int) {
	before := string(t[:offset])
	if last := strings.LastIndex(before, pageEnd); last >= 0 {
		start = last + len(pageEnd)
	}
	return strings.Count(before, pageEnd) + 1, start
}
