package index

import (
	"bufio"
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// A segment's file is its notes' bodies and then its arrays, as they lie in memory.
// Each of these sections follows its length, and is padded to eight bytes. Only the
// build that wrote a file reads it, so the layout needs no description of its own.

const sectionAlign = 8

func padding(length int) int { return -length & (sectionAlign - 1) }

// write leaves errors to the writer, which keeps the first.
func (s *segment) write(w *bufio.Writer) {
	begin := func(length int) { _, _ = w.Write(binary.LittleEndian.AppendUint64(nil, uint64(length))) }
	end := func(length int) { _, _ = w.Write(make([]byte, padding(length))) }
	section := func(data []byte) {
		begin(len(data))
		_, _ = w.Write(data)
		end(len(data))
	}
	records, length := slices.Clone(s.records), 0
	for i, b := range s.bodies {
		records[i].bodyAt = uint64(sectionAlign + length)
		length += len(b.text) + len(b.facts)
	}
	begin(length)
	for _, b := range s.bodies {
		_, _ = w.WriteString(b.text)
		_, _ = w.WriteString(b.facts)
	}
	end(length)
	var paths []byte
	for _, path := range s.paths {
		paths = appendString(paths, path)
	}
	section(paths)
	section(bytesOf(records))
	section(bytesOf(s.lengths))
	section(bytesOf(s.byPath))
	for _, t := range s.tables {
		section(t.Text)
		section(t.Lists)
		section(bytesOf(t.Ends))
		section(bytesOf(t.Filter))
	}
}

// readSegment takes a file whose checksum holds.
func readSegment(file *cache.File) (*segment, error) {
	s := &segment{file: file}
	err := guarded([]part{{segment: s}}, func() {
		rest := file.Data
		section := func() []byte {
			length := int(binary.LittleEndian.Uint64(rest))
			data := rest[sectionAlign:][:length]
			rest = rest[sectionAlign+length+padding(length):]
			return data
		}
		section()
		paths := decoder(strings.Clone(asString(section())))
		s.records = slices.Clone(arrayOf[record](asString(section())))
		s.lengths = slices.Clone(arrayOf[terms.Lengths](asString(section())))
		s.byPath = slices.Clone(arrayOf[postings.ID](asString(section())))
		s.paths = make([]string, len(s.records))
		for i := range s.paths {
			s.paths[i] = paths.string()
		}
		for i := range s.tables {
			s.tables[i] = postings.Table{
				Text: section(), Lists: section(),
				Ends: arrayOf[postings.End](asString(section())), Filter: arrayOf[uint64](asString(section())),
			}
		}
		s.finish()
	})
	return s, err
}

// bytesOf and arrayOf view an array as bytes and back. T must hold no pointers.
func bytesOf[T any](items []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)))
}

func arrayOf[T any](data string) []T {
	var item T
	if data == "" {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(data))), len(data)/int(unsafe.Sizeof(item)))
}

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
