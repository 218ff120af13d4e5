package cache

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const (
	checksumBytes = 4
	bufferBytes   = 256 << 10
	// A file's time is set back, so that a change to it shows even within one tick of the clock.
	backdating = 4 * time.Second
)

var (
	// ErrErased says that the caches were erased after the writer last looked at the vault.
	ErrErased = errors.New("the cache has been erased since")
	// ErrDamaged says that a file is not as it was written.
	ErrDamaged = errors.New("a file of the cache is damaged")
)

func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// File is a file of the cache, mapped into memory until it is closed or unreachable.
//
// Reading Data faults if someone cuts the file short. So a reader sets
// debug.SetPanicOnFault, and asks Intact before it believes what it has read.
type File struct {
	Entry
	// Data is what was written. It begins at a multiple of eight bytes.
	Data []byte

	folder  *Folder
	mapped  mmap.MMap
	version version
	unmap   func()
	damaged atomic.Bool
	// verified is the change time at which the file was last found whole.
	verified atomic.Int64
}

// version is what the system says of a file without reading it.
type version struct{ size, modified, changed int64 }

// Write adds a file, unless the epoch has passed or write fails. The caller holds the lock.
func (f *Folder) Write(epoch Epoch, write func(*bufio.Writer) error) (*File, error) {
	name := rand.Text() + segmentSuffix
	path := filepath.Join(f.dir, name)
	partial, err := os.OpenFile(path+partialSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	defer os.Remove(partial.Name())
	// An erasure that comes after this check finds the file, under one name or the other.
	if err = ErrErased; f.Epoch() == epoch {
		err = f.fill(partial, write)
	}
	if err := errors.Join(err, partial.Close()); err != nil {
		return nil, err
	}
	past := time.Now().Add(-backdating)
	if err := errors.Join(os.Chtimes(partial.Name(), past, past), os.Rename(partial.Name(), path)); err != nil {
		return nil, err
	}
	if f.Epoch() != epoch {
		return nil, errors.Join(ErrErased, eraseFile(path))
	}
	return f.open(name, false)
}

func (f *Folder) fill(file *os.File, write func(*bufio.Writer) error) error {
	sum := newChecksum()
	w := bufio.NewWriterSize(io.MultiWriter(smallWrites{file}, sum), bufferBytes)
	_, _ = w.WriteString(f.identity) // Flush reports the first error
	if err := errors.Join(write(w), w.Flush()); err != nil {
		return err
	}
	return binary.Write(file, binary.LittleEndian, sum.Sum32())
}

// smallWrites keeps Linux from caching a file in blocks of megabytes, each of which
// a process would map whole on reading one byte of it.
type smallWrites struct{ *os.File }

func (w smallWrites) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, 64<<10) {
		n, err := w.File.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Map checks a file from end to end and maps it. It removes one that is damaged.
func (f *Folder) Map(name string) (*File, error) {
	file, err := f.open(name, true)
	if errors.Is(err, ErrDamaged) {
		f.Remove(name)
	}
	return file, err
}

func (f *Folder) open(name string, check bool) (*File, error) {
	handle, err := os.Open(filepath.Join(f.dir, name))
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	found, err := versionOf(handle.Name())
	if err != nil {
		return nil, err
	}
	if check && !f.verify(handle, found.size) {
		return nil, ErrDamaged
	}
	mapped, err := mmap.MapRegion(handle, int(found.size), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, err
	}
	file := &File{
		Entry:  Entry{name, time.Unix(0, found.modified).Add(backdating)},
		Data:   mapped[len(f.identity) : len(mapped)-checksumBytes],
		folder: f, mapped: mapped, version: found,
	}
	key := &mapped
	file.unmap = sync.OnceFunc(func() {
		f.mappings.Delete(key)
		_ = mapped.Unmap()
	})
	f.mappings.Store(key, file.unmap)
	runtime.AddCleanup(file, func(unmap func()) { unmap() }, file.unmap)
	return file, nil
}

// verify reads the file rather than its mapping, which so stays out of the process's resident memory.
func (f *Folder) verify(file *os.File, size int64) bool {
	identity, stored := make([]byte, len(f.identity)), make([]byte, checksumBytes)
	end := size - checksumBytes
	if _, err := file.ReadAt(identity, 0); err != nil || string(identity) != f.identity || end < int64(len(identity)) {
		return false
	}
	if _, err := file.ReadAt(stored, end); err != nil {
		return false
	}
	sum := newChecksum()
	_, err := io.CopyBuffer(sum, io.NewSectionReader(file, 0, end), make([]byte, min(end, bufferBytes)))
	return err == nil && sum.Sum32() == binary.LittleEndian.Uint32(stored)
}

// Close unmaps the file. Nothing may read Data afterwards.
func (f *File) Close() { f.unmap() }

// Unmap closes every file, also those that only wait for the collector, which Windows would not let anyone remove.
func (f *Folder) Unmap() {
	for _, unmap := range f.mappings.Range {
		unmap.(func())()
	}
}

// Check looks for a change to the file since it was mapped, and reports whether it is
// still in the cache. A file that has only been deleted stays whole for its mapping.
func (f *File) Check() (present bool) {
	now, err := versionOf(f.path())
	switch {
	case err != nil:
	case now.size != f.version.size || now.modified != f.version.modified:
		f.Condemn()
	case now.changed != f.version.changed && now.changed != f.verified.Load(): // a backup may do that too
		f.Verify()
		f.verified.Store(now.changed)
	}
	return err == nil
}

func (f *File) path() string { return filepath.Join(f.folder.dir, f.Name) }

// Verify reads the file from end to end, and so finds even what a failing disk has done.
func (f *File) Verify() {
	if handle, err := os.Open(f.path()); err == nil {
		whole := f.folder.verify(handle, f.version.size)
		if handle.Close(); !whole {
			f.Condemn()
		}
	}
}

// Intact reports, without a call to the system, that no damage has shown. It reads the mapping.
func (f *File) Intact() bool {
	if !f.Damaged() && string(f.mapped[:len(f.folder.identity)]) != f.folder.identity {
		f.Condemn()
	}
	return !f.Damaged()
}

// Holds reports whether an address lies in the mapping.
func (f *File) Holds(address uintptr) bool {
	return address-uintptr(unsafe.Pointer(unsafe.SliceData(f.mapped))) < uintptr(len(f.mapped))
}

// Condemn marks the file as damaged, and removes it.
func (f *File) Condemn() {
	f.damaged.Store(true)
	f.folder.Remove(f.Name)
}

// Damaged reports whether the file has been condemned.
func (f *File) Damaged() bool { return f.damaged.Load() }
