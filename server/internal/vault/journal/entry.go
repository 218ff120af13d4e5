package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// formatVersion is the version of the entry format that this release writes.
const formatVersion = 1

var errTorn = errors.New("the journal entry is incomplete")

// Entry records one change. On disk it is this header as one line of JSON,
// followed by each file's Image and Inserted bytes, in order.
type Entry struct {
	Version   int       `json:"version"`
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Caller    string    `json:"caller"`
	Transport string    `json:"transport"`
	Tool      string    `json:"tool"`
	// Tools are the tools within a batch, or behind the change that this one undoes.
	Tools   []string `json:"tools,omitzero"`
	Backend string   `json:"backend"`
	Undoes  string   `json:"undoes,omitzero"`
	// Review is the id under which the change waited for the owner.
	Review  string  `json:"review,omitzero"`
	Files   []File  `json:"files"`
	Folders Folders `json:"folders,omitzero"`
	// Permanent marks a change that cannot be undone, because of a hard delete.
	Permanent bool `json:"permanent,omitzero"`
	// Kept is set on a change that was interrupted and rolled back. It names
	// the files left as they were found, because someone had edited them since.
	Kept []string `json:"kept,omitzero"`
}

// Folders is what a change does to folders.
type Folders struct {
	Made    []string `json:"made,omitzero"`    // outermost first
	Removed []string `json:"removed,omitzero"` // outermost first, and only if empty
	Respelt []Rename `json:"respelt,omitzero"` // after all else
}

// Rename is a change of a folder's letter case.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// File is what a change does to one file. From and Before are empty for a new
// file; To and After for an erased one.
type File struct {
	From   string `json:"from,omitzero"`
	To     string `json:"to,omitzero"`
	Before string `json:"before,omitzero"` // SHA-256 of the old bytes
	After  string `json:"after,omitzero"`

	// Image holds the old bytes, if HasImage.
	Image      []byte `json:"-"`
	HasImage   bool   `json:"hasImage,omitzero"`
	ImageBytes int    `json:"imageBytes,omitzero"`
	// The new bytes, if HasPatch, are the first Prefix bytes of Image, then
	// Inserted, then the last Suffix bytes of Image.
	Inserted      []byte `json:"-"`
	HasPatch      bool   `json:"hasPatch,omitzero"`
	InsertedBytes int    `json:"insertedBytes,omitzero"`
	Prefix        int    `json:"prefix,omitzero"`
	Suffix        int    `json:"suffix,omitzero"`
}

// SetResult records the file's new bytes as a patch on Image.
func (f *File) SetResult(after []byte) {
	shorter := min(len(f.Image), len(after))
	f.HasPatch, f.Prefix, f.Suffix = true, 0, 0
	for f.Prefix < shorter && f.Image[f.Prefix] == after[f.Prefix] {
		f.Prefix++
	}
	for f.Prefix+f.Suffix < shorter && f.Image[len(f.Image)-1-f.Suffix] == after[len(after)-1-f.Suffix] {
		f.Suffix++
	}
	f.Inserted = after[f.Prefix : len(after)-f.Suffix]
}

// Result returns the bytes that SetResult recorded.
func (f *File) Result() []byte {
	return slices.Concat(f.Image[:f.Prefix], f.Inserted, f.Image[len(f.Image)-f.Suffix:])
}

// InTrash reports whether path lies in the vault's trash folder.
func InTrash(path string) bool { return strings.HasPrefix(strings.ToLower(path), ".trash/") }

// Paths returns every path that the change touches, the trash left out.
func (e *Entry) Paths() []string {
	var paths []string
	for _, file := range e.Files {
		paths = append(paths, file.From, file.To)
	}
	if len(e.Files) == 0 {
		paths = slices.Concat(e.Folders.Made, e.Folders.Removed)
	}
	for _, folder := range e.Folders.Respelt {
		paths = append(paths, folder.From, folder.To)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || InTrash(path) })
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Size is the number of bytes of content that the entry holds.
func (e *Entry) Size() (size int64) {
	for _, file := range e.Files {
		size += int64(len(file.Image) + len(file.Inserted))
	}
	return size
}

// writeEntry writes and syncs a file that only the user can read.
func writeEntry(path string, entry *Entry) (err error) {
	entry.Version = formatVersion
	for i := range entry.Files {
		file := &entry.Files[i]
		file.ImageBytes, file.InsertedBytes = len(file.Image), len(file.Inserted)
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, out.Close()); err != nil {
			_ = os.Remove(path)
		}
	}()
	buffered := bufio.NewWriterSize(out, 32<<10)
	if err := json.NewEncoder(buffered).Encode(entry); err != nil {
		return err
	}
	for _, file := range entry.Files {
		_, _ = buffered.Write(file.Image) // Flush reports the first error
		_, _ = buffered.Write(file.Inserted)
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return out.Sync()
}

// readEntry reads an entry's header and, if whole, its contents.
func readEntry(path string, whole bool) (*Entry, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return decodeEntry(bufio.NewReader(in), whole)
}

func decodeEntry(in *bufio.Reader, whole bool) (*Entry, error) {
	header, err := in.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var entry Entry
	headerErr := json.Unmarshal(header, &entry)
	if entry.Version > formatVersion {
		return nil, fmt.Errorf("the journal holds an entry of format %d, from a newer release; upgrade this one", entry.Version)
	}
	if err != nil || headerErr != nil || !validID(entry.ID) {
		return nil, errTorn
	}
	if !whole {
		return &entry, nil
	}
	content, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	for i := range entry.Files {
		file := &entry.Files[i]
		if min(file.ImageBytes, file.InsertedBytes, file.Prefix, file.Suffix) < 0 || file.ImageBytes > len(content) ||
			file.InsertedBytes > len(content)-file.ImageBytes || file.Prefix > file.ImageBytes || file.Suffix > file.ImageBytes {
			return nil, errTorn
		}
		file.Image, content = content[:file.ImageBytes], content[file.ImageBytes:]
		file.Inserted, content = content[:file.InsertedBytes], content[file.InsertedBytes:]
	}
	return &entry, nil
}
