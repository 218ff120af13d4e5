package pdftest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
)

const alone = "github.com/obsidianclimcp/obsidian-cli-mcp/server/pdfworker/internal/alone"

// Taken before any test can change its environment.
var (
	environment = os.Environ()
	tempDir     = os.TempDir()
	// prebuilt is a folder that holds the worker, for where there is no go command, as under Wine.
	prebuilt = os.Getenv("TEST_PROGRAMS")
)

// Command returns a real worker's command. The worker has a cache that all test
// processes share, whichever it is then told to use, so the engine is compiled once.
func Command(t testing.TB) []string {
	t.Helper()
	command, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return command
}

var build = sync.OnceValues(func() ([]string, error) {
	if prebuilt != "" {
		return []string{filepath.Join(prebuilt, "alone.exe"), filepath.Join(prebuilt, "cache")}, nil
	}
	module, err := goCommand("env", "GOMOD")
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(tempDir, fmt.Sprintf("obsidian-pdfworker-%d-%.6x", os.Getuid(), sha256.Sum256(module)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	// Under the race detector, compiling the engine would take minutes.
	command := []string{filepath.Join(dir, "worker.exe"), filepath.Join(dir, "cache")}
	if _, err := goCommand("build", "-race=false", "-cover=false", "-buildvcs=false", "-ldflags=-s -w", "-o", command[0], alone); err != nil {
		return nil, err
	}
	first := pdf.NewReader(pdf.Worker{Command: command})
	defer first.Close()
	_, err = first.Text(context.Background(), []byte(Make("warm")))
	return command, err
})

func goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(environment, "CGO_ENABLED=0")
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, output)
	}
	return output, err
}
