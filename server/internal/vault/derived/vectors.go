package derived

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Vectors keeps the passages of every searched file embedded.
type Vectors struct {
	job
	source
	client  *embeddings.Client
	archive *archive
	// size is that of the endpoint's latest vectors. A model may be swapped under its name.
	size      atomic.Int64
	byPath    sync.Map // of *embedded
	questions questions
	failing   bool // the last pass failed, and has said so; only the job uses it
	pruned    bool
}

// embedded is one version of a file. It never changes.
type embedded struct {
	file     index.File
	hash     string // of its text
	passages passages
}

func newVectors(from source, client *embeddings.Client, cacheDir string) *Vectors {
	v := &Vectors{source: from, client: client, archive: newArchive(cacheDir, "vectors1."+pathKey(client.Model()))}
	v.job = job{pass: v.embedAll, logger: from.logger}
	return v
}

// of returns the vectors of a note as it is now, if they are of a size.
func (v *Vectors) of(note index.Note, size int) *embedded {
	known, _ := v.byPath.Load(note.Path())
	e, _ := known.(*embedded)
	if e == nil || !e.passages.fit(size) {
		return nil
	}
	if file := note.File(); e.file != file {
		if e.hash != store.Hash([]byte(note.PeekText())) {
			return nil
		}
		v.byPath.CompareAndSwap(note.Path(), e, &embedded{file, e.hash, e.passages})
	}
	return e
}

func (v *Vectors) embedAll(ctx context.Context) {
	missing := v.files(func(n index.Note) bool { return n.Searched() && v.of(n, int(v.size.Load())) == nil })
	b := batch{Vectors: v, listed: sync.OnceValue(v.archive.list), known: map[key]embeddings.Vector{}}
	// All that the archive has comes first, whatever state the endpoint is in.
	var fresh []index.File
	for _, file := range missing {
		if text, present := v.textOf(file); present && ctx.Err() == nil && !b.load(text) {
			fresh = append(fresh, file)
		}
	}
	err := b.embed(ctx, fresh)
	if failure, failed := errors.AsType[*embeddings.Failure](err); failed && !v.failing && ctx.Err() == nil {
		v.source.logger.Warn("notes cannot be embedded for now; run doctor", "error", failure)
	}
	v.failing = err != nil
	if gone := v.forgetGone(); err == nil && (gone || !v.pruned) {
		v.prune(ctx, v.archive)
		v.pruned = true
	}
}

// textOf copies a file's text, if the index still has a searched file at its path.
func (v *Vectors) textOf(file index.File) (text fileText, present bool) {
	_ = v.scope.Read(func(view *index.View) error {
		if note, found := view.Lookup(file.Path); found && note.Searched() {
			text, present = fileText{file: note.File(), text: strings.Clone(note.PeekText())}, true
		}
		return nil
	})
	text.hash = store.Hash([]byte(text.text))
	return text, present
}

func (v *Vectors) forgetGone() (forgot bool) {
	_ = v.scope.Read(func(view *index.View) error {
		for path := range v.byPath.Range {
			if _, found := view.Lookup(path.(string)); !found {
				v.byPath.Delete(path)
				forgot = true
			}
		}
		return nil
	})
	return forgot
}
