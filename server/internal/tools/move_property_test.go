package tools_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// Few folders and names, so that they collide and shadow one another.
var (
	tangleFolders = []string{"", "a/", "ab/", "a/b/", "予定 x/"}
	tangleNames   = []string{"Plan.md", "Café (1).md", "v1.2.md", "i.png", "i.png.md"}
)

func drawTanglePath(t *rapid.T) string {
	return rapid.SampledFrom(tangleFolders).Draw(t, "folder") + rapid.SampledFrom(tangleNames).Draw(t, "name")
}

// drawTangle draws a vault. Each file's last line is its own, which shows where it has gone.
func drawTangle(t *rapid.T) vaulttest.Files {
	paths := rapid.SliceOfNDistinct(rapid.Custom(drawTanglePath), 3, 8, rapid.ID).Draw(t, "paths")
	files := vaulttest.Files{}
	for id, file := range paths {
		link := func(styles ...string) string {
			to := rapid.SampledFrom(paths).Draw(t, "to")
			target := rapid.SampledFrom([]string{
				path.Base(to), to, "/" + to, strings.ToUpper(path.Base(to)), "./" + path.Base(to), "./" + strings.Repeat("../", strings.Count(file, "/")) + to,
			}).Draw(t, "target")
			if rapid.Bool().Draw(t, "bare") {
				target = strings.TrimSuffix(target, ".md")
			}
			return strings.NewReplacer("@", target, "~", strings.ReplaceAll(target, " ", "%20")).Replace(rapid.SampledFrom(styles).Draw(t, "style"))
		}
		parts := []string{rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom")}
		if strings.HasSuffix(file, ".md") {
			parts = append(parts, link("", "---\nup: \"[[@]]\" # é\n---\n", "---\nall:\n  - '[[@|x]]'\n---\n"))
			for range rapid.IntRange(0, 4).Draw(t, "links") {
				parts = append(parts, link("[[@]]", "![[@#A|ü]]", "[t](~)", "[t](<@>)", "| a |\n|---|\n| [[@\\|x]] |", "```\n[[@]]\n```", "%% c %% [[@]]"), "\n\n")
			}
		}
		files[file] = strings.ReplaceAll(fmt.Sprintf("%s\nid%d", strings.Join(parts, ""), id), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
	}
	return files
}

// tangleLinks gives, by each file's own line, its text with every link replaced by the line of the file it reaches.
func tangleLinks(files vaulttest.Files, resolvedOnly map[string]bool) map[string]string {
	own := func(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
	resolver, described := index.NewResolver(slices.Collect(maps.Keys(files))), map[string]string{}
	for file, text := range files {
		var splices []markdown.Splice
		for i, link := range markdown.Scan(text).Links {
			key := fmt.Sprint(own(text), " ", i)
			reached, resolved := resolver.Resolve(link.Target, file)
			if _, known := resolvedOnly[key]; !known {
				resolvedOnly[key] = resolved
			}
			if !resolvedOnly[key] { // a move may give such a link a file, and the next takes it along
				reached = ""
			}
			splices = append(splices, markdown.Splice{Span: link.Span, Text: fmt.Sprint(own(files[reached]), link.Subpath, link.Embed, link.Markdown)})
		}
		if text != "" {
			described[own(text)] = markdown.Apply(text, splices...)
		}
	}
	return described
}

func drawMoves(t *rapid.T, files vaulttest.Files) (operations []vaulttest.Args) {
	paths := slices.Sorted(maps.Keys(files))
	for range rapid.IntRange(1, 3).Draw(t, "moves") {
		i := rapid.IntRange(0, len(paths)-1).Draw(t, "file")
		from, to := paths[i], drawTanglePath(t)
		if folder := path.Dir(from); folder != "." && rapid.IntRange(0, 3).Draw(t, "whole folder") == 0 {
			move := vaulttest.Args{"path": folder, "to": rapid.SampledFrom([]string{"z", "y/a", "ab/"}).Draw(t, "new folder")}
			return append(operations, vaulttest.Args{"tool": "file_move", "arguments": move})
		}
		if path.Ext(to) == path.Ext(from) && !slices.Contains(paths, to) {
			paths[i] = to
		} else {
			paths[i] = path.Join(path.Dir(to), fmt.Sprint("new", len(operations), path.Ext(from)))
		}
		operations = append(operations, vaulttest.Args{"tool": "file_move", "arguments": vaulttest.Args{"path": from, "to": paths[i]}})
	}
	return operations
}

func TestAfterAnyMovesEveryLinkReachesTheSameFile(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		before := drawTangle(r)
		operations := drawMoves(r, before)
		backends := vaulttest.Backends
		if rapid.IntRange(0, 7).Draw(r, "share") != 7 {
			backends = backends[:1] // each call to the CLI starts a process, so it takes a share of the cases
		}
		var first vaulttest.Files
		for _, backend := range backends {
			v := vaulttest.New(t, backend, before)
			v.T = r
			preview, failure := v.Try("batch_apply", vaulttest.Args{"operations": operations, "dryRun": true})
			v.WantFiles(before)
			if strings.HasPrefix(failure, "exists") || strings.Contains(failure, "into itself") {
				r.Skip(failure)
			}
			result := v.Call("batch_apply", vaulttest.Args{"operations": operations}).Want("changes", preview.Get("changes"))
			after, resolved := v.Snapshot(), map[string]bool{}
			if was, is := tangleLinks(before, resolved), tangleLinks(after, resolved); !maps.Equal(was, is) {
				r.Fatalf("links changed from\n%q to\n%q in\n%q", was, is, after)
			}
			if first == nil {
				first = after
			}
			v.WantFiles(first)
			if id := result.Get("changeId"); id != "" {
				v.Call("change_undo", vaulttest.Args{"changeId": id})
			}
			v.WantFiles(before)
		}
	})
}
