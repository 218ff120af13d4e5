package app

import (
	"bytes"
	"context"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	// touchBytes is how much a plugin may add to a file, and still be taken to have only touched it.
	touchBytes = 1 << 20
	// touchTime is how soon after a write a further change is a plugin's, and not the user's.
	touchTime = 2 * time.Second
)

// Write is Apply that also says what a plugin has made of the bytes. The step is
// made by then, so a file that cannot be read back is taken to be as it was sent.
func (s *Store) Write(ctx context.Context, step store.Step) (store.Written, error) {
	made, err := s.apply(ctx, step)
	written := store.Written{Commands: made.commands}
	if err != nil || step.Op != store.Create && step.Op != store.Replace || !format.HasText(step.Path) {
		return written, err
	}
	sent := store.Hash(step.After)
	if made.left == sent {
		return written, nil
	}
	found, err := s.Find(context.WithoutCancel(ctx), step.Path, wantTouched(step))
	ours := made.left == "" || made.left == found.Hash || time.Since(made.sent) < touchTime
	if err == nil && ours && found.Hash != "" && found.Hash != sent && found.Path == step.Path {
		written.Touched, written.Data = true, found.Data
	}
	return written, nil
}

func wantTouched(step store.Step) store.Want {
	return store.Want{Bytes: int64(len(step.After)) + touchBytes, Hash: true, Whole: true}
}

// createdAndTouched reports whether the path of a create that got no answer holds
// its text, give or take the properties, which are what such plugins rewrite.
func (s *Store) createdAndTouched(ctx context.Context, step store.Step) bool {
	body := step.After
	if bytes.HasPrefix(body, []byte("---\n")) {
		if _, rest, closed := bytes.Cut(body, []byte("\n---\n")); closed {
			body = rest
		}
	}
	found, err := s.Find(ctx, step.Path, wantTouched(step))
	return err == nil && found.Hash != "" && found.Path == step.Path && bytes.Contains(found.Data, bytes.TrimSpace(body))
}
