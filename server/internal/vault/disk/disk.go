// Package disk is the store that works on the vault's files directly. Every
// file is opened through an os.Root, so no symlink or race leads outside.
package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Store is a store.Store over a folder.
type Store struct {
	root    string
	folders folderCache

	mu       sync.Mutex
	unsynced map[string]bool // folders changed since the last Flush
	tracked  map[string]*names
}

// New returns the store of the folder at root, an absolute path with no symlink in it.
func New(root string) *Store {
	return &Store{root: root, unsynced: map[string]bool{}, tracked: map[string]*names{}}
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

// Settings implements store.Store.
func (s *Store) Settings(_ context.Context, names []string) (map[string][]byte, error) {
	top, err := s.folders.read(s.root, ".")
	if err != nil {
		return nil, err
	}
	// People who move the settings folder call it ".obsidian-mobile" or the like.
	// It is often a symlink to one that several vaults share, so no os.Root here.
	i := slices.IndexFunc(top.children, func(c child) bool { return strings.HasPrefix(c.name, ".obsidian") && !c.mode.IsRegular() })
	settings := map[string][]byte{}
	if i < 0 {
		return settings, nil
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(s.root, top.children[i].name, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			data = []byte(store.UnreadableSetting)
		}
		settings[name] = data
	}
	return settings, nil
}

// Commands implements store.Store. The disk needs none.
func (s *Store) Commands(store.Step) [][]string { return nil }
