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

func programVersion() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
