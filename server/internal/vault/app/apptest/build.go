package apptest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

const standin = "github.com/obsidianclimcp/obsidian-cli-mcp/cli/internal/standin"

// Taken before any test can change its environment or folder.
var (
	environment   = os.Environ()
	workingDir, _ = os.Getwd()
	tempDir       = os.TempDir()
	// prebuilt is a folder that holds the stand-in, for where there is no go command, as under Wine.
	prebuilt     = os.Getenv("TEST_PROGRAMS")
	goCommand, _ = exec.LookPath("go")
)

// build compiles the stand-in into a folder that the test processes of one
// checkout share, so that only the first has to link it.
var build = sync.OnceValues(func() (string, error) {
	if prebuilt != "" {
		return prebuilt, nil
	}
	dir := filepath.Join(tempDir, fmt.Sprintf("obsidian-standin-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(moduleRoot()))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	// Tests start it thousands of times: the race detector or cgo would slow each start.
	cmd := exec.Command(goCommand, "build", "-race=false", "-cover=false", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, standin, standin+"/thin")
	cmd.Dir, cmd.Env = workingDir, append(environment, "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the stand-in: %w\n%s", err, output)
	}
	return dir, nil
})

func program(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

func moduleRoot() string {
	dir := workingDir
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}
