package derived

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Lens is a Set as one call uses it.
type Lens struct {
	set       *Set
	isCommand bool
	refresh   func(context.Context) error
	locate    Locate
}

// Locate finds a file that the caller may see.
type Locate func(ctx context.Context, name, extension string, want store.Want) (store.Found, error)

// Lens returns the set for one call. isCommand says that its process ends with
// it, and refresh brings the index up to date.
func (s *Set) Lens(isCommand bool, refresh func(context.Context) error, locate Locate) Lens {
	return Lens{set: s, isCommand: isCommand, refresh: refresh, locate: locate}
}

// commandTime is how long a command waits for background work. Its process ends
// with its one call, so work that it does not wait for is never done.
const commandTime = 20 * time.Second

// Meaning returns the comparison of notes with a query by their embeddings. It is
// nil if there is no endpoint, and also, with a warning, if that fails.
func (l Lens) Meaning(ctx context.Context, query string) (meaning search.Meaning, warnings []string) {
	vectors := l.set.Vectors
	if vectors == nil {
		return nil, nil
	}
	asked, err := vectors.Ask(ctx, query)
	if err != nil {
		return nil, []string{err.Error() + ", so this answer is from words alone; `obsidian-cli-mcp doctor` checks it"}
	}
	if l.isCommand && l.refresh(ctx) == nil {
		await(ctx, "Embedding notes", vectors)
	}
	return asked.Nearest, nil
}

// AwaitPDFs reports whether the index has been given PDFs that a search could not see. A server
// reads them meanwhile. A command takes those that were read before, and waits for the rest if it found nothing.
func (l Lens) AwaitPDFs(ctx context.Context, gaps search.PDFGaps, fruitless bool) bool {
	pdfs := l.set.PDFs
	switch {
	case !l.isCommand || pdfs == nil || len(gaps.Unread) == 0:
		return false
	case !fruitless:
		return pdfs.Recall(ctx, gaps.Unread)
	}
	await(ctx, "Reading PDFs", pdfs)
	return true
}

type backgroundJob interface {
	Wake()
	Wait(context.Context)
}

func await(ctx context.Context, what string, job backgroundJob) {
	ctx, cancel := context.WithTimeout(ctx, commandTime)
	defer cancel()
	progress.Report(ctx, what, 0, 0)
	job.Wake()
	job.Wait(ctx)
}

// Follow starts the work that a search found undone, and returns the warnings
// that say so. They count only what the search covered, and so only what the caller sees.
func (l Lens) Follow(remarks search.Remarks) (warnings []string) {
	if remarks.Unembedded > 0 {
		l.set.Vectors.Wake()
		warnings = append(warnings, fmt.Sprintf("%s not embedded yet, and found by words alone", counted(remarks.Unembedded, "file")))
	}
	pdfs := l.set.PDFs
	if pdfs == nil {
		return warnings
	}
	var (
		unread        int
		failed, blank []string
	)
	for _, path := range remarks.Blank {
		blank = append(blank, strconv.Quote(path))
	}
	for _, file := range remarks.Unread {
		if pdfs.Failed(file) {
			failed = append(failed, strconv.Quote(file.Path))
		} else {
			unread++
		}
	}
	switch {
	case unread > 0 && l.isCommand:
		warnings = append(warnings, counted(unread, "PDF")+" still unread; a running server reads PDFs in the background, and note_read at once")
	case unread > 0:
		pdfs.Wake()
		warnings = append(warnings, counted(unread, "PDF")+" still unread, and not in this answer; search again soon, or use note_read")
	}
	if len(failed) > 0 {
		warnings = append(warnings, "could not read "+text.Some(failed)+"; note_read says why")
	}
	if len(blank) > 0 {
		warnings = append(warnings, "there is no text to search in "+text.Some(blank)+"; note_read says why")
	}
	return warnings
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun + " is"
	}
	return fmt.Sprintf("%d %ss are", count, noun)
}
