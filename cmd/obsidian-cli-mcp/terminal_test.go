package main

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressLineWaitsThenRedrawsThenClears(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		line := &progressLine{out: &out, drawn: time.Now()}
		line.update("too soon", 1, 4)
		time.Sleep(progressInterval)
		line.update("Index\n", 2, 4)
		time.Sleep(progressInterval)
		line.update("Write", 0, 0)
		line.clear()
		time.Sleep(progressInterval)
		line.update("too late", 4, 4)
		if want := "\rIndex\ufffd 2/4 (50%)\rWrite           \r                \r"; out.String() != want {
			t.Errorf("drew %q, want %q", out.String(), want)
		}
	})
}

func TestGoRunBinariesAreRecognised(t *testing.T) {
	for path, want := range map[string]bool{
		"/var/folders/T/go-build123/b001/exe/mcp":          true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/mcp": true,
		"/home/a/go/bin/mcp":                               false,
		"/opt/tools-d/mcp":                                 false,
	} {
		if got := isGoRunBinary(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}
