// Command obsidian-cli-mcp lets an agent work in an Obsidian vault over the
// Model Context Protocol.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

const programName = "obsidian-cli-mcp"

// releaseVersion is set by the linker when a release is packaged.
var releaseVersion string

// errReported fails a command that has already said why.
var errReported = errors.New("already reported")

func main() {
	if os.Getenv("GOGC") == "" {
		tuneCollector()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets running writes finish; a second ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := newRootCommand().ExecuteContext(ctx); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintf(os.Stderr, "%s: %s\n", programName, printableLines(err.Error()))
		}
		os.Exit(1)
	}
}

// ballast is never touched, so it takes no memory. It gives a small heap room for
// 8 MB of garbage, where that would otherwise be collected without pause.
var ballast []byte //nolint:unused // only its size counts

// tuneCollector lets a handshake or a short command end before the first collection. Later, a
// large heap is an index being built, which is cheap to collect around and would double by default.
func tuneCollector() {
	debug.SetGCPercent(400)
	time.AfterFunc(100*time.Millisecond, func() {
		ballast = make([]byte, 80<<20)
		debug.SetGCPercent(10)
	})
}

func programVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
