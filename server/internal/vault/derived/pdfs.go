package derived

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// firstTry is how long a file may hold up those behind it. One that needs
	// longer begins again with the patient worker, where only its like wait.
	firstTry = 5 * time.Second
	// retryTime is how long a PDF is left alone after a failure that may pass.
	retryTime = 30 * time.Minute
)

// PDFs puts the text of a vault's PDFs into its index, where one with no text is unread.
// Its own job gives each file a first try, so Wait does not wait for the slow ones.
type PDFs struct {
	job
	slowJob job
	source
	store   store.Store
	archive *archive
	// Callers have a worker of their own, so that none waits behind the job's queue.
	background, foreground, patient *pdf.Reader
	supplied                        func()

	mu       sync.Mutex
	failures map[index.File]time.Time
	slow     map[index.File]bool // those that are left to slowJob
	running  map[attempt]*extraction
	last     *extraction // a caller's that the archive did not keep, for its next page of text
}

func newPDFs(from source, worker pdf.Worker, reader store.Store, cacheDir string) *PDFs {
	hurried := worker
	hurried.Limit = firstTry
	p := &PDFs{
		source: from, store: reader, archive: newArchive(cacheDir, "pdf1"), supplied: func() {},
		background: pdf.NewReader(hurried), foreground: pdf.NewReader(hurried), patient: pdf.NewReader(worker),
		failures: map[index.File]time.Time{}, slow: map[index.File]bool{}, running: map[attempt]*extraction{},
	}
	p.job, p.slowJob = job{pass: p.readAll, logger: from.logger}, job{pass: p.readSlow, logger: from.logger}
	return p
}

// Text returns the text of the file at a path, given its bytes and their hash.
func (p *PDFs) Text(ctx context.Context, path, hash string, file []byte) (pdf.Text, error) {
	text, err := p.extract(p.foreground, path, hash, file).wait(ctx)
	if errors.Is(err, pdf.ErrSlow) {
		return p.extract(p.patient, path, hash, file).wait(ctx)
	}
	return text, err
}

// Draw is pdf.Reader's.
func (p *PDFs) Draw(ctx context.Context, file []byte, page, maxBytes int) (image media.Fitted, pages int, err error) {
	if image, pages, err = p.foreground.Draw(ctx, file, page, maxBytes); errors.Is(err, pdf.ErrSlow) {
		return p.patient.Draw(ctx, file, page, maxBytes)
	}
	return image, pages, err
}

// Recall supplies those of the files that have been read before, and reports whether there were any.
func (p *PDFs) Recall(ctx context.Context, files []index.File) (recalled bool) {
	archive := p.archive.list()
	for _, file := range files {
		if entry := archive.earlier(file.Path); entry == nil || string(entry) == slowMark {
			continue
		}
		if data, err := p.bytesOf(ctx, file); err == nil {
			if entry := archive.get(file.Path, store.Hash(data)); entry != nil {
				text, err := readEntry(entry)
				recalled = p.supply(file, text, err) == nil || recalled
			}
		}
	}
	return recalled
}

// Failed reports whether the job has given up on a file for now.
func (p *PDFs) Failed(file index.File) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	at, failed := p.failures[file]
	if failed && time.Since(at) > retryTime {
		delete(p.failures, file)
		return false
	}
	return failed
}

func (p *PDFs) readAll(ctx context.Context) {
	// A search may be answered before the first sweep ends, and to prune by half an index would lose work.
	if !p.catalog.Filled() && p.catalog.Refresh(ctx, time.Now().Add(-catalog.SweepInterval)) != nil {
		return
	}
	for _, file := range p.unread(ctx, false) {
		p.read(ctx, p.background, file)
	}
	p.prune(ctx, p.archive)
}

func (p *PDFs) readSlow(ctx context.Context) {
	for _, file := range p.unread(ctx, true) {
		p.read(ctx, p.patient, file)
	}
}

func (p *PDFs) isSlow(file index.File) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.slow[file]
}

// unread lists a job's files, smallest first. It lets those that were only just written
// settle: the next sweep would take them for changed, and drop their text again.
func (p *PDFs) unread(ctx context.Context, slow bool) []index.File {
	const longestTick = 2 * time.Second
	for pause := 25 * time.Millisecond; ; pause *= 3 {
		files := p.files(func(n index.Note) bool {
			return !n.Searched() && format.Extension(n.Path()) == format.PDF && !p.Failed(n.File()) && p.isSlow(n.File()) == slow
		})
		if pause > 2*longestTick || !slices.ContainsFunc(files, func(file index.File) bool { return file.Stamp < 0 }) {
			slices.SortStableFunc(files, func(a, b index.File) int { return cmp.Compare(a.Size, b.Size) })
			return files
		}
		select {
		case <-time.After(pause):
			_ = p.catalog.Refresh(ctx, time.Now()) // the next query reports a failure
		case <-ctx.Done():
			return nil
		}
	}
}

// read supplies a file's text, or notes why it could not.
func (p *PDFs) read(ctx context.Context, reader *pdf.Reader, file index.File) {
	if ctx.Err() != nil {
		return
	}
	var text pdf.Text
	data, err := p.bytesOf(ctx, file)
	if err == nil {
		text, err = p.extract(reader, file.Path, store.Hash(data), data).wait(ctx)
	}
	err = p.supply(file, text, err)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.slow, file)
	switch {
	case err == nil || ctx.Err() != nil:
	case errors.Is(err, pdf.ErrSlow) && reader != p.patient:
		p.slow[file] = true
		p.slowJob.Wake()
	default:
		p.source.logger.Warn("a PDF could not be read", "path", file.Path, "error", err)
		p.failures[file] = time.Now()
	}
}

func (p *PDFs) bytesOf(ctx context.Context, file index.File) (data []byte, err error) {
	if file.Size > pdf.MaxBytes {
		return nil, pdf.TooLarge
	}
	var readErr error
	err = p.store.ReadAll(ctx, []string{file.Path}, pdf.MaxBytes, func(_ int, read []byte, err error) { data, readErr = read, err })
	return data, cmp.Or(err, readErr)
}

// supply gives the index the outcome of reading a file, or returns its error if that may pass.
func (p *PDFs) supply(file index.File, text pdf.Text, err error) error {
	if _, lasting := errors.AsType[pdf.Problem](err); lasting {
		text = pdf.Blank
	} else if err != nil {
		return err
	}
	p.catalog.Supply(file, string(text))
	p.supplied()
	return nil
}

func (p *PDFs) close() {
	p.stop()
	p.slowJob.stop()
	p.mu.Lock()
	var stopped []*extraction
	for _, e := range p.running {
		e.cancel()
		stopped = append(stopped, e)
	}
	p.mu.Unlock()
	for _, e := range stopped {
		<-e.done
	}
	p.background.Close()
	p.foreground.Close()
	p.patient.Close()
}
