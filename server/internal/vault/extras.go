package vault

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/search"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/progress"
)

// commandTime is how long a command waits for background work. Its process ends
// with its one call, so work that it does not wait for is never done.
const commandTime = 20 * time.Second

// Warm is Index, after which it reads PDFs and embeds passages in the background.
func (v *Vault) Warm(ctx context.Context) error {
	err := v.Index(ctx)
	if err == nil {
		v.extras.Wake()
	}
	return err
}

// UseEngines lets the vault read PDFs and embed text. It must come after UseCache, and before the first View.
func (v *Vault) UseEngines(engines derived.Engines) {
	v.extras = derived.New(engines, v.catalog, v.routes.Reader, v.options.Logger)
}

func (v *View) isCommand() bool { return v.caller.Transport == policy.TransportCommand }

// Meaning returns the comparison of notes with a query by their embeddings. It is
// nil if there is no endpoint, and also, with a warning, if that fails.
func (v *View) Meaning(ctx context.Context, query string) (meaning search.Meaning, warnings []string) {
	vectors := v.vault.extras.Vectors
	if vectors == nil {
		return nil, nil
	}
	asked, err := vectors.Ask(ctx, query)
	if err != nil {
		return nil, []string{err.Error() + ", so this answer is from words alone; `obsidian-cli-mcp doctor` checks it"}
	}
	if v.isCommand() && v.refresh(ctx, catalog.SweepInterval) == nil {
		await(ctx, "Embedding notes", vectors)
	}
	return asked.Nearest, nil
}

// AwaitPDFs reports whether the index has been given PDFs that a search could not see. A server
// reads them meanwhile. A command takes those that were read before, and waits for the rest if it found nothing.
func (v *View) AwaitPDFs(ctx context.Context, gaps search.PDFGaps, fruitless bool) bool {
	pdfs := v.vault.extras.PDFs
	switch {
	case !v.isCommand() || pdfs == nil || len(gaps.Unread) == 0:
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
func (v *View) Follow(remarks search.Remarks) (warnings []string) {
	if remarks.Unembedded > 0 {
		v.vault.extras.Vectors.Wake()
		warnings = append(warnings, fmt.Sprintf("%s not embedded yet, and found by words alone", counted(remarks.Unembedded, "file")))
	}
	pdfs := v.vault.extras.PDFs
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
	case unread > 0 && v.isCommand():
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
