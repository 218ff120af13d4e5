// Package disk is the store that works on the vault's files directly. Every
// file is opened through an os.Root, so no symlink or race leads outside.
package disk

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Store is a store.Store over a folder.
type Store struct {
	root       string
	lastSurvey atomic.Pointer[survey]
	folders    folderCache

	mu       sync.Mutex
	unsynced map[string]bool // folders changed since the last Flush
	tracked  map[string]*names
	staged   map[string]*staged // by the path as the disk spells it
}

// New returns the store of the folder at root, an absolute path with no symlink in it.
func New(root string) *Store {
	return &Store{root: root, unsynced: map[string]bool{}, tracked: map[string]*names{}, staged: map[string]*staged{}}
}

// Probe checks that the folder can be listed. macOS may leave a denied open
// hanging rather than fail it, so the check gives up when ctx ends.
func (s *Store) Probe(ctx context.Context) error {
	done := make(chan error, 1)
	go func() {
		_, err := s.folders.read(s.root, ".")
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Commands implements store.Store. The disk needs none.
func (s *Store) Commands(store.Step) [][]string { return nil }
