package main

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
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

func TestNothingFromAVaultSteersTheTerminal(t *testing.T) {
	const steering = "\u202e\u2066\u200f\u009b\x7f\x1b"
	name := "a" + steering + "é.md"
	var table, undone, asJSON strings.Builder
	var m mutation
	raw, _ := json.Marshal(map[string]any{"dryRun": true, "changes": []map[string]string{{"op": "edit", "path": name, "diff": "+" + name}}})
	if err := errors.Join(json.Unmarshal(raw, &m), printJSON(&asJSON, json.RawMessage(raw)),
		printHistory(&table, []server.Change{{Files: []string{name}, Kept: []string{name}}})); err != nil {
		t.Fatal(err)
	}
	printUndo(&undone, m)
	for _, printed := range []string{table.String(), undone.String(), asJSON.String(), printableLines("one\n" + name)} {
		if strings.ContainsAny(printed, steering) || !strings.Contains(printed, "é.md") {
			t.Errorf("printed %q", printed)
		}
	}
	var again mutation
	if err := json.Unmarshal([]byte(asJSON.String()), &again); err != nil || again.Changes[0].Path != name {
		t.Errorf("the JSON reads back as %+v (%v)", again, err)
	}
}
