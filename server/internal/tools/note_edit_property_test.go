package tools_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line, parsed later, overrides it

// patchNote applies a unified diff, checking every line that it keeps or removes.
func patchNote(t *rapid.T, before, diff string) string {
	const noNewline = "\n\\ No newline at end of file\n"
	old, done := strings.SplitAfter(before, "\n"), 0
	var out strings.Builder
	for _, line := range strings.SplitAfter(strings.ReplaceAll(diff, noNewline, "\x00\n"), "\n")[2:] {
		if line = strings.TrimSuffix(line, "\x00\n"); line == "" {
			continue
		}
		if line[0] == '@' {
			var start int
			if _, err := fmt.Sscanf(line, "@@ -%d", &start); err != nil {
				t.Fatal(err)
			}
			out.WriteString(strings.Join(old[done:start-1], ""))
			done = start - 1
			continue
		}
		if line[0] != '+' {
			if old[done] != line[1:] {
				t.Fatalf("the diff has %q where the note has %q", line, old[done])
			}
			done++
		}
		if line[0] != '-' {
			out.WriteString(line[1:])
		}
	}
	return out.String() + strings.Join(old[done:], "")
}

// drawEdit returns a note, a call that aims at its middle, and the exact note that must result.
func drawEdit(t *rapid.T) (note, tool string, args vaulttest.Args, want string) {
	filler := rapid.SliceOfN(rapid.SampledFrom([]string{
		"año 語 🌱 \t", "```\n# Target\n- [ ] aim ^aim\n```", "%%\n# Target\n%%", "<!--\n# Target\n-->", "> # Target", "- a\n\t- b", `\nabla C:\new`,
	}), 1, 4)
	keys := rapid.Permutation([]string{"# why", "zip: 01234", "up: \"[[Plan]]\" # c", "l: [a,  'b']", "t: |\n  x\n\n  # y"}).Draw(t, "keys")
	ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
	start := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + "---\n"
	middle := strings.Join(keys, "\n") + "\n---\n" + strings.Join(filler.Draw(t, "before"), "\n\n") + "\n\n# Target\n"
	end := "# Next\n" + strings.Join(filler.Draw(t, "after"), "\n\n") + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "last")
	build := func(key, section string) string {
		return strings.ReplaceAll(start+key+middle+section+end, "\n", ending)
	}

	const key, task = "key: old # kept\n", "- [ ] pay ^aim\n"
	line := strings.Count(start+key+middle, "\n") + 1
	word := "w" + rapid.StringMatching(`[a-zñ語$&\\]{0,8}`).Draw(t, "word")
	item := "- " + word + "\n"
	type edit struct {
		tool         string
		args         vaulttest.Args
		key, section string
	}
	e := rapid.SampledFrom([]edit{
		{"note_set_frontmatter", vaulttest.Args{"properties": vaulttest.Args{"key": word}}, "key: " + word + " # kept\n", task},
		{"note_set_frontmatter", vaulttest.Args{"remove": []string{"key"}}, "", task},
		{"note_replace_range", vaulttest.Args{"startLine": line, "endLine": line, "content": item}, key, item},
		{"note_insert_at", vaulttest.Args{"line": line, "content": item}, key, item + task},
		{"note_replace", vaulttest.Args{"heading": "Target", "content": item}, key, item},
		{"note_replace", vaulttest.Args{"block": "aim", "content": word}, key, "- [ ] " + word + " ^aim\n"},
		{"note_replace", vaulttest.Args{"find": "pay", "content": word}, key, "- [ ] " + word + " ^aim\n"},
		{"note_insert", vaulttest.Args{"block": "aim", "content": item}, key, task + item},
		{"note_append", vaulttest.Args{"heading": "Target", "content": item}, key, task + item},
		{"task_create", vaulttest.Args{"heading": "Target", "text": word}, key, task + "- [ ] " + word + "\n"},
		{"task_update", vaulttest.Args{"match": "pay", "status": "done"}, key, "- [x] pay ^aim\n"},
	}).Draw(t, "edit")
	e.args["path"] = "N.md"
	return build(key, task), e.tool, e.args, build(e.key, e.section)
}

func TestEditsAreExactPreviewedAndUndoneOnBothStores(t *testing.T) {
	t.Parallel()
	// One seed gives both stores the same notes, and each must reach the same bytes.
	vaulttest.Each(t, nil, func(t *testing.T, shared *vaulttest.Vault) {
		rapid.Check(t, func(t *rapid.T) {
			v := *shared
			v.T = t
			note, tool, args, want := drawEdit(t)
			if viaCLI := rapid.IntRange(0, 4).Draw(t, "share") == 4; v.App != nil && !viaCLI {
				return // each call there starts a process, so it takes a share of the cases
			}
			v.Write("N.md", note)
			args["dryRun"] = true
			preview := v.Call(tool, args)
			v.WantFiles(vaulttest.Files{"N.md": note})
			if patched := patchNote(t, note, preview.Get("changes.0.diff")); patched != want {
				t.Fatalf("the dry run's diff gives %q, want %q", patched, want)
			}
			args["dryRun"], args["ifRevision"] = false, preview.Get("revision")
			result := v.Call(tool, args)
			v.WantFiles(vaulttest.Files{"N.md": want})
			v.Call("change_undo", vaulttest.Args{"changeId": result.Get("changeId")})
			v.WantFiles(vaulttest.Files{"N.md": note})
		})
	})
}
