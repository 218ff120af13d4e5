package tools_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestReadingManyNotes(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{
		".obsidian/daily-notes.json": `{"folder":"Log"}`, "Books.base": "---\nviews: []\n---\n", "Private/P.md": "",
		"Log/2027-01-03.md": "# Done\nsun\n", "Log/2027-01-04.md": "mon\n", "Log/2027-01-09.md": "# Done\nsat\n# Next\n", "Log/2027-01-10.md": "",
	}, func(t *testing.T, v *vaulttest.Vault) {
		read := v.Call("note_read", `{"paths":["2027-01-04","Nope","Log/2027-01-03.md","Books.base"]}`).Want("content").
			Want("notes.*.content", "mon\n", "# Done\nsun\n", "---\nviews: []\n---\n").Want("missing.*", "Nope")
		read.Want("notes.0.revision", v.Call("note_read", `{"date":"2027-01-04"}`).Want("notes").Get("revision"))
		v.Call("note_read", `{"date":"2027-01-03","until":"2027-01-09"}`).Want("missing", "[]").
			Want("notes.*.path", "Log/2027-01-03.md", "Log/2027-01-04.md", "Log/2027-01-09.md")
		wantWarning(v, v.Call("note_read", `{"date":"2027-01-03","until":"2027-01-09","heading":"Done"}`).
			Want("notes.*.content", "sun\n", "sat\n"), "2027-01-04")
		wantWarning(v, v.Call("note_read", `{"date":"2026-01-03","until":"2026-01-09"}`).Want("notes", "[]"), "Log/2026-01-03.md")
		v.Call("note_read", `{"path":"[[Books.base]]","startLine":2,"endLine":2}`).Want("content", "views: []\n").Want("properties", "{}")

		v.Fail("note_read", `{"paths":["Private/P"]}`, "denied")
		v.Fail("note_read", `{"paths":[]}`, "invalid_argument", "empty")
		v.Fail("note_read", `{"paths":["a"],"path":"b"}`, "invalid_argument")
		v.Fail("note_read", `{"until":"2027-01-09"}`, "invalid_argument", `"date"`)
		v.Fail("note_read", vaulttest.Args{"paths": slices.Repeat([]string{"a"}, 101)}, "too_large", "100")
	}, func(c *server.Config) { c.Paths.Deny = []string{"Private"} })
}

func TestARangeSaysWhichDatedNotesLieElsewhere(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Daily/2027-01-04.md": "", "Daily/2027-01-05.md": "", "2027-01-06.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("note_read", `{"date":"2027-01-01","until":"2027-01-05"}`).
			Want("notes.*.path", "Daily/2027-01-04.md", "Daily/2027-01-05.md"), "there is none in that range")
		wantWarning(v, v.Call("note_read", `{"date":"2027-01-05","until":"2027-01-09"}`).
			Want("notes.*.path", "2027-01-06.md"), `leaves out "Daily/2027-01-05.md"`)
		v.Fail("note_read", `{"date":"2027-01-05"}`, "not_found", "Daily/2027-01-05.md", "name the folder")
	})
}

func TestManyNotesContinueByCursorWithNothingLost(t *testing.T) {
	t.Parallel()
	files, paths := vaulttest.Files{}, []string{}
	for i, lines := range []int{3, 200, 200, 2000, 1, 0, 300} {
		paths = append(paths, fmt.Sprintf("%d.md", i))
		files[paths[i]] = strings.Repeat("\"é\" line\n", lines)
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		got, parts := vaulttest.Files{}, map[string]int{}
		for args := (vaulttest.Args{"paths": paths}); args["cursor"] != ""; {
			var page struct {
				Notes      []struct{ Path, Content string }
				NextCursor string
			}
			v.Call("note_read", args).Decode(&page)
			for _, note := range page.Notes {
				got[note.Path] += note.Content
				parts[note.Path]++
			}
			args["cursor"] = page.NextCursor
		}
		if !maps.Equal(got, files) || parts["2.md"] != 1 || parts["3.md"] < 2 {
			t.Errorf("read the notes in these numbers of parts: %v", parts)
		}
	}, func(c *server.Config) { c.Limits.ResultBytes = 6000 })
}
