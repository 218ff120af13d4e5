// Package pdfworker is the child process in which a server reads PDFs.
//
// It runs PDFium, compiled to WebAssembly, with no files, no network and bounded
// memory, in a fresh instance for each request. Linking it adds about 11 MB, so
// package server does not import it. A program that wants PDFs gives itself a
// hidden command that calls Serve, and names that in server.Options.PDFWorker.
package pdfworker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
)

// Serve answers the requests on in. It returns as soon as in ends, even in the
// middle of a request, and the process should then exit. cacheDir is a folder of
// its own for the compiled engine, or "".
func Serve(in io.Reader, out io.Writer, cacheDir string) error {
	requests, done := make(chan pdf.Request), make(chan error, 2)
	go func() { done <- answerAll(requests, gob.NewEncoder(out), cacheDir) }()
	go func() {
		for decoder := gob.NewDecoder(bufio.NewReader(in)); ; {
			var request pdf.Request
			if err := decoder.Decode(&request); err != nil {
				done <- err
				return
			}
			requests <- request
		}
	}()
	if err := <-done; !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func answerAll(requests <-chan pdf.Request, responses *gob.Encoder, cacheDir string) error {
	engine, err := compile(cacheDir)
	if err != nil && cacheDir != "" {
		// The cache is damaged or cannot be written. The next worker will try to make it anew.
		compiled, _ := fs.Glob(os.DirFS(cacheDir), "wazero-*")
		for _, name := range compiled {
			_ = os.RemoveAll(filepath.Join(cacheDir, name))
		}
		engine, err = compile("")
	}
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // compiling takes far more than running
	if err := responses.Encode(pdf.Response{}); err != nil {
		return err
	}
	for request := range requests {
		instance, err := engine.GetInstanceWithContext(context.Background())
		if err != nil {
			return err
		}
		if err := responses.Encode(answer(instance, request)); err != nil {
			return err
		}
		_ = instance.Kill() // nothing of one file is left for the next
	}
	return nil
}

func compile(cacheDir string) (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdf.MaxMemory / wasmPage)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(allocate)),
		MaxTotal: 1, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // without this, the whole disk is mounted
	})
}
