package tools_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

// noFile, as a file's content in an expected change, means that the file is gone.
const noFile = "\x00gone"

func changedBy(before, changes vaulttest.Files) vaulttest.Files {
	after := vaulttest.Files{}
	maps.Copy(after, before)
	maps.Copy(after, changes)
	maps.DeleteFunc(after, func(_, content string) bool { return content == noFile })
	return after
}

// wantRoundTrip checks a call's dry run, its effect, its undo and the undo of that.
func wantRoundTrip(v *vaulttest.Vault, tool, args string, changes vaulttest.Files) vaulttest.Result {
	v.T.Helper()
	before := v.Snapshot()
	preview := v.Call(tool, `{"dryRun":true,`+args[1:]).Want("changeId")
	v.WantFiles(before)
	result := v.Call(tool, args).Want("changes", preview.Get("changes")).Want("warnings", preview.Get("warnings"))
	v.WantFiles(changedBy(before, changes))
	undo := v.Call("change_undo", vaulttest.Args{"changeId": result.Get("changeId")})
	v.WantFiles(before)
	v.Call("change_undo", vaulttest.Args{"changeId": undo.Get("changeId")})
	v.WantFiles(changedBy(before, changes))
	return result
}

func wantWarning(v *vaulttest.Vault, result vaulttest.Result, words string) {
	v.T.Helper()
	if !strings.Contains(result.Get("warnings.*"), words) {
		v.T.Fatalf("warnings %s do not mention %q", result.Get("warnings"), words)
	}
}

type fileCase struct {
	name, tool, args string
	before, changes  vaulttest.Files
}

func runFileCases(t *testing.T, cases []fileCase, options ...vaulttest.Option) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			vaulttest.Each(t, c.before, func(_ *testing.T, v *vaulttest.Vault) { wantRoundTrip(v, c.tool, c.args, c.changes) }, options...)
		})
	}
}

func TestFileToolsChangeExactlyWhatIsAsked(t *testing.T) {
	t.Parallel()
	type files = vaulttest.Files
	card := func(file string) string { return `{"nodes":[{"id":"1","type":"file","file":"` + file + `"}]}` }
	runFileCases(t, []fileCase{
		{"into an existing folder", "note_move", `{"path":"a","to":"BOX"}`, files{"a.md": "a", "box/b.md": ""}, files{"a.md": noFile, "box/a.md": "a"}},
		{"into new folders", "note_move", `{"path":"a","to":"x/y/"}`, files{"a.md": "a"}, files{"a.md": noFile, "x/y/a.md": "a"}},
		{"to the root", "file_move", `{"path":"x/a.png","to":"/"}`, files{"x/a.png": "\x89\x00"}, files{"x/a.png": noFile, "x/": "", "a.png": "\x89\x00"}},
		{"a name with a dot", "note_rename", `{"path":"a","name":"v1.2"}`, files{"a.md": "[[a]]"}, files{"a.md": noFile, "v1.2.md": "[[v1.2]]"}},
		{
			"letter case", "note_rename", `{"path":"plan","name":"Plan"}`, files{"plan.md": "p", "n.md": "[[plan]]", "c.canvas": card("plan.md")},
			files{"plan.md": noFile, "Plan.md": "p", "c.canvas": card("Plan.md")},
		},
		{
			"no extension", "file_rename", `{"path":"LICENSE","name":"COPYING"}`, files{"LICENSE": "l", "c.canvas": card("LICENSE")},
			files{"LICENSE": noFile, "COPYING": "l", "c.canvas": card("COPYING")},
		},
		{"a note that is not UTF-8", "note_rename", `{"path":"a","name":"b"}`, files{"a.md": "\xff\xfea\x00"}, files{"a.md": noFile, "b.md": "\xff\xfea\x00"}},
		{
			"a folder", "file_move", `{"path":"p","to":"old/q"}`,
			files{"p/a.md": "[[./s/b]] [up](../n.md)", "p/s/b.md": "![[p/i.png]]", "p/i.png": "i", "p/empty/": "", "n.md": "[[p/a]] [[b]]"},
			files{
				"p/a.md": noFile, "p/s/b.md": noFile, "p/i.png": noFile, "p/empty/": noFile, "n.md": "[[old/q/a]] [[b]]",
				"old/q/a.md": "[[./s/b]] [up](../../n.md)", "old/q/s/b.md": "![[old/q/i.png]]", "old/q/i.png": "i", "old/q/empty/": "",
			},
		},
		{"a folder with a dot file", "file_rename", `{"path":"p","name":"q"}`, files{"p/a.md": "a", "p/.keep": ""}, files{"p/a.md": noFile, "p/.keep": noFile, "q/a.md": "a", "q/.keep": ""}},
		{"an empty folder", "file_rename", `{"path":"p","name":"q"}`, files{"p/": ""}, files{"p/": noFile, "q/": ""}},
		{
			"a folder's letter case", "file_rename", `{"path":"p","name":"P"}`, files{"p/a.md": "a", "p/c.canvas": card("p/a.md"), "n.md": "[[p/a]]"},
			files{"p/a.md": noFile, "p/c.canvas": noFile, "P/a.md": "a", "P/c.canvas": card("P/a.md")},
		},
		{"new folders", "folder_create", `{"path":"x/y/z"}`, files{"x/a.md": ""}, files{"x/y/z/": ""}},
		{"to the trash", "note_delete", `{"path":"x/a"}`, files{"x/a.md": "new", ".trash/a.md": "old"}, files{"x/a.md": noFile, "x/": "", ".trash/a 1.md": "new"}},
		{"an attachment to the trash", "file_delete", `{"path":"a.png","confirm":true}`, files{"a.png": "\x00\xff"}, files{"a.png": noFile, ".trash/a.png": "\x00\xff"}},
	})
}

func TestFileToolsRefuseWithoutATrace(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{
		"a.md": "a", "b.md": "[[a]]", "i.png": "i", "d/x.md": "", "e/d/y.md": "", ".Plan.md.icloud": "stub", "cloud/.Far.md.icloud": "stub",
		"Kept.md": "", "locked/n.md": "[[Kept]]", "Latin.md": "", "l.md": "caf\xe9 [[Latin]]", "Based.md": "", "v.base": `filters: file.hasLink(link("Based"))`,
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for _, c := range [][4]string{
			{"note_move", `{"path":"a","to":"b.md"}`, "exists", "b.md"},
			{"note_rename", `{"path":"a","name":"B"}`, "exists", "b.md"},
			{"note_rename", `{"path":"a","name":"Plan"}`, "exists", "not downloaded"},
			{"note_create", `{"path":"Plan.md"}`, "exists", "not downloaded"},
			{"note_delete", `{"path":"Plan.md"}`, "conflict", "not downloaded"},
			{"file_move", `{"path":"cloud","to":"sky"}`, "conflict", "not downloaded"},
			{"note_move", `{"path":"a","to":"b.md/a.md"}`, "exists", "folder"},
			{"note_move", `{"path":"a","to":"../a.md"}`, "invalid_argument", ".."},
			{"note_move", `{"path":"a","to":".Git/a.md"}`, "denied", ".Git"},
			{"note_move", `{"path":"a","to":" "}`, "invalid_argument", "empty"},
			{"note_move", `{"path":"a","to":"a.png"}`, "invalid_argument", "file_move"},
			{"note_move", `{"path":"x","to":"y"}`, "not_found", "d/x.md"},
			{"note_move", `{"path":"a","to":"c","ifRevision":"0123"}`, "conflict", "read it again"},
			{"note_move", `{"path":"a","to":"locked/"}`, "denied", "read-only"},
			{"note_rename", `{"path":"Kept","name":"c"}`, "denied", "locked/n.md"},
			{"note_rename", `{"path":"Latin","name":"c"}`, "invalid_argument", "UTF-8"},
			{"note_rename", `{"path":"a","name":"c#d"}`, "invalid_argument", "break a link"},
			{"note_rename", `{"path":"Based","name":"c#d"}`, "invalid_argument", "break a link"},
			{"note_rename", `{"path":"a","name":"c:d"}`, "invalid_argument", ":"},
			{"note_rename", `{"path":"a","name":"c/d"}`, "invalid_argument", "note_move"},
			{"note_rename", `{"path":"a","name":"` + strings.Repeat("n", 253) + `"}`, "invalid_argument", "shorter"},
			{"note_delete", `{"path":"i.png"}`, "invalid_argument", ".md"},
			{"file_delete", `{"path":"i.png"}`, "invalid_argument", "confirm"},
			{"file_delete", `{"path":"d","confirm":true}`, "invalid_argument", "folder"},
			{"file_move", `{"path":"d","to":"d/inner"}`, "invalid_argument", "itself"},
			{"file_move", `{"path":"d","to":"e"}`, "exists", "e/d"},
			{"file_move", `{"path":"d","to":"a.md"}`, "exists", "a.md"},
			{"folder_create", `{"path":"a.md"}`, "exists", "a.md"},
		} {
			v.Fail(c[0], c[1], c[2], c[3])
		}
		v.Call("folder_create", `{"path":"D"}`).Want("path", "d").Want("changeId")
		v.Call("note_move", `{"path":"d/x","to":"d/"}`).Want("changeId")
		v.Call("file_delete", `{"path":"i.png","dryRun":true}`).Want("changes.0.op", "trash")
		v.Call("change_list", `{}`).Want("total", "0")
	}, func(c *server.Config) { c.Paths.ReadOnly = []string{"locked"} })
}

func TestADecomposedNameMovesWithItsLinks(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Cafe\u0301.md": "c", "n.md": "[[Café]] [[Cafe\u0301]] [x](Cafe%CC%81.md)"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Fail("note_rename", `{"path":"n","name":"Café"}`, "exists")
		v.Call("note_rename", vaulttest.Args{"path": "Café", "name": "The\u0301"})
		v.WantFiles(vaulttest.Files{"Thé.md": "c", "n.md": "[[Thé]] [[Thé]] [x](Thé.md)"})
	})
}

func TestDeletingWarnsOfTheLinksItBreaks(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.md": "[[a]]", "b.md": "[[a]] ![[a]]"}, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("note_delete", `{"path":"a"}`), `2 link(s) to it, in "b.md"`)
		v.Call("note_list", `{}`).Want("notes.*.path", "b.md")
	})
}

func TestSymlinksAreNotMovedOrDeletedThrough(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", vaulttest.Files{"real/a.md": "a"})
	for link, target := range map[string]string{"alias": "real", "b.md": "real/a.md"} {
		storetest.Symlink(t, target, filepath.Join(v.Dir, link))
	}
	v.Fail("file_rename", `{"path":"alias","name":"other"}`, "invalid_argument", "symlink")
	v.Fail("note_rename", `{"path":"b","name":"c"}`, "invalid_argument", "symlink")
	v.Fail("note_delete", `{"path":"alias/a"}`, "invalid_argument", "symlink")
}

func TestAFileKeepsItsModeThroughEditsMovesAndUndo(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	vaulttest.Each(t, vaulttest.Files{"a.md": "[[a]]"}, func(t *testing.T, v *vaulttest.Vault) {
		if err := os.Chmod(filepath.Join(v.Dir, "a.md"), 0o600); err != nil {
			t.Fatal(err)
		}
		v.Call("note_append", `{"path":"a","content":"x"}`)
		v.Call("note_rename", `{"path":"a","name":"b"}`)
		v.Call("change_undo", vaulttest.Args{"changeId": v.Call("note_delete", `{"path":"b"}`).Get("changeId")})
		if info, err := os.Stat(filepath.Join(v.Dir, "b.md")); err != nil || info.Mode() != 0o600 {
			t.Fatalf("got %v, %v", info, err)
		}
	})
}

func TestTwentyAppendsAtOnceAllLand(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"a.md": ""}, func(t *testing.T, v *vaulttest.Vault) {
		var calls sync.WaitGroup
		for i := range 20 {
			calls.Go(func() {
				if _, failure := v.Try("note_append", vaulttest.Args{"path": "a", "content": fmt.Sprintf("L%d.", i)}); failure != "" {
					t.Error(failure)
				}
			})
		}
		calls.Wait()
		for i := range 20 {
			if text := v.Read("a.md"); strings.Count(text, fmt.Sprintf("L%d.", i)) != 1 {
				t.Fatalf("line %d is not once in %q", i, text)
			}
		}
	})
}

func TestALargeResultIsCutAndTheChangeIsWhole(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Old.md": ""}
	for i := range 30 {
		files[fmt.Sprintf("n%d.md", i)] = strings.Repeat("\"é\" ", 50) + "[[Old]]\n"
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		wantWarning(v, v.Call("note_rename", `{"path":"Old","name":"New"}`).Want("totalChanges", "31"), "cut")
		v.Call("backlinks_get", `{"path":"New"}`).Want("total", "30")
		v.Call("note_create", vaulttest.Args{"path": "Big", "content": strings.Repeat("<line>\n", 900)}).Want("totalChanges", "1").Want("changes.0.path", "Big.md")
	}, func(c *server.Config) { c.Limits.ResultBytes = 4096 })
}
