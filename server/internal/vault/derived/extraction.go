package derived

import (
	"context"
	"errors"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
)

// An entry in the archive of PDFs is a pdf.Text, which holds neither mark, or:
const (
	problemMark = "\x00" // followed by a pdf.Problem
	slowMark    = "\x01" // alone, for a file that overran its first try
)

func readEntry(entry []byte) (pdf.Text, error) {
	text, failed := strings.CutPrefix(string(entry), problemMark)
	switch {
	case failed:
		return "", pdf.Problem(text)
	case text == slowMark:
		return "", pdf.ErrSlow
	}
	return pdf.Text(text), nil
}

// attempt names the first or the patient try at a file's bytes.
type attempt struct {
	hash    string
	patient bool
}

// extraction outlives the caller that began it, so that asking again finds it done.
type extraction struct {
	attempt
	done   chan struct{}
	cancel context.CancelFunc
	text   pdf.Text
	err    error
}

// extract returns the one such attempt that is under way, which it begins if need be.
func (p *PDFs) extract(reader *pdf.Reader, path, hash string, file []byte) *extraction {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last != nil && p.last.hash == hash {
		return p.last
	}
	key := attempt{hash, reader == p.patient}
	if e := p.running[key]; e != nil {
		return e
	}
	ctx, cancel := context.WithCancel(context.Background())
	e := &extraction{attempt: key, done: make(chan struct{}), cancel: cancel}
	p.running[key] = e
	go func() {
		defer close(e.done)
		defer cancel()
		entry, kept, err := p.archived(ctx, reader, path, hash, file)
		if e.err = err; err == nil {
			e.text, e.err = readEntry(entry)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.running, key)
		if !kept && reader != p.background && e.err == nil {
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

// archived takes a file's entry from the archive, or else makes it, and reports whether the archive now has it.
func (p *PDFs) archived(ctx context.Context, reader *pdf.Reader, path, hash string, file []byte) (entry []byte, kept bool, err error) {
	answers := func(entry []byte) bool { return entry != nil && (reader != p.patient || string(entry) != slowMark) }
	if entry = p.archive.get(path, hash); answers(entry) {
		return entry, true, nil
	}
	archive := p.archive.list()
	if entry = archive.withContent(hash); !answers(entry) {
		text, err := reader.Text(ctx, file)
		switch problem, lasting := errors.AsType[pdf.Problem](err); {
		case lasting:
			entry = []byte(problemMark + problem)
		case errors.Is(err, pdf.ErrSlow):
			entry = []byte(slowMark)
		case err != nil:
			return nil, false, err
		default:
			entry = []byte(text)
		}
	}
	return entry, archive.put(path, hash, entry), nil
}
