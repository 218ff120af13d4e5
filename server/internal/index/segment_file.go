package index

import (
	"bufio"
	"slices"
	"strings"
	"unsafe"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/postings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// A segment's file is its notes' bodies, and then its arrays, as they lie in memory.
// Each of these sections is padded to eight bytes, and their lengths come last. Only
// the build that wrote a file reads it, so the layout needs no description of its own.

const (
	sectionAlign = 8
	sectionCount = 5 + 4*tableCount
)

func padding(length int) int { return -length & (sectionAlign - 1) }

// sectionWriter leaves errors to its writer, which keeps the first.
type sectionWriter struct {
	out     *bufio.Writer
	inputs  []part
	lengths []int64
	length  int // of the open section
	unshed  int
}

// add also keeps a merge from holding all its inputs in resident memory.
func (w *sectionWriter) add(data string) {
	const shedEvery = 1 << 20
	_, _ = w.out.Write(unsafe.Slice(unsafe.StringData(data), len(data))) // WriteString would copy a long one
	if w.length, w.unshed = w.length+len(data), w.unshed+len(data); w.unshed < shedEvery {
		return
	}
	w.unshed = 0
	for _, p := range w.inputs {
		if p.file != nil {
			p.file.Shed()
		}
	}
}

// end closes a section, after the last of its bytes.
func (w *sectionWriter) end(last []byte) {
	w.add(asString(last))
	_, _ = w.out.Write(make([]byte, padding(w.length)))
	w.lengths, w.length = append(w.lengths, int64(w.length)), 0
}

// writeSegment writes the segment that mergeParts would make, without ever holding it whole.
func writeSegment(out *bufio.Writer, inputs []part) {
	w := &sectionWriter{out: out, inputs: inputs}
	s, sources := mergeNotes(inputs)
	for i, b := range s.bodies {
		s.records[i].textAt = uint64(w.length)
		w.add(b.text)
	}
	for i, b := range s.bodies { // each kind together, so that a scan of one reads no other
		s.records[i].factsAt = uint64(w.length)
		w.add(b.facts)
	}
	for i, b := range s.bodies {
		s.records[i].propertiesAt = uint64(w.length)
		w.add(b.properties)
	}
	w.end(nil)
	var paths []byte
	for _, path := range s.paths {
		paths = appendString(paths, path)
	}
	w.end(paths)
	w.end(bytesOf(s.records))
	w.end(bytesOf(s.lengths))
	w.end(bytesOf(s.byPath))
	for table := range tableCount {
		t := mergeTable(inputs, sources, table, func(lists []byte) { w.add(asString(lists)) })
		w.end(t.Lists)
		w.end(t.Text)
		w.end(bytesOf(t.Ends))
		w.end(bytesOf(t.Filter))
	}
	_, _ = out.Write(bytesOf(w.lengths))
}

// readSegment takes a file whose checksum holds.
func readSegment(file *cache.File) (*segment, error) {
	s := &segment{file: file}
	err := guarded([]part{{segment: s}}, func() {
		rest := file.Data
		lengths := arrayOf[int64](asString(rest[len(rest)-8*sectionCount:]))
		section := func() []byte {
			data := rest[:lengths[0]]
			rest, lengths = rest[len(data)+padding(len(data)):], lengths[1:]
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
				Lists: section(), Text: section(),
				Ends: arrayOf[postings.End](asString(section())), Filter: arrayOf[uint64](asString(section())),
			}
		}
		s.finish()
		file.Shed()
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
