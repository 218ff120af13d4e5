package pdfworker

import (
	"github.com/edsrzf/mmap-go"
	"github.com/tetratelabs/wazero/experimental"
)

// memory is an instance's whole allowance, of which only the pages that it uses
// are real. On Go's heap it would be copied as it grew, and take twice the limit.
type memory struct{ mmap.MMap }

func allocate(_, most uint64) experimental.LinearMemory {
	region, err := mmap.MapRegion(nil, int(most), mmap.RDWR, mmap.ANON, 0)
	if err != nil {
		panic(err) // wazero takes no error here; the parent reports that the worker ended
	}
	return &memory{region}
}

func (m *memory) Reallocate(size uint64) []byte { return m.MMap[:size:size] }

func (m *memory) Free() { _ = m.Unmap() }
