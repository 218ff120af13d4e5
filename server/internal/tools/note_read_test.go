package tools_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

const readNote = "---\nzip: 01234\n---\n# A\none\n## B\ntwo ^id\n# C\n## B\nlast"

func smallResults(c *server.Config) { c.Limits.ResultBytes = 1000 }

func TestNoteReadInEveryForm(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{"Work/Cafe\u0301 v1.2.md": readNote, "Empty.md": "", "Bad.md": "---\n: [\n---\nx", "2027-01-31.md": "day", "pic.png": ""}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		const path = "Work/Caf\u00e9 v1.2.md"
		for _, name := range []string{path, "work/CAFE\u0301 v1.2", `.\Work\Café v1.2`, "Café v1.2", "[[café v1.2|shown]]"} {
			v.Call("note_read", vaulttest.Args{"path": name}).Want("path", path).Want("content", readNote).Want("properties.zip", "01234").Want("totalLines", "10")
		}
		for _, c := range []struct {
			args                 vaulttest.Args
			content, first, last string
		}{
			{vaulttest.Args{"heading": "# A"}, "one\n## B\ntwo ^id\n", "5", "7"},
			{vaulttest.Args{"heading": "C#B"}, "last", "10", "10"},
			{vaulttest.Args{"block": "^id"}, "two", "7", "7"},
			{vaulttest.Args{"startLine": "4", "endLine": 5}, "# A\none\n", "4", "5"},
			{vaulttest.Args{"startLine": 9, "endLine": 99}, "## B\nlast", "9", "10"},
			{vaulttest.Args{"startLine": 10}, "last", "10", "10"},
			{vaulttest.Args{"endLine": 1}, "---\n", "1", "1"},
			{vaulttest.Args{"path": "[[Café v1.2#C#B]]"}, "last", "10", "10"},
			{vaulttest.Args{"path": "![[Café v1.2#^id]]"}, "two", "7", "7"},
		} {
			args := vaulttest.Args{"path": path}
			maps.Copy(args, c.args)
			v.Call("note_read", args).Want("content", c.content).Want("startLine", c.first).Want("endLine", c.last)
		}
		v.Call("note_read", vaulttest.Args{"path": path, "outline": true}).Want("headings.*.text", "A", "B", "C", "B").Want("headings.*.line", "4", "6", "8", "9")
		v.Call("note_read", `{"path":"Empty","startLine":1}`).Want("content", "").Want("totalLines", "0").Want("properties", "{}")
		v.Call("note_read", `{"path":"Bad"}`).Want("content", files["Bad.md"]).Want("properties", "{}")
		v.Call("note_read", `{"date":"2027-01-31"}`).Want("content", "day")

		v.Fail("note_read", vaulttest.Args{"path": path, "heading": "B"}, "ambiguous", "C#B")
		v.Fail("note_read", vaulttest.Args{"path": path, "heading": "D"}, "not_found")
		v.Fail("note_read", vaulttest.Args{"path": path, "block": "other"}, "not_found")
		v.Fail("note_read", vaulttest.Args{"path": path, "startLine": 11}, "invalid_argument", "1 to 10")
		v.Fail("note_read", vaulttest.Args{"path": path, "startLine": 3, "endLine": 2}, "invalid_argument")
		v.Fail("note_read", vaulttest.Args{"path": path, "heading": "A", "outline": true}, "invalid_argument", "only one")
		v.Fail("note_read", `{"date":"2027-02-01"}`, "not_found", "daily_open")
		v.Fail("note_read", `{"path":"Emptz"}`, "not_found", `"Empty.md"`)
		v.Fail("note_read", `{"path":"pic.png"}`, "invalid_argument")
		v.Fail("note_read", `{"path":"Empty","date":"today"}`, "invalid_argument")
	})
}

// readPages returns one field of every page of a note_read.
func readPages(v *vaulttest.Vault, args vaulttest.Args, field string, each func(vaulttest.Result)) (values []string) {
	for {
		page := v.Call("note_read", args)
		values = append(values, page.All(field)...)
		each(page)
		if args["cursor"] = page.Get("nextCursor"); args["cursor"] == "" {
			return values
		}
	}
}

func TestLongNotesAreReadInPages(t *testing.T) {
	t.Parallel()
	var outline strings.Builder
	for i := range 100 {
		fmt.Fprintf(&outline, "# Heading %d\r\n", i)
	}
	oneLine := strings.Repeat("😀\"\\\x01é<\u2028", 150)
	wide := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune("# Top\n" + oneLine)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	files := vaulttest.Files{
		"Line.md": oneLine, "Lines.md": "\ufeff" + outline.String(), "Wide.md": string(wide),
		"Props.md": "---\nlong: " + strings.Repeat("x", 2000) + "\n---\n",
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		for _, path := range []string{"Line.md", "Lines.md", "Props.md"} {
			line := 1
			pages := readPages(v, vaulttest.Args{"path": path}, "content", func(page vaulttest.Result) {
				page.Want("startLine", fmt.Sprint(line))
				line += strings.Count(page.Get("content"), "\n")
			})
			if len(pages) < 2 || strings.Join(pages, "") != files[path] {
				t.Errorf("%s reads as %q", path, pages)
			}
		}
		section := readPages(v, vaulttest.Args{"path": "Wide", "heading": "Top"}, "content", func(page vaulttest.Result) {
			if page.Want("startLine", "2").Want("endLine", "2"); !strings.Contains(page.Get("warnings"), "UTF-16") {
				t.Errorf("no warning in %s", page.JSON)
			}
		})
		headings := readPages(v, vaulttest.Args{"path": "Lines", "outline": true}, "headings.*.text", func(vaulttest.Result) {})
		if strings.Join(section, "") != oneLine || len(headings) != 100 || headings[99] != "Heading 99" {
			t.Errorf("the section is %q, and the outline %q", section, headings)
		}

		cursor := v.Call("note_read", `{"path":"Lines"}`).Get("nextCursor")
		v.Fail("note_read", vaulttest.Args{"path": "Lines", "cursor": "nonsense"}, "invalid_argument")
		v.Fail("note_read", vaulttest.Args{"path": "Lines", "cursor": cursor, "endLine": 1}, "invalid_argument")
		v.Write("Lines.md", files["Lines.md"]+"more")
		v.Fail("note_read", vaulttest.Args{"path": "Lines", "cursor": cursor}, "conflict")
	}, smallResults)
}

func TestNoteCreateFollowsTemplatesAndSettings(t *testing.T) {
	t.Parallel()
	files := vaulttest.Files{
		".obsidian/app.json":       `{"newFileLocation":"folder","newFileFolderPath":"Inbox/"}`,
		".obsidian/templates.json": `{"folder":"Forms","dateFormat":"DD.MM.YYYY"}`,
		"Forms/Meeting.md":         "\ufeff---\n# why\nday: \"{{date:YYYY-[W]WW}}\"\nstatus: new\n---\n# {{title}}, {{date}}\n<% other %> {{unknown}}",
		"Meeting.md":               "not the template",
	}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		for arguments, path := range map[string]string{
			`"name":"v1.2"`: "Inbox/v1.2.md", `"name":"A","folder":"/"`: "A.md", `"name":"B","folder":"x/y/"`: "x/y/B.md",
			`"path":"C"`: "C.md", `"name":"z/D.md"`: "z/D.md", `"path":"z/E","folder":"z"`: "z/E.md",
		} {
			v.Call("note_create", `{"content":"{{title}}\r\nx",`+arguments+`}`).Want("path", path)
			v.Want(path, "{{title}}\r\nx")
		}
		v.Call("note_create", `{"name":"Sync","template":"Meeting","date":"2027-02-01","properties":{"status":"open","n":2},"content":"{{date}}"}`)
		v.Want("Inbox/Sync.md", "---\n# why\nday: \"2027-W05\"\nstatus: open\nn: 2\n---\n# Sync, 01.02.2027\n<% other %> {{unknown}}\n{{date}}")
		v.Call("note_create", `{"path":"P","properties":"{\"tags\":[\"a\"],\"zip\":\"01234\",\"done\":false}","content":"body"}`)
		v.Call("note_read", `{"path":"P"}`).Want("properties", `{"tags":["a"],"zip":"01234","done":false}`)

		revision := v.Call("note_read", `{"path":"C"}`).Get("revision")
		v.Fail("note_create", `{"path":"c"}`, "exists")
		v.Fail("note_create", `{"path":"C","overwrite":true,"ifRevision":"0"}`, "conflict")
		v.Call("note_create", vaulttest.Args{"path": "C", "overwrite": true, "content": "", "ifRevision": revision})
		v.Want("C.md", "")
		v.Fail("note_create", `{"name":"N","template":"Meetng"}`, "not_found", "Forms/Meeting.md")
		for _, arguments := range []string{`{}`, `{"name":"a","path":"b"}`, `{"name":"a:b"}`, `{"path":"a/"}`, `{"path":"a.png"}`, `{"name":"a","date":"soon"}`} {
			v.Fail("note_create", arguments, "invalid_argument")
		}
	})
}
