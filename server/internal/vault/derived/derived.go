// Package derived makes, in the background, what is too slow to derive from a
// file during a query: a PDF's text, and the vectors of a note's passages.
//
// Each has a job that compares the index with what it has, and works off the
// difference. Nothing polls: a query that finds something missing wakes the job,
// answers from what there is, and says how much is not. Results lie in an archive
// in the cache folder by content hash, so no other start, process or name of the
// same bytes pays again.
//
// The jobs see what the top-level path rules show, as the index does. What one
// caller may see is for its query to decide, by asking only about its own files.
package derived

import (
	"context"
	"log/slog"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Engines are what derives things. The zero value derives nothing.
type Engines struct {
	PDF        pdf.Worker
	Embeddings *embeddings.Client
}

// Set is all that is derived from one vault. A part is nil if it has no engine.
type Set struct {
	PDFs    *PDFs
	Vectors *Vectors

	catalog *catalog.Catalog
}

// source is the vault as the jobs see it.
type source struct {
	catalog *catalog.Catalog
	scope   *index.Scope
	logger  *slog.Logger
}

// New starts nothing, and touches no file.
func New(engines Engines, files *catalog.Catalog, reader store.Store, logger *slog.Logger) Set {
	s, from := Set{catalog: files}, source{files, files.Scope(nil), logger}
	if engines.Embeddings != nil {
		s.Vectors = newVectors(from, engines.Embeddings, files.CacheDir())
	}
	if engines.PDF.Command != nil {
		s.PDFs = newPDFs(from, engines.PDF, reader, files.CacheDir())
		if s.Vectors != nil {
			s.PDFs.supplied = s.Vectors.Wake
		}
	}
	return s
}

// Wake has both jobs catch up with the index, which must have been filled.
func (s *Set) Wake() {
	if s.PDFs != nil {
		s.PDFs.Wake()
	}
	if s.Vectors != nil {
		s.Vectors.Wake()
	}
}

// Stop ends the jobs and the PDF workers.
func (s *Set) Stop() {
	if s.PDFs != nil {
		s.PDFs.close()
	}
	if s.Vectors != nil {
		s.Vectors.stop()
	}
}

// Erase removes what was derived, under whichever settings, from files that are gone: their hashes by path.
func (s *Set) Erase(ctx context.Context, gone map[string]string) error {
	if s.catalog == nil || s.catalog.Caches() == "" {
		return nil
	}
	return erase(string(s.catalog.Caches()), gone, func() ([]index.File, error) {
		files, _, err := s.catalog.List(ctx)
		return files, err
	})
}

// files lists the files of the index that wanted picks.
func (s source) files(wanted func(index.Note) bool) (files []index.File) {
	_ = s.scope.Read(func(v *index.View) error {
		for id := range v.In(index.Area{}).All {
			if note := v.Note(id); wanted(note) {
				files = append(files, note.File())
			}
		}
		return nil
	})
	return files
}

// prune clears an archive of the files that have left the vault, unless the job was
// stopped early: it may not yet have claimed a renamed file's entry.
func (s source) prune(ctx context.Context, archive *archive) {
	if ctx.Err() != nil {
		return
	}
	archive.prune(func() []index.File { return s.files(func(index.Note) bool { return true }) })
}
