package tools

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
)

type baseFiles map[string]string

// querier runs requests against an index of the files, ten days after the corpus's notes were written.
func (files baseFiles) querier(t *testing.T, visible func(string) bool) func(baseRequest) (baseResult, error) {
	ix := index.New()
	for name, text := range files {
		var data []byte
		if index.HasText(name) {
			data = []byte(text)
		}
		ix.Put(index.File{Path: name}, data)
	}
	return func(request baseRequest) (result baseResult, err error) {
		request.text, request.now, request.limit = files[request.path], time.Date(2023, 9, 24, 12, 0, 0, 0, time.UTC), 100
		if request.maxBytes == 0 {
			request.maxBytes = 40_000
		}
		err = ix.Scope(visible).Read(func(view *index.View) error {
			result, err = queryBase(t.Context(), view, request)
			return err
		})
		return result, err
	}
}

func kepanoBaseFiles(t *testing.T) baseFiles {
	if os.Getenv("VAULT_CORPUS") == "" {
		t.Skip("set VAULT_CORPUS to the folder that holds kepano-vault")
	}
	root, files := os.DirFS(filepath.Join(os.Getenv("VAULT_CORPUS"), "kepano-vault")), baseFiles{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name[0] == '.' {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryViewOfARealVaultEvaluates(t *testing.T) {
	files := kepanoBaseFiles(t)
	query, bases, views := files.querier(t, nil), 0, 0
	for name := range files {
		if path.Ext(name) != ".base" {
			continue
		}
		bases++
		first, err := query(baseRequest{path: name})
		if err != nil {
			t.Fatal(err)
		}
		for _, view := range first.Views {
			views++
			for _, this := range []string{"", "References/Kyoto.md", "Daily/2023-09-12.md"} {
				result, err := query(baseRequest{path: name, view: view, this: this})
				if path.Base(name) == "Shows.base" && view == "Last seen" {
					if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), `no function "not"`) {
						t.Errorf("a view with not(empty(…)) gave %v", err)
					}
				} else if err != nil || result.Warnings != nil {
					t.Errorf("%s, %s, this %q: %v %q", name, view, this, err, result.Warnings)
				}
			}
		}
	}
	if bases != 30 || views != 75 {
		t.Errorf("found %d bases with %d views", bases, views)
	}
}

// The rows wanted here were worked out from the notes' properties and links.
func TestRowsOfARealVault(t *testing.T) {
	const evergreen = "Evergreen notes turn ideas into objects that you can manipulate"
	query := kepanoBaseFiles(t).querier(t, nil)
	for _, c := range []struct{ base, view, this, want string }{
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
		{"Ratings", "Recent", "", "Blade Runner, Brown butter nectarine tart, Futurama, Out of Control, The Machine Stops, Well Made 145 Kevin Kelly, Catan"},
	} {
		request := baseRequest{path: "Templates/Bases/" + c.base + ".base", view: c.view}
		if c.this != "" {
			request.this = "References/" + c.this + ".md"
		}
		result, err := query(request)
		var names []string
		for _, row := range result.Rows {
			names = append(names, strings.TrimSuffix(path.Base(row.Path), ".md"))
		}
		if got := strings.Join(names, ", "); err != nil || got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
	result, err := query(baseRequest{path: "Templates/Bases/Map.base", offset: 1})
	const want = `[{"path":"References/Fushimi Inari.md","values":{"file.name":"Fushimi Inari","rating":7,` +
		`"loc":["[[Kyoto]]","[[Japan]]"],"type":["[[Parks]]","[[Shrines]]"],"last":null,"formula.Icon":"trees"}}]`
	if got, _ := json.Marshal(result.Rows); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestABaseAnswersAsIfHiddenFilesWereDeleted(t *testing.T) {
	files := baseFiles{
		"All.base": "formulas: {via: friend.asFile().properties, direct: 'file(\"Private/b\").size'}\n" +
			"views: [{order: [file.backlinks, file.tags, formula.via, formula.direct, zip], summaries: {secret: Sum}}]",
		"a.md":         "---\nfriend: \"[[b]]\"\nzip: 01234\n---\n#Open",
		"Private/b.md": "---\nsecret: 7\n---\n[[a]] #hidden",
	}
	answer := func(visible func(string) bool) string {
		result, err := files.querier(t, visible)(baseRequest{path: "All.base"})
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(result)
		return string(encoded)
	}
	open, restricted := answer(nil), answer(func(name string) bool { return !strings.HasPrefix(name, "Private/") })
	delete(files, "Private/b.md")
	const row = `{"file.backlinks":["[[Private/b]]"],"file.tags":["#Open"],"formula.via":{"secret":7},"formula.direct":0,"zip":"01234"}`
	if deleted := answer(nil); restricted != deleted || !strings.Contains(open, row) {
		t.Errorf("\n      open %s\nrestricted %s\n   deleted %s", open, restricted, deleted)
	}
}

func TestABasesPagesStayWithinTheSizeLimit(t *testing.T) {
	files := baseFiles{"All.base": "filters: n\nviews: [{order: [n, text], groupBy: {property: set}, sort: [n]}]"}
	for n := 1; n <= 40; n++ {
		files[fmt.Sprintf("%d.md", n)] = fmt.Sprintf("---\nn: %d\nset: %d\ntext: %s\n---\n", n, n/7, strings.Repeat("x", 3*n*n))
	}
	query := files.querier(t, nil)
	for seen := 0; seen < 40; {
		result, err := query(baseRequest{path: "All.base", offset: seen, maxBytes: 3000})
		if err != nil || len(result.Rows) == 0 || result.Total != 40 || baseJSONSize(result) > 3000 {
			t.Fatalf("after %d rows: %+v, %v", seen, result, err)
		}
		for _, row := range result.Rows {
			if seen++; row.Values[0].Value != float64(seen) || row.Group != float64(seen/7) || row.Values[1].Value == nil && result.Warnings == nil {
				t.Fatalf("row %d is %+v", seen, row)
			}
		}
	}
}

func TestABasesFaultsHaveTheirCodes(t *testing.T) {
	query := baseFiles{"ok.base": "", "bad.base": "filters: shout(1)", "big.base": `filters: '"x".repeat(1e9)'`}.querier(t, nil)
	for code, request := range map[fault.Code]baseRequest{
		fault.NotFound: {path: "ok.base", view: "Other"}, fault.InvalidArgument: {path: "bad.base"}, fault.TooLarge: {path: "big.base"},
	} {
		if _, err := query(request); !fault.Is(err, code) {
			t.Errorf("%+v gave %v, want %s", request, err, code)
		}
	}
}
