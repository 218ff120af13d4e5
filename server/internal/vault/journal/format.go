package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/diff"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// formatVersion is the version of the entry format that this release writes.
//
// An entry is a header of one line of JSON, then its content: each file's image
// and patch, in order. While it is open the old bytes of its other files follow
// as spares, since a crash may leave a file to which no patch fits.
//
// Format 1 has no sums, patches or spares. Each file has its image, then the
// bytes that the change put between a prefix and a suffix of that.
const formatVersion = 2

// ErrDamaged marks an entry whose bytes are not those that were written.
var ErrDamaged = errors.New("the journal entry is damaged")

type header struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	// Sum is the CRC-32 of the rest of the line, and ContentSum that of the content.
	Sum        string `json:"sum"`
	ContentSum string `json:"contentSum"`
	Entry
	Files []storedFile `json:"files"`
}

type storedFile struct {
	File
	HasImage   bool `json:"hasImage,omitzero"`
	HasSpare   bool `json:"hasSpare,omitzero"`
	ImageBytes int  `json:"imageBytes,omitzero"`
	PatchBytes int  `json:"patchBytes,omitzero"`

	// Format 1 only.
	HasPatch      bool `json:"hasPatch,omitzero"`
	InsertedBytes int  `json:"insertedBytes,omitzero"`
	Prefix        int  `json:"prefix,omitzero"`
	Suffix        int  `json:"suffix,omitzero"`
}

const blankSum = "00000000"

var sumKey = []byte(`"sum":"`)

func sumOf(pieces ...[]byte) string {
	var sum uint32
	for _, piece := range pieces {
		sum = crc32.Update(sum, crc32.IEEETable, piece)
	}
	return fmt.Sprintf("%08x", sum)
}

func sizeOf(pieces [][]byte) (size int64) {
	for _, piece := range pieces {
		size += int64(len(piece))
	}
	return size
}

// layOut decides what is stored of each file.
func (e *Entry) layOut() (files []storedFile, content, spares [][]byte) {
	kept := map[string]bool{}
	for _, path := range e.Kept {
		kept[path] = true
	}
	files = make([]storedFile, len(e.Files))
	for i, file := range e.Files {
		files[i].File = file
		leaves := file.To == "" || InTrash(file.To)
		switch {
		case !file.HasImage:
		case leaves || file.Before != file.After && file.Patch == nil || kept[file.From] || kept[file.To]:
			files[i].HasImage, files[i].ImageBytes, content = true, len(file.Image), append(content, file.Image)
		case file.Patch == nil || !file.Patch.IsWhole():
			files[i].HasSpare, files[i].ImageBytes, spares = true, len(file.Image), append(spares, file.Image)
		}
		if file.Patch != nil {
			patch := file.Patch.Encode()
			files[i].PatchBytes, content = int(sizeOf(patch)), append(content, patch...)
		}
	}
	return files, content, spares
}

// encode returns the entry as it is stored, and the spares that follow it while it is open.
func (e *Entry) encode() (closed, spares [][]byte, err error) {
	files, content, spares := e.layOut()
	line, err := json.Marshal(header{
		Version: formatVersion, ID: e.ID, Time: e.Time, Sum: blankSum, ContentSum: sumOf(content...), Entry: *e, Files: files,
	})
	if err != nil {
		return nil, nil, err
	}
	line = append(line, '\n')
	_, rest, _ := bytes.Cut(line, sumKey)
	copy(rest, sumOf(rest[len(blankSum):]))
	return append([][]byte{line}, content...), spares, nil
}

// readEntry reads an entry's header and, if whole, its content. If only the
// content is damaged, it returns the header with the error.
func readEntry(path string, whole bool) (*Entry, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return decodeEntry(bufio.NewReader(in), whole)
}

func decodeEntry(in *bufio.Reader, whole bool) (*Entry, error) {
	line, err := in.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var head header
	headerErr := json.Unmarshal(line, &head)
	if head.Version > formatVersion {
		return nil, fmt.Errorf("the journal holds an entry of format %d, from a newer release; upgrade this one", head.Version)
	}
	_, rest, _ := bytes.Cut(line, slices.Concat(sumKey, []byte(head.Sum)))
	intact := head.Version == 1 && head.Sum == "" || head.Version == 2 && head.Sum == sumOf(rest)
	if err != nil || headerErr != nil || !intact || !validID(head.ID) {
		return nil, ErrDamaged
	}
	entry := &head.Entry
	entry.ID, entry.Time, entry.Files = head.ID, head.Time, make([]File, len(head.Files))
	for i, file := range head.Files {
		entry.Files[i] = file.File
	}
	if !whole {
		return entry, nil
	}
	content, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	fill := head.fill
	if head.Version == 1 {
		fill = head.fillFormat1
	}
	files := slices.Clone(entry.Files)
	if !fill(files, &cursor{rest: content}) {
		return entry, ErrDamaged
	}
	entry.Files = files
	return entry, nil
}

// cursor hands out bytes until it is asked for more than it has.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n int) (piece []byte) {
	if c.short = c.short || n < 0 || n > len(c.rest); !c.short {
		piece, c.rest = c.rest[:n:n], c.rest[n:]
	}
	return piece
}

func (h *header) fill(files []File, in *cursor) (intact bool) {
	all := in.rest
	for i, stored := range h.Files {
		if stored.HasImage {
			files[i].Image, files[i].HasImage = in.take(stored.ImageBytes), true
		}
		if stored.PatchBytes != 0 {
			var err error
			if files[i].Patch, err = diff.Decode(in.take(stored.PatchBytes)); err != nil {
				return false
			}
		}
	}
	if in.short || sumOf(all[:len(all)-len(in.rest)]) != h.ContentSum {
		return false
	}
	for i, stored := range h.Files {
		switch file := &files[i]; {
		case stored.HasSpare:
			file.Image = in.take(stored.ImageBytes)
			file.HasImage = !in.short
		case !file.HasImage && file.Patch != nil && file.From != "":
			file.Image, file.HasImage = file.Patch.Original()
		}
	}
	return true
}

func (h *header) fillFormat1(files []File, in *cursor) (intact bool) {
	for i, stored := range h.Files {
		image, inserted := in.take(stored.ImageBytes), in.take(stored.InsertedBytes)
		if in.short || min(stored.Prefix, stored.Suffix) < 0 || max(stored.Prefix, stored.Suffix) > len(image) {
			return false
		}
		files[i].Image, files[i].HasImage = image, stored.HasImage
		if !stored.HasPatch || stored.Before == stored.After {
			continue
		}
		// With no sums, only the hashes can vouch for a patch.
		result := slices.Concat(image[:stored.Prefix], inserted, image[len(image)-stored.Suffix:])
		if store.Hash(result) == stored.After && (stored.From == "" || store.Hash(image) == stored.Before) {
			files[i].Patch = diff.Between(image, result)
		}
	}
	return true
}
