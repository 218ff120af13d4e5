package search

import (
	"log/slog"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
)

// Two processes share a vault and a cache, and each sweeps, merges, saves and restarts when it likes.
func TestRestartsAndMergesLeaveNoTrace(t *testing.T) {
	scratch := t.TempDir()
	visible := func(path string) bool { return !strings.HasPrefix(path, "hidden/") }
	rapid.Check(t, func(t *rapid.T) {
		root, _ := os.MkdirTemp(scratch, "")
		caches := cache.ForVault(root, "/vault")
		start := func() *index.Index { return index.Open(caches.Open(""), slog.Default()) }
		processes := []*index.Index{start(), start()}
		defer func() {
			for _, ix := range processes {
				ix.Close()
			}
		}()
		files, stamps, clock := drawVault(t), map[string]int64{}, int64(0)
		sweep := func(ix *index.Index) {
			var listing []index.File
			for path, text := range files {
				listing = append(listing, index.File{Path: path, Modified: int64(len(text) % 7), Stamp: stamps[path]})
			}
			ix.NeedsSweep()
			sweep, batch := ix.BeginSweep(), ix.Batch()
			stale, gone := sweep.Compare(listing)
			for _, f := range stale {
				batch.Put(f, []byte(files[f.Path]))
			}
			for _, path := range gone {
				batch.Remove(path)
			}
			batch.Commit()
			sweep.Finish()
		}
		for range rapid.IntRange(8, 30).Draw(t, "steps") {
			clock++
			path, which := rapid.SampledFrom(somePaths).Draw(t, "path"), rapid.IntRange(0, 1).Draw(t, "process")
			switch rapid.SampledFrom(strings.Fields("save restart edit edit sweep rename delete merge erase")).Draw(t, "step") {
			case "edit":
				files[path], stamps[path] = drawText(t, path), clock
			case "rename":
				to := rapid.SampledFrom(somePaths).Draw(t, "to")
				if text, present := files[path]; present {
					delete(files, path)
					files[to], stamps[to] = text, clock
				}
			case "delete":
				delete(files, path)
			case "sweep":
				sweep(processes[which])
			case "merge":
				processes[which].Compact()
			case "save":
				sweep(processes[which])
				processes[which].Save()
			case "restart":
				processes[which].Close()
				processes[which] = start()
			case "erase":
				_ = caches.Erase()
			}
		}
		queries := []string{drawQuery(t, 1), drawQuery(t, 0), "what is red ink for?"}
		got := make([]map[string]any, len(processes))
		for i, scope := range []func(string) bool{nil, visible} {
			sweep(processes[i])
			if err := processes[i].Scope(scope).Read(func(v *index.View) error { got[i] = answers(t, v, queries); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		// An answer that still pointed into a file would now fault.
		for _, ix := range processes {
			ix.Close()
		}
		for i := range processes {
			fresh := index.New()
			sweep(fresh)
			for question, want := range answers(t, viewOf(fresh.Scope(nil)), queries) {
				if !reflect.DeepEqual(got[i][question], want) {
					t.Fatalf("%s: got %+v, want %+v", question, got[i][question], want)
				}
			}
			maps.DeleteFunc(files, func(path, _ string) bool { return !visible(path) })
		}
	})
}
