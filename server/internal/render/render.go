// Package render shows a note as its reader sees it: embeds in place, queries
// replaced by their results, and no comments. The result is Markdown again.
//
// A note is copied but for its comments and its pieces, the embeds and queries. A
// piece that cannot be replaced stays as it was written, with a warning, and
// spoils no other. All that is shown comes through the caller's view, so an
// embed of a hidden note is an embed of a missing one.
//
// One Renderer has one budget, of time, bytes and embeds, for all that a call
// renders. Once that is spent, the remaining pieces stay as written.
package render

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// The budget.
const (
	maxDepth   = 10
	maxPieces  = 2000    // embeds and queries
	maxBytes   = 1 << 20 // that embeds and queries add
	maxScanned = 8 << 20 // of the notes that are embedded, of which a part may be all that is shown
	maxRows    = 500     // of one query
	maxTime    = 4 * time.Second

	maxWarnings = 20
)

// Renderer renders notes for one call.
type Renderer struct {
	view    *vault.View
	session *evaluate.Session
	queries bool

	deadline                 time.Time
	indexed                  bool
	bytes, replaced, scanned int
	spent                    bool

	notes    map[string]*note
	open     []part // those being rendered, outermost first
	warnings []string
}

// New returns a renderer for which it is now. Queries list notes, so they are run only if mayList.
func New(view *vault.View, now time.Time, mayList bool) *Renderer {
	return &Renderer{
		view: view, session: evaluate.New(view, now), queries: mayList,
		deadline: time.Now().Add(maxTime), notes: map[string]*note{},
	}
}

// note is a scanned note.
type note struct {
	path string
	*markdown.Doc
	code markdown.Code
}

func newNote(path, text string) *note {
	doc, code := markdown.FindCode(text)
	return &note{path, doc, code}
}

// part is what is shown of a note. hidden, within it, is left out.
type part struct {
	*note
	shown, hidden markdown.Span
}

// Note renders a span of a note, less its properties. It fails only if the call has ended, or the vault cannot be read.
func (r *Renderer) Note(ctx context.Context, source vault.Text, span markdown.Span) (text string, warnings []string, err error) {
	r.warnings = nil
	top := newNote(source.Path, source.Text)
	r.notes[top.path] = top
	if top.FrontmatterError() == nil {
		span.Start = min(max(span.Start, top.Body), span.End)
	}
	text, err = r.render(ctx, part{note: top, shown: span})
	return text, slices.Concat(r.warnings, r.view.SettingsWarnings()), err
}

// Base renders a view of a .base file, as when it is open by itself.
func (r *Renderer) Base(ctx context.Context, source vault.Text, view string) (text string, warnings []string, err error) {
	r.warnings = nil
	if !r.queries {
		return source.Text, []string{errMayNotList.Error()}, nil
	}
	text, err = r.runQuery(ctx, evaluate.Query{Language: evaluate.Base, Source: source.Text, Base: source.Path, View: view})
	return text + "\n", r.warnings, err
}

func (r *Renderer) render(ctx context.Context, p part) (string, error) {
	r.open = append(r.open, p)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	if p.HasPayload() && p.shown.Start <= p.Payload.Start {
		p.shown.End = min(p.shown.End, p.Payload.Start)
	}
	pieces, err := r.pieces(ctx, p)
	if err != nil {
		return "", err
	}
	out := page{source: p.Text, at: p.shown.Start, end: p.shown.End}
	comments := p.leftOut()
	dropBefore := func(offset int) {
		for ; len(comments) > 0 && comments[0].Start < offset; comments = comments[1:] {
			if end := min(comments[0].End, p.shown.End); end > out.at {
				out.drop(markdown.Span{Start: comments[0].Start, End: end})
			}
		}
	}
	for _, piece := range pieces {
		if dropBefore(piece.Start); piece.Start < out.at || r.spent {
			continue
		}
		if err := r.replace(ctx, &out, p.note, piece); err != nil {
			return "", err
		}
	}
	dropBefore(p.shown.End)
	return out.finish(), nil
}

// leftOut returns the note's comments and the hidden span, in order.
func (p part) leftOut() []markdown.Span {
	if p.hidden == (markdown.Span{}) {
		return p.code.Comments
	}
	at, _ := slices.BinarySearchFunc(p.code.Comments, p.hidden, func(a, b markdown.Span) int { return a.Start - b.Start })
	return slices.Insert(slices.Clip(p.code.Comments), at, p.hidden)
}

// errAsWritten is for a piece that is rightly shown as it is, such as a picture.
var errAsWritten = errors.New("shown as written")

// replace puts what a piece shows in its place, or warns of why it cannot.
func (r *Renderer) replace(ctx context.Context, out *page, in *note, piece piece) error {
	if r.replaced++; r.replaced > maxPieces {
		r.stop(fmt.Sprintf("after %d embeds and queries", maxPieces))
		return nil
	}
	before := r.bytes
	shown, err := piece.show(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errAsWritten):
	case errors.Is(err, context.DeadlineExceeded):
		r.stop(fmt.Sprintf("after %v", maxTime))
	case err != nil:
		r.warn("%q, line %d: %s stays as written: %.300s", in.path, piece.line, piece.name, fault.From(err).Cause)
	default:
		// What the pieces within it have paid is paid again here, with the indent that they gain.
		written, whole := out.put(piece.Span, shown, maxBytes-before)
		if r.bytes = before + written; !whole {
			r.stop(fmt.Sprintf("at %d MiB", maxBytes>>20))
		}
	}
	return nil
}

// limited waits for the index, which is not the note's fault, and then gives ctx the call's deadline.
func (r *Renderer) limited(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if !r.indexed {
		began := time.Now()
		if _, err := r.view.Query(ctx, func(*index.View) error { return nil }); err != nil {
			return nil, nil, err
		}
		r.indexed, r.deadline = true, r.deadline.Add(time.Since(began))
	}
	if time.Now().After(r.deadline) {
		return nil, nil, context.DeadlineExceeded
	}
	limited, cancel := context.WithDeadline(ctx, r.deadline)
	return limited, cancel, nil
}

func (r *Renderer) stop(when string) {
	if !r.spent {
		r.warnings = slices.Insert(r.warnings, 0, "rendering stopped "+when+", and the embeds and queries after that stay as written; "+
			"render one heading at a time, or read those notes by themselves")
	}
	r.spent = true
}

func (r *Renderer) warn(format string, args ...any) {
	switch warning := fmt.Sprintf(format, args...); {
	case slices.Contains(r.warnings, warning):
	case len(r.warnings) < maxWarnings:
		r.warnings = append(r.warnings, warning)
	case len(r.warnings) == maxWarnings:
		r.warnings = append(r.warnings, "there are more such warnings")
	}
}

// Offers reports whether rendering would replace anything in a span of a note.
// It reads no settings, and scans the note again only if that may hold a query.
func Offers(doc *markdown.Doc, span markdown.Span, mayList bool) bool {
	within := func(piece markdown.Span) bool { return span.Start <= piece.Start && piece.End <= span.End }
	for _, link := range doc.Links {
		kind := format.Extension(link.Target)
		shown := !format.Known(link.Target) || kind == format.Note || kind == format.Base && mayList
		if link.Embed && !link.InProperty && shown && within(link.Span) {
			return true
		}
	}
	if !mayList || !(format.Queries{InlinePrefix: "="}).MayHold(span.In(doc.Text)) {
		return false
	}
	_, code := markdown.FindCode(doc.Text)
	return slices.ContainsFunc(code.Blocks, func(block markdown.Snippet) bool {
		return blockLanguages[block.Language] != (blockLanguage{}) && within(block.Span)
	}) || slices.ContainsFunc(code.Spans, func(inline markdown.Snippet) bool {
		likely := strings.HasPrefix(inline.Source, settings.SureInlinePrefix) || strings.HasPrefix(inline.Source, "=this.")
		return likely && within(inline.Span)
	})
}
