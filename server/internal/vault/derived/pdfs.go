package derived

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// problemMark begins an entry that holds a pdf.Problem. No text holds it.
	problemMark = "\x00"
	// retryTime is how long a PDF is left alone after a failure that may pass.
	retryTime = 30 * time.Minute
)

// PDFs puts the text of a vault's PDFs into its index, where one with no text is unread.
type PDFs struct {
	job
	source
	store store.Store
	shelf *shelf
	// Callers have a worker of their own, so that none waits behind the job's queue.
	background, foreground *pdf.Reader
	supplied               func()

	mu       sync.Mutex
	failures map[index.File]time.Time
	running  map[string]*extraction // by hash
	last     *extraction            // a caller's, for its next page of text
}

// extraction outlives the caller that began it, so that asking again finds it done.
type extraction struct {
	hash   string
	done   chan struct{}
	cancel context.CancelFunc
	text   pdf.Text
	err    error
}

func newPDFs(from source, worker pdf.Worker, reader store.Store, cacheDir string) *PDFs {
	p := &PDFs{
		source: from, store: reader, shelf: newShelf(cacheDir, "pdf1"), supplied: func() {},
		background: pdf.NewReader(worker), foreground: pdf.NewReader(worker),
		failures: map[index.File]time.Time{}, running: map[string]*extraction{},
	}
	p.job = job{pass: p.readAll, logger: from.logger}
	return p
}

// Text returns the text of the file at a path, given its bytes and their hash.
func (p *PDFs) Text(ctx context.Context, path, hash string, file []byte) (pdf.Text, error) {
	return p.extract(p.foreground, path, hash, file).wait(ctx)
}

// Draw is pdf.Reader's.
func (p *PDFs) Draw(ctx context.Context, file []byte, page, maxBytes int) (image media.Fitted, pages int, err error) {
	return p.foreground.Draw(ctx, file, page, maxBytes)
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
	unread := p.unread(ctx)
	slices.SortStableFunc(unread, func(a, b index.File) int { return cmp.Compare(a.Size, b.Size) })
	for _, file := range unread {
		text, err := p.read(ctx, file)
		if _, lasting := errors.AsType[pdf.Problem](err); lasting {
			text, err = pdf.Blank, nil
		}
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			p.source.logger.Warn("a PDF could not be read", "path", file.Path, "error", err)
			p.mu.Lock()
			p.failures[file] = time.Now()
			p.mu.Unlock()
		default:
			p.catalog.Supply(file, string(text))
			p.supplied()
		}
	}
	p.prune(ctx, p.shelf)
}

// unread first lets files that were only just written settle. The next sweep
// would take those for changed, and drop their text again.
func (p *PDFs) unread(ctx context.Context) []index.File {
	const longestTick = 2 * time.Second
	for pause := 25 * time.Millisecond; ; pause *= 3 {
		files := p.files(func(n index.Note) bool {
			return !n.Searched() && format.Extension(n.Path()) == format.PDF && !p.Failed(n.File())
		})
		if pause > 2*longestTick || !slices.ContainsFunc(files, func(file index.File) bool { return file.Stamp < 0 }) {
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

func (p *PDFs) read(ctx context.Context, file index.File) (pdf.Text, error) {
	if file.Size > pdf.MaxBytes {
		return "", pdf.TooLarge
	}
	var (
		data    []byte
		readErr error
	)
	err := p.store.ReadAll(ctx, []string{file.Path}, pdf.MaxBytes, func(_ int, read []byte, err error) { data, readErr = read, err })
	if err = cmp.Or(err, readErr); err != nil {
		return "", err
	}
	return p.extract(p.background, file.Path, store.Hash(data), data).wait(ctx)
}

// extract returns the one extraction of these bytes that is under way, which it begins if need be.
func (p *PDFs) extract(reader *pdf.Reader, path, hash string, file []byte) *extraction {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last != nil && p.last.hash == hash {
		return p.last
	}
	if e := p.running[hash]; e != nil {
		return e
	}
	ctx, cancel := context.WithCancel(context.Background())
	e := &extraction{hash: hash, done: make(chan struct{}), cancel: cancel}
	p.running[hash] = e
	go func() {
		defer close(e.done)
		defer cancel()
		e.text, e.err = p.shelved(ctx, reader, path, hash, file)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.running, hash)
		if p.shelf.dir == "" && reader == p.foreground && e.err == nil {
			p.last = e
		}
	}()
	return e
}

func (e *extraction) wait(ctx context.Context) (pdf.Text, error) {
	select {
	case <-e.done:
		return e.text, e.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// shelved takes a file's text or lasting problem from the shelf, or else from the worker.
func (p *PDFs) shelved(ctx context.Context, reader *pdf.Reader, path, hash string, file []byte) (pdf.Text, error) {
	entry := p.shelf.get(path, hash)
	if entry == nil {
		shelf := p.shelf.list()
		if entry = shelf.withContent(hash); entry == nil {
			text, err := reader.Text(ctx, file)
			if problem, lasting := errors.AsType[pdf.Problem](err); lasting {
				text = pdf.Text(problemMark + problem)
			} else if err != nil {
				return "", err
			}
			entry = []byte(text)
		}
		shelf.put(path, hash, entry)
	}
	text, failed := strings.CutPrefix(string(entry), problemMark)
	if failed {
		return "", pdf.Problem(text)
	}
	return pdf.Text(text), nil
}

func (p *PDFs) close() {
	p.stop()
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
}
