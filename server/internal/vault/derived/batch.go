package derived

import (
	"context"
	"slices"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

const (
	// batchSize is small, since a local endpoint answers in turn and a search may be next.
	batchSize   = 16
	requestTime = 2 * time.Minute
	// mostPassages bounds what one file can cost.
	mostPassages = 4000
)

// fileText is a copy of what the index holds of a file.
type fileText struct {
	file       index.File
	text, hash string
	spans      []embeddings.Span
}

// batch gathers the passages of several files into each request of one pass.
type batch struct {
	*Vectors
	listed  func() listing
	waiting []fileText
	wanted  []string
	known   map[key]embeddings.Vector // nil for those that are wanted
}

// load takes a file's vectors from the archive, if they are there.
func (b *batch) load(t fileText) bool {
	found := passages(b.archive.get(t.file.Path, t.hash))
	if found == nil {
		if found = b.listed().withContent(t.hash); found != nil {
			b.listed().put(t.file.Path, t.hash, found)
		}
	}
	if found == nil || !found.fit(int(b.size.Load())) {
		return false
	}
	b.byPath.Store(t.file.Path, &embedded{t.file, t.hash, found})
	return true
}

func (b *batch) embed(ctx context.Context, files []index.File) error {
	for _, file := range files {
		// Another process may have done it meanwhile.
		if t, present := b.textOf(file); present && !b.load(t) {
			b.add(t)
		}
		if len(b.wanted) >= batchSize || len(b.waiting) >= batchSize || ctx.Err() != nil {
			if err := b.finish(ctx); err != nil {
				return err
			}
		}
	}
	return b.finish(ctx)
}

// add asks for those of a file's passages that its earlier version did not have.
func (b *batch) add(t fileText) {
	var earlier passages
	if known, found := b.byPath.Load(t.file.Path); found {
		earlier = known.(*embedded).passages
	} else {
		earlier = b.listed().earlier(t.file.Path)
	}
	for r := range earlier.all {
		if earlier.fit(int(b.size.Load())) && !r.vector().Zero() {
			b.known[r.key()] = r.vector()
		}
	}
	t.spans = embeddings.Split(t.text)
	t.spans = t.spans[:min(len(t.spans), mostPassages)]
	for _, span := range t.spans {
		passage := t.text[span.Start:span.End]
		if _, asked := b.known[keyOf(passage)]; !asked {
			b.known[keyOf(passage)], b.wanted = nil, append(b.wanted, passage)
		}
	}
	b.waiting = append(b.waiting, t)
}

func (b *batch) finish(ctx context.Context) error {
	for texts := range slices.Chunk(b.wanted, batchSize) {
		limited, cancel := context.WithTimeout(ctx, requestTime)
		vectors, err := b.client.Embed(limited, texts...)
		cancel()
		if err != nil {
			return err
		}
		b.size.Store(int64(vectors[0].Size()))
		for i, text := range texts {
			b.known[keyOf(text)] = vectors[i]
		}
	}
	for _, t := range b.waiting {
		b.keep(t)
	}
	b.waiting, b.wanted = nil, nil
	clear(b.known)
	return ctx.Err()
}

func (b *batch) keep(t fileText) {
	var all passages
	whole := true
	for _, span := range t.spans {
		k := keyOf(t.text[span.Start:span.End])
		vector := b.known[k]
		if !all.fit(vector.Size()) {
			return // the model changed midway, so the next pass starts this file afresh
		}
		all, whole = all.add(span.Start, k, vector), whole && !vector.Zero()
	}
	b.byPath.Store(t.file.Path, &embedded{t.file, t.hash, slices.Clone(all)})
	// A passage that got no direction may get one from the next process.
	if whole && len(all) > 0 {
		b.listed().put(t.file.Path, t.hash, all)
	}
}
