package server_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

var cachedNotes = vaulttest.Files{"Open.md": "plain tea", "Private/Diary.md": "secret tea"}

// segmentsOf gives the files of all the caches in a vault's scratch home.
func segmentsOf(t *testing.T, v *vaulttest.Vault) vaulttest.Files {
	t.Helper()
	home, segments := filepath.Join(filepath.Dir(v.StateDir), "home"), vaulttest.Files{}
	_ = filepath.Walk(home, func(path string, _ os.FileInfo, _ error) error {
		if strings.Contains(path, ".segment") {
			data, _ := os.ReadFile(path)
			segments[path] = string(data)
		}
		return nil
	})
	return segments
}

func holding(segments vaulttest.Files, text string) (count int) {
	for _, data := range segments {
		if strings.Contains(data, text) {
			count++
		}
	}
	return count
}

// visit is one short life of a server, which must find so many notes with tea.
func visit(v *vaulttest.Vault, total string) {
	v.T.Helper()
	// A file is cached only once the clock has ticked since it was written.
	for written := (store.Entry{Modified: time.Now().UnixNano() | 1}); !written.Settled(time.Now()); {
		time.Sleep(time.Millisecond)
	}
	v.Restart()
	v.Call("vault_search", map[string]any{"query": `"tea"`}).Want("total", total)
	v.Restart()
}

func TestAWarmStartSeesAnEditThatKeptSizeAndTime(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, cachedNotes, func(t *testing.T, v *vaulttest.Vault) {
		if v.App != nil { // the stand-in's own file system has no change time
			if _, err := exec.LookPath("node"); err != nil {
				t.Skip("needs Node.js")
			}
			v.App = apptest.StartOnNode(t, v.Dir)
			v.Config.Obsidian.Binary = v.App.Binary
		}
		visit(v, "2")
		if holding(segmentsOf(t, v), "plain tea") != 1 {
			t.Fatal("the index was not saved")
		}
		path := filepath.Join(v.Dir, "Open.md")
		before, _ := os.Stat(path)
		v.Write("Open.md", "plain pie")
		if err := os.Chtimes(path, before.ModTime(), before.ModTime()); err != nil {
			t.Fatal(err)
		}
		visit(v, "1")
	})
}

func TestAWarmStartThroughTheCLITakesFewCalls(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{}
	for name := range strings.SplitSeq("abcdef", "") {
		files[name+".md"] = "tea" + strings.Repeat(" ", 600_000) // a call reads about a megabyte
	}
	v := vaulttest.New(t, "cli", files)
	visit(v, "6")
	cold := len(v.App.Calls())
	visit(v, "6")
	if warm := len(v.App.Calls()) - cold; warm > 5 || warm >= cold {
		t.Errorf("a warm start took %d calls, and the first %d", warm, cold)
	}
}

func TestServersWithDifferentRulesShareNoCache(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, cachedNotes, func(t *testing.T, v *vaulttest.Vault) {
		narrow := func() { v.Config.Paths.Deny = []string{"Private"}; visit(v, "1") }
		wide := func() { v.Config.Paths.Deny = nil; visit(v, "2") }
		narrow()
		if segments := segmentsOf(t, v); len(segments) != 1 || holding(segments, "secret")+holding(segments, "Diary") > 0 {
			t.Fatalf("want one file with nothing hidden in it; got %d", len(segments))
		}
		wide()
		both := slices.Sorted(maps.Keys(segmentsOf(t, v)))
		narrow()
		wide()
		if now := slices.Sorted(maps.Keys(segmentsOf(t, v))); len(both) != 2 || !slices.Equal(now, both) {
			t.Errorf("the caches were %v, and are now %v", both, now)
		}
	})
}

func TestAHardDeleteReachesEveryCacheOfTheVault(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, cachedNotes, func(t *testing.T, v *vaulttest.Vault) {
		v.Config.Paths.Deny = []string{"Private"}
		visit(v, "1")
		v.Config.Paths.Deny = nil
		visit(v, "2")
		if held := holding(segmentsOf(t, v), "plain tea"); held != 2 {
			t.Fatalf("%d caches hold the note, want 2", held)
		}
		v.Call("note_delete", `{"path":"Open"}`)
		atOnce := holding(segmentsOf(t, v), "plain tea")
		visit(v, "1")
		if segments := segmentsOf(t, v); atOnce+holding(segments, "plain tea") > 0 || holding(segments, "secret tea") != 1 {
			t.Errorf("want the erased note in no file and the other in one, of %d", len(segments))
		}
	}, func(c *server.Config) { c.Delete.Mode = "hard" })
}

func TestNoCacheKeepsNothing(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", cachedNotes, func(c *server.Config) { c.Index.Cache = false })
	visit(v, "2")
	if segments := segmentsOf(t, v); len(segments) > 0 {
		t.Errorf("%d files were kept", len(segments))
	}
}

func TestAReloadedServerKeepsItsIndex(t *testing.T) {
	t.Parallel()
	v := vaulttest.New(t, "files", cachedNotes)
	visit(v, "2")
	v.Call("vault_search", map[string]any{"query": "tea"})
	old := v.Server
	next, err := old.Reload(v.Config)
	if err != nil {
		t.Fatal(err)
	}
	v.Server = next
	old.Close()
	old.Close()
	v.Call("vault_search", map[string]any{"query": "tea"}).Want("total", "2")
}

func TestASearchThatOvertakesTheFirstIndexIsTheOneThatFollowsIt(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Tea.md": "# Green tea\nthe teas and the pots", "Pot.md": "---\naliases: [tea]\n---\nsteam", "Bad.canvas": "{"}
	for name := range strings.SplitSeq("abcdefghijkl", "") {
		files[name+".md"] = strings.Repeat(".", 1<<20)
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		search := map[string]any{"query": "tea", "properties": []string{"*"}}
		first := v.Call("vault_search", search).Want("total", "2")
		v.Call("vault_tags", nil)
		if later := v.Call("vault_search", search); string(later.JSON) != string(first.JSON) {
			t.Errorf("first %s\nlater %s", first.JSON, later.JSON)
		}
	})
}
