package tools_test

import (
	"fmt"
	"maps"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vaulttest"
)

func TestEveryViewOfARealVaultEvaluates(t *testing.T) {
	files := vaulttest.Corpus(t, "kepano-vault")
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		bases, views := 0, 0
		for name := range files {
			if path.Ext(name) != ".base" {
				continue
			}
			bases++
			for _, view := range v.Call("base_query", vaulttest.Args{"path": name}).Want("warnings").All("views.*") {
				views++
				args := vaulttest.Args{"path": name, "view": view, "this": "References/Kyoto.md"}
				if path.Base(name) == "Shows.base" && view == "Last seen" {
					v.Fail("base_query", args, "invalid_argument", `no function "not"`)
				} else {
					v.Call("base_query", args).Want("view", view).Want("warnings")
				}
			}
		}
		if bases != 30 || views != 75 {
			t.Errorf("found %d bases with %d views", bases, views)
		}
	})
}

// The rows wanted here were worked out from the notes' properties and links.
func TestBaseRowsOfARealVault(t *testing.T) {
	const evergreen = "Evergreen notes turn ideas into objects that you can manipulate"
	cases := []struct{ base, view, this, want string }{
		{"Books", "", "", "Out of Control, The Machine Stops"},
		{"Books", "Author", "Kevin Kelly", "Out of Control"},
		{"Books", "Genre", "Sci-fi", "The Machine Stops"},
		{"Albums", "Artist", "Paul Chambers", "Bass on Top"},
		{"Clippings", "", "", evergreen + ", Brown butter nectarine tart"},
		{"Evergreen", "", "", evergreen},
		{"Genre", "", "Sci-fi", "Blade Runner, Futurama, The Machine Stops"},
		{"Meetings", "Person", "Steph Ango", "2023-09-12 Meeting with Steph"},
		{"Movies", "Favorites", "", "Blade Runner"},
		{"Movies", "To-watch", "", ""},
		{"People", "", "", "Kevin Kelly, Paul Chambers, Steph Ango"},
		{"Places", "", "", "Kyoto, Fushimi Inari"},
		{"Places", "Location", "Kyoto", "Fushimi Inari"},
		{"Map", "Type", "Parks", "Fushimi Inari"},
		{"Trips", "Location", "Kyoto", "2023 Japan Trip"},
		{"Backlinks", "", "Kevin Kelly", "Out of Control, Well Made 145 Kevin Kelly"},
		{"Ratings", "Recent", "", ""},
	}
	vaulttest.Each(t, vaulttest.Corpus(t, "kepano-vault"), func(t *testing.T, v *vaulttest.Vault) {
		for _, c := range cases {
			result := v.Call("base_query", vaulttest.Args{"path": c.base, "view": c.view, "this": c.this})
			var names []string
			for _, file := range result.All("rows.*.path") {
				names = append(names, strings.TrimSuffix(path.Base(file), ".md"))
			}
			if got := strings.Join(names, ", "); got != c.want {
				t.Errorf("%+v: got %s", c, got)
			}
		}
		v.Call("base_query", `{"path": "Map.base"}`).Want("columns.0", `{"name":"file.name","displayName":"Name"}`).
			Want("rows.1.values", `{"file.name":"Fushimi Inari","rating":7,"loc":["[[Kyoto]]","[[Japan]]"],`+
				`"type":["[[Parks]]","[[Shrines]]"],"last":null,"formula.Icon":"trees"}`)
	})
}

func TestABaseAnswersAsIfHiddenFilesWereDeleted(t *testing.T) {
	visible := vaulttest.Files{
		"All.base": "formulas: {via: friend.asFile().properties, direct: 'file(\"Private/b\").size'}\n" +
			"views: [{order: [file.backlinks, file.tags, formula.via, formula.direct, zip], summaries: {secret: Sum}}]",
		"a.md": "---\nfriend: \"[[b]]\"\nzip: 01234\n---\n#Open",
	}
	all := vaulttest.Files{"Private/b.md": "---\nsecret: 7\n---\n[[a]] #hidden", "Private/Own.base": ""}
	maps.Copy(all, visible)
	const query = `{"path": "All"}`
	vaulttest.New(t, "files", all).Call("base_query", query).Want("summaries.secret", "7").Want("rows.0.values",
		`{"file.backlinks":["[[Private/b]]"],"file.tags":["#Open"],"formula.via":{"secret":7},"formula.direct":31,"zip":"01234"}`)
	want := string(vaulttest.New(t, "files", visible).Call("base_query", query).JSON)
	vaulttest.Each(t, all, func(t *testing.T, v *vaulttest.Vault) {
		if got := string(v.Call("base_query", query).JSON); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
		v.Fail("base_query", `{"path": "Private/Own.base"}`, "denied")
		v.Fail("base_query", `{"path": "All", "this": "Private/b.md"}`, "denied")
		v.Fail("base_query", `{"path": "All", "this": "b"}`, "not_found")
	}, func(c *server.Config) { c.Paths.Deny = []string{"Private"} })
}

func TestABasesPagesStayWithinTheSizeLimit(t *testing.T) {
	files := vaulttest.Files{"All.base": "filters: n\nviews: [{order: [n, text], groupBy: {property: set}, sort: [n]}]"}
	for n := 1; n <= 20; n++ {
		files[fmt.Sprintf("%d.md", n)] = fmt.Sprintf("---\nn: %d\nset: %d\ntext: %s\n---\n", n, n/7, strings.Repeat("x", 14*n*n))
	}
	vaulttest.Each(t, files, func(t *testing.T, v *vaulttest.Vault) {
		seen := 0
		for cursor, more := "", true; more; more = cursor != "" {
			page := v.Call("base_query", vaulttest.Args{"path": "All", "limit": 5, "cursor": cursor}).Want("total", "20")
			page.Want("groups.0.value", strconv.Itoa((seen+1)/7))
			for i, text := range page.All("rows.*.values.text") {
				seen++
				page.Want(fmt.Sprintf("rows.%d.values.n", i), strconv.Itoa(seen)).Want(fmt.Sprintf("rows.%d.group", i), strconv.Itoa(seen/7))
				if len(text) != 14*seen*seen && page.Get("warnings") == "" {
					t.Errorf("row %d was cut without a warning", seen)
				}
			}
			cursor = page.Get("nextCursor")
		}
		if seen != 20 {
			t.Errorf("saw %d rows", seen)
		}
	}, func(c *server.Config) { c.Limits.ResultBytes = 4096 })
}

func TestABaseIsReadAsPeopleSaveItAndSeesOurWrites(t *testing.T) {
	const text = "filters: file.hasTag('cafe\u0301')\r\nviews:\r\n  - order: [formula.day]\r\nformulas:\r\n  day: due.format('D MMM')"
	wide := []byte{0xff, 0xfe}
	for _, r := range text {
		wide = append(wide, byte(r), byte(r>>8))
	}
	vaulttest.Each(t, vaulttest.Files{"BOM.base": "\ufeff" + text, "Wide.base": string(wide)}, func(_ *testing.T, v *vaulttest.Vault) {
		v.Call("base_query", `{"path": "BOM"}`).Want("rows", "[]")
		v.Call("note_create", vaulttest.Args{"path": "New.md", "content": "---\ndue: 2027-01-03\n---\n#Café"})
		for _, name := range []string{"BOM", "Wide"} {
			v.Call("base_query", vaulttest.Args{"path": name}).Want("rows.*", `{"path":"New.md","values":{"formula.day":"3 Jan"}}`)
		}
	})
}

func TestABasesFaultsHaveTheirCodes(t *testing.T) {
	files := vaulttest.Files{"ok.base": "views: [{name: All}]", "bad.base": "filters: shout(1)", "big.base": `filters: '"x".repeat(1e9)'`}
	vaulttest.Each(t, files, func(_ *testing.T, v *vaulttest.Vault) {
		v.Fail("base_query", `{"path": "ok", "view": "Other"}`, "not_found", `"All"`)
		v.Fail("base_query", `{"path": "none"}`, "not_found")
		v.Fail("base_query", `{"path": "bad"}`, "invalid_argument", "line 1", `"shout"`)
		v.Fail("base_query", `{"path": "big"}`, "too_large")
	})
}
