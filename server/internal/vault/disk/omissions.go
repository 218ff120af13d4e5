package disk

import (
	"io/fs"
	"os"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Omissions counts what a sweep passes over without its list showing that.
type Omissions struct {
	Special  int // symlinks, junctions, pipes and the like
	Dataless int // files that are listed, but whose bytes are in the cloud
}

// Omissions walks the vault to count them. It leaves a folder that cannot be read to List.
func (s *Store) Omissions() (count Omissions) {
	_ = fs.WalkDir(os.DirFS(s.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		switch info, err := entry.Info(); {
		case err != nil || hidden || info.IsDir():
		case !store.IsFile(info):
			count.Special++
		case dataless(info):
			count.Dataless++
		}
		return nil
	})
	return count
}
