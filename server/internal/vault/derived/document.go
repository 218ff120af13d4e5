package derived

import (
	"context"
	"errors"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// pdfTime is how long a call waits for a PDF, so that it is answered before its client gives up.
const pdfTime = 45 * time.Second

// PDF is a PDF file, as read.
type PDF struct {
	Path, Revision string

	pdfs  *PDFs
	found store.Found
}

// OpenPDF reads the PDF that Locate finds.
func (l Lens) OpenPDF(ctx context.Context, name string) (*PDF, error) {
	found, err := l.locate(ctx, name, format.PDF, store.Want{})
	switch {
	case err != nil:
		return nil, err
	case l.set.PDFs == nil:
		return nil, fault.InvalidArgument.Errorf("%q is a PDF, and this server reads none (pdf.enabled); file_read_binary_metadata describes it", found.Path)
	case found.Size > pdf.MaxBytes:
		return nil, pdfFault(ctx, found.Path, pdf.TooLarge)
	}
	if found, err = l.locate(ctx, found.Path, format.PDF, store.Want{Bytes: pdf.MaxBytes + 1}); err != nil {
		return nil, err
	}
	found.Hash = store.Hash(found.Data)
	return &PDF{Path: found.Path, Revision: store.Revision(found.Hash), pdfs: l.set.PDFs, found: found}, nil
}

// Text returns the text of all its pages.
func (p *PDF) Text(ctx context.Context) (pdf.Text, error) {
	limited, cancel := context.WithTimeout(ctx, pdfTime)
	defer cancel()
	text, err := p.pdfs.Text(limited, p.Path, p.found.Hash, p.found.Data)
	return text, pdfFault(ctx, p.Path, err)
}

// Draw returns a page, counted from 1, as large as fits in maxBytes.
func (p *PDF) Draw(ctx context.Context, page, maxBytes int) (image media.Fitted, pages int, err error) {
	limited, cancel := context.WithTimeout(ctx, pdfTime)
	defer cancel()
	image, pages, err = p.pdfs.Draw(limited, p.found.Data, page, maxBytes)
	if errors.Is(err, pdf.NoSuchPage) {
		return image, pages, fault.InvalidArgument.Errorf("%q has no page %d; it has pages 1 to %d", p.Path, page, pages)
	}
	return image, pages, pdfFault(ctx, p.Path, err)
}

func pdfFault(ctx context.Context, path string, err error) error {
	code := fault.Internal
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return fault.TooLarge.Errorf("%q was not read within %v; call again in a minute, or split it", path, pdfTime)
	case errors.Is(err, pdf.Encrypted), errors.Is(err, pdf.Damaged):
		code = fault.InvalidArgument
	case errors.As(err, new(pdf.Problem)), errors.Is(err, pdf.ErrSlow):
		code = fault.TooLarge
	}
	return code.Errorf("%q cannot be read: %w", path, err)
}
