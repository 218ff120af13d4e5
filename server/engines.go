package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/doctor"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/embeddings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
)

func (s *Server) readsPDFs() bool { return s.config.PDF.Enabled && len(s.options.PDFWorker) > 0 }

// newEngines checks the settings of what derives text and vectors. It starts nothing.
func (s *Server) newEngines() (engines derived.Engines, err error) {
	if s.readsPDFs() {
		engines.PDF.Command = s.options.PDFWorker
		if cache := s.indexCache(); cache.Root != "" && !cache.Off {
			engines.PDF.CacheDir = filepath.Join(cache.Root, "pdfium")
		}
	}
	if e := s.config.Embeddings; e.URL != "" {
		engines.Embeddings, err = embeddings.NewClient(embeddings.Endpoint(e))
	}
	return engines, err
}

// checkEmbeddings sends the endpoint a fixed text, and nothing of the vault. A
// failure is a warning, since search then answers from words.
func checkEmbeddings(ctx context.Context, client *embeddings.Client) []Check {
	const name, loadingTime = "embeddings", 30 * time.Second
	if client == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, loadingTime)
	defer cancel()
	vectors, err := client.Embed(ctx, embeddings.Harmless, embeddings.Harmless+" Another.")
	const remedy = "check that the server runs and has the model (llama.cpp needs --embeddings), and that embeddings.url ends in /v1"
	if failure, failed := errors.AsType[*embeddings.Failure](err); failed {
		return []Check{{name, doctor.Warn, fmt.Sprintf("%v: %q", failure, failure.Detail), remedy}}
	}
	if vectors[0].Zero() {
		return []Check{{name, doctor.Warn, "the endpoint answers with vectors that are all zeros", remedy}}
	}
	// The model is loaded now, so this takes as long as a search would wait.
	ctx, cancel = context.WithTimeout(ctx, derived.QuestionTime)
	defer cancel()
	if _, err := client.Embed(ctx, embeddings.Harmless); err != nil {
		return []Check{{name, doctor.Warn, fmt.Sprintf("a search waits %v for it, and %v", derived.QuestionTime, err), "use a smaller model"}}
	}
	return []Check{{Name: name, Status: doctor.OK, Detail: fmt.Sprintf("the endpoint answers for model %q", client.Model())}}
}
