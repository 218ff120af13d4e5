package disk

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// child is one name in a folder.
type child struct {
	name string // as on disk
	path string // from the vault's root, in NFC
	mode fs.FileMode
	// shown is set if the child belongs in the vault's list of files.
	shown bool
	// shadowed is set if it would, but a sibling has the same name in another Unicode form.
	shadowed bool
}

// stub reports whether the child stands in for a file that iCloud evicted.
// Its path is then that file's.
func (c child) stub() bool {
	return strings.HasPrefix(c.name, ".") && strings.HasSuffix(c.name, ".icloud") && len(c.name) > len("..icloud")
}

// shownName returns the name of the file that a name on disk stands for.
func shownName(name string) string {
	if (child{name: name}).stub() {
		return strings.TrimSuffix(name[1:], ".icloud")
	}
	return name
}

// listing is a folder's children, sorted by name.
type listing struct {
	children []child
	stamp    store.Entry
	// settled is false if the folder changed so shortly before it was read
	// that a later change could leave the same stamp.
	settled bool
}

// holdsAt reports whether a folder with this stamp still has these children.
func (l *listing) holdsAt(stamp store.Entry) bool { return l.settled && l.stamp == stamp }

func (l *listing) has(name string) bool {
	_, found := slices.BinarySearchFunc(l.children, name, func(c child, name string) int { return cmp.Compare(c.name, name) })
	return found
}

// markShown decides which children belong in the vault's list of files.
func (l *listing) markShown() {
	var respelt map[string]bool
	for i := range l.children {
		c := &l.children[i]
		name := c.path[strings.LastIndexByte(c.path, '/')+1:]
		switch {
		case strings.HasPrefix(name, "."), !c.mode.IsRegular() && !c.mode.IsDir(), !utf8.ValidString(name), strings.Contains(name, `\`):
		case name == c.name:
			c.shown = true
		case l.has(name) || respelt[name]: // a stub, or a name in NFD, yields to a sibling that has the name outright
			c.shadowed = !c.stub()
		default:
			if c.shown = true; respelt == nil {
				respelt = map[string]bool{}
			}
			respelt[name] = true
		}
	}
}

// folderCache spares a sweep from reading folders whose names have not changed.
// Keys are paths from the root as the disk spells them.
type folderCache struct {
	mu       sync.Mutex
	listings map[string]*listing
}

// last returns the folder's most recent listing, however old, or nil.
func (c *folderCache) last(folder string) *listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.listings[folder]
}

// read returns the folder's present listing.
func (c *folderCache) read(root, folder string) (*listing, error) {
	info, err := os.Stat(filepath.Join(root, folder))
	if err != nil {
		return nil, err
	}
	return c.readAt(root, folder, describe(info))
}

// readAt is read for a caller that has just described the folder.
func (c *folderCache) readAt(root, folder string, stamp store.Entry) (*listing, error) {
	if known := c.last(folder); known != nil && known.holdsAt(stamp) {
		return known, nil
	}
	fresh := &listing{stamp: stamp, settled: stamp.Settled(time.Now())}
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		return nil, err
	}
	fresh.children = make([]child, len(entries))
	for i, entry := range entries {
		next := child{name: entry.Name(), mode: typeOf(entry)}
		next.path = norm.NFC.String(path.Join(folder, shownName(next.name)))
		if strings.HasSuffix(next.path, next.name) {
			next.name = next.path[len(next.path)-len(next.name):] // one copy will do
		}
		fresh.children[i] = next
	}
	fresh.markShown()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listings == nil {
		c.listings = map[string]*listing{}
	}
	c.listings[folder] = fresh
	return fresh, nil
}

// typeOf is entry.Type, but takes OneDrive's files for the regular ones that they are.
func typeOf(entry fs.DirEntry) fs.FileMode {
	if entry.Type() == fs.ModeIrregular {
		if info, err := entry.Info(); err == nil && store.IsFile(info) {
			return 0
		}
	}
	return entry.Type()
}

// keepOnly forgets the folders that a whole sweep did not meet.
func (c *folderCache) keepOnly(met map[string]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for folder := range c.listings {
		if !met[folder] {
			delete(c.listings, folder)
		}
	}
}
