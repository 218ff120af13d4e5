package tools_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestEveryFormOfLinkFollowsAMove(t *testing.T) {
	t.Parallel()
	var before, after strings.Builder
	for _, line := range [][2]string{
		{"\ufeff---", ""},
		{`up: "[[Old]]" # why`, `up: "[[It's new]]" # why`},
		{`all: ['[[in/Old|x]]', "[[Other]]"]`, `all: ['[[out/It''s new|x]]', "[[Other]]"]`},
		{"---", ""},
		{"[[Old]] [[old|alias]] [[Old.md]] ![[Old#^b1]]", "[[It's new]] [[It's new|alias]] [[It's new.md]] ![[It's new#^b1]]"},
		{"[[in/Old#Uses]] ![[in/Old]] [[/in/Old]] [[../in/Old]]", "[[out/It's new#Uses]] ![[out/It's new]] [[/out/It's new]] [[../out/It's new]]"},
		{`[t](in/Old.md#A%20b "title") [t](<../in/Old.md>)`, `[t](out/It's%20new.md#A%20b "title") [t](<../out/It's new.md>)`},
		{"[Old](Old.md) ![t](Old.md)", "[It's new](It's%20new.md) ![t](It's%20new.md)"},
		{"## See [[Old]]", "## See [[It's new]]"},
		{"> - [ ] [[Old]]", "> - [ ] [[It's new]]"},
		{"", ""},
		{"[ref]: in/Old.md", "[ref]: out/It's%20new.md"},
		{"", ""},
		{"| a |\r\n|---|", ""},
		{`| [[Old\|x]] |`, `| [[It's new\|x]] |`},
		{"", ""},
		{"`[[Old]]` [[Older]] [[Other]] [t](https://example.com/Old.md) Old", ""},
		{"```\r\n[[Old]]\r\n```", ""},
	} {
		if line[1] == "" {
			line[1] = line[0]
		}
		before.WriteString(line[0] + "\r\n")
		after.WriteString(line[1] + "\r\n")
	}
	canvas := "{\n\t\"nodes\":[\n\t\t" + `{"id":"1","type":"file","file":"@","subpath":"#A","odd":1.50},{"id":"2","type":"text","text":"a\n[[%]]"},` +
		`{"id":"3","type":"group","label":"in/Old.md"}]}`
	base := "# why\nfilters:\n  and:\n    - file.hasLink(link(\"%\"))\n    - status == \"Old\"\n"
	old, renamed := strings.NewReplacer("@", "in/Old.md", "%", "Old"), strings.NewReplacer("@", "out/It's new.md", "%", "It's new")
	type files = vaulttest.Files
	runFileCases(t, []fileCase{
		{
			"to a note", "note_move", `{"path":"in/Old","to":"out/It's new"}`,
			files{
				"in/Old.md": "[[Old#A]] [[#A]] [[./Other]] [t](Other.md)", "in/Other.md": "", "x/n.md": before.String(),
				"c.canvas": old.Replace(canvas), "v.base": old.Replace(base), ".git/x.md": "[[Old]]", ".trash/t.md": "[[Old]]",
			},
			files{
				"in/Old.md": noFile, "out/It's new.md": "[[It's new#A]] [[#A]] [[../in/Other]] [t](Other.md)", "x/n.md": after.String(),
				"c.canvas": renamed.Replace(canvas), "v.base": renamed.Replace(base),
			},
		},
		{
			"to an attachment", "file_rename", `{"path":"a b.png","name":"c (1)"}`,
			files{"a b.png": "i", "n.md": "![[a b.png|120]] ![](<a b.png>)", "c.canvas": `{"nodes":[{"id":"1","type":"group","background":"a b.png"}]}`},
			files{"a b.png": noFile, "c (1).png": "i", "n.md": "![[c (1).png|120]] ![](<c (1).png>)", "c.canvas": `{"nodes":[{"id":"1","type":"group","background":"c (1).png"}]}`},
		},
		{
			"that the new name would capture", "note_rename", `{"path":"Draft","name":"Plan"}`, files{"Draft.md": "", "x/Plan.md": "", "n.md": "[[Plan]] [[Draft]]"},
			files{"Draft.md": noFile, "Plan.md": "", "n.md": "[[x/Plan]] [[Plan]]"},
		},
		{
			"that the new folder would turn", "note_move", `{"path":"a/n","to":"b"}`, files{"a/n.md": "[[Plan]]", "a/Plan.md": "", "b/Plan.md": ""},
			files{"a/n.md": noFile, "b/n.md": "[[a/Plan]]"},
		},
		{
			"in the vault's own format", "note_move", `{"path":"a/Old","to":"b/New"}`,
			files{".obsidian/app.json": `{"newLinkFormat":"relative"}`, "a/Old.md": "", "a/n.md": "[[Old]]"},
			files{"a/Old.md": noFile, "b/New.md": "", "a/n.md": "[[../b/New]]"},
		},
	})
}

func TestAMoveSeesALinkSavedAMomentAgo(t *testing.T) {
	t.Parallel()
	vaulttest.Each(t, vaulttest.Files{"Old.md": "", "n.md": "[[Odd]]"}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("backlinks_get", `{"path":"Old"}`).Want("total", "0")
		v.Write("n.md", "[[Old]]")
		v.Call("note_rename", `{"path":"Old","name":"New"}`)
		v.Want("n.md", "[[New]]")
	})
}

func TestAMoveLeavesHiddenAndUnreadableFilesAndSaysSo(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"p/Old.md": "", "p/private/s.md": "[[p/Old]]", "n.md": "[[p/Old]]", ".Far.md.icloud": "stub"}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		result := v.Call("file_rename", `{"path":"p","name":"q"}`)
		v.WantFiles(changedBy(files, vaulttest.Files{"p/Old.md": noFile, "q/Old.md": "", "n.md": "[[q/Old]]"}))
		wantWarning(v, result, "path rules apply")
		if v.App == nil { // the app does not list what iCloud has evicted
			wantWarning(v, result, "Far.md")
		}
	}, func(c *server.Config) { c.Paths.Deny = []string{"p/private"} })
}

func TestRenamingEveryNoteOfARealVaultKeepsItsLinks(t *testing.T) {
	t.Parallel()
	files := vaulttest.Corpus(t, "kepano-vault")
	v := vaulttest.New(t, "files", files)
	paths := v.Call("note_list", `{"extension":"*","limit":500}`).Want("nextCursor").All("notes.*.path")
	reached := func(paths []string) (links []int) {
		for _, path := range paths {
			if strings.HasSuffix(path, ".md") {
				for _, to := range v.Call("outlinks_get", vaulttest.Args{"path": path}).All("links.*.path") {
					links = append(links, slices.Index(paths, to))
				}
			}
		}
		return links
	}
	var operations, moved []string
	for i, path := range paths {
		moved = append(moved, fmt.Sprintf("Moved/%d/it's (%d)%s", i%7, i/7, filepath.Ext(path)))
		operations = append(operations, path+" > "+moved[i])
	}
	before := reached(paths)
	change := v.Call("batch_apply", batchOf(operations...))
	if after := reached(moved); len(before) == 0 || !slices.Equal(before, after) {
		t.Fatalf("links reached %v, and now %v", before, after)
	}
	t.Logf("%d files, %d links", len(paths), len(before))
	v.Call("change_undo", undoOf(change))
	v.WantFiles(files)
}
