package disk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"syscall"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/parallel"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Find implements store.Store.
func (s *Store) Find(ctx context.Context, name string, want store.Want) (found store.Found, err error) {
	err = store.Patiently(ctx, func() (err error) {
		found, err = s.find(ctx, name, want)
		return err
	})
	return found, err
}

func (s *Store) find(ctx context.Context, name string, want store.Want) (store.Found, error) {
	at, err := s.locate(name)
	if err != nil || at.Kind != store.File || want == (store.Want{}) {
		return s.stamped(at.Found, at.real), err
	}
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return store.Found{}, err
	}
	defer root.Close()
	file, info, err := openRegular(root, at.real, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return store.Found{Entry: store.Entry{Path: at.Path}}, nil
	}
	if err != nil {
		return store.Found{}, err
	}
	defer file.Close()

	found := s.stamped(store.Found{Entry: describe(info), Target: at.Target}, at.real)
	found.Path = at.Path
	if want.Whole && found.Size > want.Bytes {
		return found, nil
	}
	if found.Data, err = readUpTo(file, found.Size, want.Bytes, newBytes); err != nil {
		return store.Found{}, err
	}
	// The size is that of the bytes read, even if an editor is writing now.
	if int64(len(found.Data)) < want.Bytes {
		found.Size = int64(len(found.Data))
		if want.Hash {
			found.Hash = store.Hash(found.Data)
		}
	} else if want.Hash {
		found.Hash, found.Size, err = hashRest(ctx, found.Data, file)
	}
	return found, err
}

// ReadAll implements store.Store.
func (s *Store) ReadAll(ctx context.Context, paths []string, maxBytes int64, each func(int, []byte, error)) error {
	return s.readAll(ctx, paths, maxBytes, false, each)
}

// LendAll implements store.Lender.
func (s *Store) LendAll(ctx context.Context, paths []string, maxBytes int64, each func(int, []byte, error)) error {
	return s.readAll(ctx, paths, maxBytes, true, each)
}

var lentBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *Store) readAll(ctx context.Context, paths []string, maxBytes int64, lend bool, each func(int, []byte, error)) error {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return err
	}
	defer root.Close()
	starts := runsOf(paths)
	return parallel.For(ctx, len(starts)-1, func(run int) {
		// The folder is opened once, which spares each file the walk from the root.
		folder, folderErr := root.OpenRoot(path.Dir(paths[starts[run]]))
		if folderErr == nil {
			defer folder.Close()
		}
		allocate := newBytes
		if lend {
			buffer := lentBuffers.Get().(*[]byte)
			defer lentBuffers.Put(buffer)
			allocate = func(size int64) []byte {
				*buffer = slices.Grow((*buffer)[:0], int(size))
				return (*buffer)[:size]
			}
		}
		for i := starts[run]; i < starts[run+1] && ctx.Err() == nil; i++ {
			data, err := []byte(nil), folderErr
			if err == nil {
				data, err = readListed(folder, path.Base(paths[i]), maxBytes, allocate)
			}
			if errors.Is(err, fs.ErrNotExist) { // spelt in NFD on disk, or evicted
				if at, locateErr := s.locate(paths[i]); locateErr == nil && at.Kind == store.Evicted {
					err = store.ErrEvicted
				} else if locateErr == nil && at.Kind == store.File && at.Target == "" {
					data, err = readListed(root, at.real, maxBytes, allocate)
				}
			}
			each(i, data, store.MarkInUse(err))
		}
	})
}

// runsOf cuts paths into short runs within one folder. It gives where each starts, and then their end.
func runsOf(paths []string) (starts []int) {
	const longest = 32
	var last string
	for i := range paths {
		folder, _ := path.Split(paths[i])
		if i == 0 || folder != last || i-starts[len(starts)-1] == longest {
			starts, last = append(starts, i), folder
		}
	}
	return append(starts, len(paths))
}

func readListed(root *os.Root, real string, maxBytes int64, allocate func(int64) []byte) ([]byte, error) {
	file, info, err := openRegular(root, real, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if dataless(info) {
		return nil, store.ErrEvicted // reading would wait for a download
	}
	if info.Size() > maxBytes {
		return nil, store.ErrTooLarge
	}
	data, err := readUpTo(file, info.Size(), maxBytes+1, allocate)
	if int64(len(data)) > maxBytes {
		return nil, store.ErrTooLarge
	}
	return data, err
}

// openRegular opens a file, but never waits on a pipe put in its place.
func openRegular(root *os.Root, real string, flag int) (*os.File, fs.FileInfo, error) {
	file, err := root.OpenFile(real, flag|nonBlocking, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !store.IsFile(info) {
		err = store.ErrChanged
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// readUpTo reads to the end or to limit. It allocates just the expected size
// and a byte to notice growth, since the index keeps what is read.
func readUpTo(file *os.File, size, limit int64, allocate func(int64) []byte) ([]byte, error) {
	data := allocate(min(size+1, limit))
	n, err := io.ReadAtLeast(file, data, min(max(1, int(size)), len(data)))
	if n == len(data) && int64(n) < limit {
		var rest []byte
		rest, err = io.ReadAll(io.LimitReader(file, limit-int64(n)))
		data, n = append(data, rest...), n+len(rest)
	}
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return data[:n:n], nil
	case errors.Is(err, syscall.EDEADLK):
		return nil, store.ErrEvicted
	}
	return nil, err
}

func newBytes(size int64) []byte { return make([]byte, size) }

// hashRest hashes start followed by what is left of file, and counts the bytes.
func hashRest(ctx context.Context, start []byte, file io.Reader) (hash string, size int64, err error) {
	sum := sha256.New()
	sum.Write(start)
	const stretch = 16 << 20 // between two looks at ctx
	for copied := int64(stretch); copied == stretch && err == nil; size += copied {
		copied, err = io.Copy(sum, io.LimitReader(file, stretch))
		err = cmp.Or(err, ctx.Err())
	}
	return hex.EncodeToString(sum.Sum(nil)), size + int64(len(start)), err
}
