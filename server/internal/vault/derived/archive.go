package derived

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	derivedFolder = "derived"
	erasedFolder  = "erased"
	// strayAge is how long a half-written entry, or the mark of an erased file, is left.
	strayAge = 24 * time.Hour
)

// archive is a folder of things derived from files, all of one kind and version.
// An entry is named PATH-CONTENT by two hashes: it is found by either, and a
// hard delete can erase it whichever of the two has changed. It ends in a
// checksum. Any failure to read or write only means deriving it again.
type archive struct{ dir string } // "" keeps nothing

func newArchive(cacheDir, kind string) *archive {
	if cacheDir == "" {
		return &archive{}
	}
	return &archive{filepath.Join(cacheDir, derivedFolder, kind)}
}

const keyLength = 32

func pathKey(path string) string { return store.Hash([]byte(path))[:keyLength] }

func pathKeys(files []index.File) map[string]bool {
	keys := make(map[string]bool, len(files))
	for _, file := range files {
		keys[pathKey(file.Path)] = true
	}
	return keys
}

func entryName(path, hash string) string { return pathKey(path) + "-" + hash }

// listing is an archive's entries at one moment.
type listing struct {
	*archive
	byPath, byContent map[string]string
}

func (s *archive) list() listing {
	l := listing{s, map[string]string{}, map[string]string{}}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if path, content, named := strings.Cut(entry.Name(), "-"); named {
			l.byPath[path], l.byContent[content] = entry.Name(), entry.Name()
		}
	}
	return l
}

// get returns what was derived from these bytes at this path, or nil.
func (s *archive) get(path, hash string) []byte { return s.read(entryName(path, hash)) }

// withContent returns what was derived from these bytes at any path, or nil.
func (l listing) withContent(hash string) []byte { return l.read(l.byContent[hash]) }

// earlier returns what was derived from any version of the file at a path, or nil.
func (l listing) earlier(path string) []byte { return l.read(l.byPath[pathKey(path)]) }

func (s *archive) read(name string) []byte {
	if s.dir == "" || name == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(s.dir, name))
	end := len(data) - crc32.Size
	if end < 0 || !bytes.Equal(data[end:], checksum(name, data[:end])) {
		return nil
	}
	return data[:end:end]
}

func checksum(name string, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, data))
}

// put keeps data in place of what the listing had for the path, and reports whether it could.
func (l listing) put(path, hash string, data []byte) (kept bool) {
	if l.dir == "" || os.MkdirAll(l.dir, 0o700) != nil {
		return false
	}
	temporary, err := os.CreateTemp(l.dir, "new")
	if err != nil {
		return false
	}
	defer os.Remove(temporary.Name())
	name := entryName(path, hash)
	_, err = temporary.Write(append(data[:len(data):len(data)], checksum(name, data)...))
	if errors.Join(err, temporary.Close()) != nil || os.Rename(temporary.Name(), filepath.Join(l.dir, name)) != nil {
		return false
	}
	if old := l.byPath[pathKey(path)]; old != "" && old != name {
		_ = os.Remove(filepath.Join(l.dir, old))
	}
	l.byPath[pathKey(path)], l.byContent[hash] = name, name
	// The file may have been erased, by any process, while this was derived from it.
	if _, err := os.Stat(filepath.Join(l.dir, "..", erasedFolder, pathKey(path))); err == nil {
		_ = os.Remove(filepath.Join(l.dir, name))
		return false
	}
	return true
}

// prune removes the entries of paths that are not among the vault's files.
func (s *archive) prune(files func() []index.File) {
	entries, _ := os.ReadDir(s.dir)
	if len(entries) == 0 {
		return
	}
	present := pathKeys(files())
	for _, entry := range entries {
		// A vault with no files is more likely on a disk that is not mounted.
		if path, _, named := strings.Cut(entry.Name(), "-"); named && !present[path] && len(present) > 0 || !named && isStray(entry) {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
	erased := filepath.Join(s.dir, "..", erasedFolder)
	marks, _ := os.ReadDir(erased)
	for _, mark := range marks {
		if isStray(mark) {
			_ = os.Remove(filepath.Join(erased, mark.Name()))
		}
	}
}

func isStray(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > strayAge
}

// erase clears every archive, of every cache in a vault's folder of caches, of the
// files that are gone: their hashes by path. It first leaves marks, which put looks for last.
//
// What was derived under an earlier name, from an earlier text or from a PDF's text, has neither
// that path nor that hash. So all goes whose path is not among the files that remain.
func erase(caches string, gone map[string]string, remaining func() ([]index.File, error)) error {
	root, erased := os.DirFS(caches), map[string]bool{}
	folders, _ := fs.Glob(root, "*/"+derivedFolder)
	for path, hash := range gone {
		erased[pathKey(path)], erased[hash] = true, true
		for _, folder := range folders {
			if marks := filepath.Join(caches, folder, erasedFolder); os.MkdirAll(marks, 0o700) == nil {
				_ = os.WriteFile(filepath.Join(marks, pathKey(path)), nil, 0o600)
			}
		}
	}
	names, _ := fs.Glob(root, "*/"+derivedFolder+"/*/*")
	names = slices.DeleteFunc(names, func(name string) bool { return filepath.Base(filepath.Dir(name)) == erasedFolder })
	if len(names) == 0 {
		return nil
	}
	files, listErr := remaining()
	errs, present := []error{listErr}, pathKeys(files)
	for _, name := range names {
		path, content, named := strings.Cut(filepath.Base(name), "-")
		if !named || erased[path] || erased[content] || listErr == nil && !present[path] {
			if err := os.Remove(filepath.Join(caches, name)); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}
