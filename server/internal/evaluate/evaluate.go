// Package evaluate runs a query, in any of the languages, for one caller.
//
// The languages under package query are pure. This package gives them what they
// need from a vault: their plugin's settings, and the caller's view of the index,
// in which hidden files do not exist. It also turns their errors into faults.
// A new language is a line in languages.go.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// timeout is for a machine too busy to spend a budget in good time.
const timeout = 30 * time.Second

// Query is a text to run, and which of its rows are wanted.
type Query struct {
	Language Language
	Source   string
	This     string // the exact path of the note that holds or embeds the query, or ""
	Base     string // the path of the .base file that Source came from, if it did
	View     string // a base's view; "" is the first
	// Offset and Count pick the rows to return.
	Offset, Count int
	// Markdown asks for cells as a reader sees them; see query.Request.
	Markdown bool
}

// Session runs the queries of one call. They share one reading of the clock.
type Session struct {
	view *vault.View
	now  time.Time
}

// New returns a session for which it is now.
func New(view *vault.View, now time.Time) *Session { return &Session{view: view, now: now} }

// Run answers a query within a budget of its own. It does not ask whether a plugin
// is enabled, or whether the caller may list notes.
func (s *Session) Run(ctx context.Context, q Query) (*query.Result, error) {
	compile := languages[q.Language]
	if compile == nil {
		return nil, fault.InvalidArgument.Errorf("there is no query language %q", q.Language)
	}
	program, err := compile(ctx, s.view, q)
	if err != nil {
		return nil, q.explain(ctx, err)
	}
	var result *query.Result
	skipped, err := s.view.Query(ctx, func(files *index.View) (err error) {
		limited, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		result, err = program.Run(limited, query.Request{
			Vault: &notes{view: files}, This: q.This, Now: s.now,
			Offset: q.Offset, Count: q.Count, Markdown: q.Markdown,
		})
		return q.explain(ctx, err)
	})
	if err != nil {
		return nil, err
	}
	result.Warnings = slices.Concat(skipped, result.Warnings)
	return result, nil
}

// explain gives a language's error its code.
func (q Query) explain(ctx context.Context, err error) error {
	if _, coded := errors.AsType[*fault.Error](err); coded || err == nil || ctx.Err() != nil {
		return err
	}
	name, code := "", fault.InvalidArgument
	if q.Base != "" {
		name = query.Quote(q.Base)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fault.TooLarge.Errorf("%s took over %v; narrow its filters or simplify its formulas",
			cmp.Or(name, "the query"), timeout)
	case errors.Is(err, query.ErrTooLarge):
		code = fault.TooLarge
	case errors.Is(err, base.ErrNoView):
		code = fault.NotFound
	}
	if name != "" {
		return code.Errorf("%s: %w", name, err)
	}
	return code.Errorf("%w", err)
}
