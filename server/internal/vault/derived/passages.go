package derived

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
)

// passages are the vectors of one text, the same in memory and in the archive: the
// size of a record, and then a record for each passage, which is its offset in
// the text, its key and its vector.
type passages []byte

// key identifies a passage's text, so that an edit elsewhere in its note does not embed it again.
type key [12]byte

const (
	offsetBytes  = 4
	recordHeader = offsetBytes + len(key{})
)

func keyOf(text string) key {
	sum := sha256.Sum256([]byte(text))
	return key(sum[:len(key{})])
}

type record []byte

func (r record) offset() int               { return int(binary.LittleEndian.Uint32(r)) }
func (r record) key() key                  { return key(r[offsetBytes:recordHeader]) }
func (r record) vector() embeddings.Vector { return embeddings.Vector(r[recordHeader:]) }

func (p passages) add(offset int, k key, vector embeddings.Vector) passages {
	if len(p) == 0 {
		p = binary.LittleEndian.AppendUint32(p, uint32(recordHeader+len(vector)))
	}
	return append(append(binary.LittleEndian.AppendUint32(p, uint32(offset)), k[:]...), vector...)
}

func (p passages) all(yield func(record) bool) {
	if len(p) < offsetBytes {
		return
	}
	size := int(binary.LittleEndian.Uint32(p))
	for rest := p[offsetBytes:]; size > recordHeader && len(rest) >= size && yield(record(rest[:size])); {
		rest = rest[size:]
	}
}

// fit reports whether the vectors can be compared with those of a size. Any size fits 0.
func (p passages) fit(size int) bool {
	for r := range p.all {
		return size == 0 || r.vector().Size() == size
	}
	return true
}

// nearest returns the similarity of the passage most like a probe, and its offset.
func (p passages) nearest(probe *embeddings.Probe) (best float32, offset int) {
	for r := range p.all {
		if similarity := probe.Similarity(r.vector()); similarity > best {
			best, offset = similarity, r.offset()
		}
	}
	return best, offset
}
