package storetest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var readTests = []test{
	{"List shows files and folders but no dot names", listShowsWhatObsidianShows},
	{"List follows outside changes", listFollowsOutsideChanges},
	{"Find reads as much as is wanted", findReadsWhatIsWanted},
	{"Find forgives case and Unicode form", findForgivesSpelling},
	{"Find does not guess between spellings", findDoesNotGuess},
	{"Find names the missing folders", findNamesMissingFolders},
	{"evicted files keep their names", evictedFilesKeepTheirNames},
	{"symlinks are followed only inside the vault", symlinksStayInside},
	{"ReadAll reads past failures", readAllReadsPastFailures},
	{"ReadAll gives each file its own bytes", readAllKeepsFilesApart},
	{"Settings returns the files that exist", settingsReturnsWhatExists},
}

func (v *vault) list() map[string]store.Entry {
	v.Helper()
	entries, err := v.store.List(v.Context())
	v.must(err)
	listed := map[string]store.Entry{}
	for _, entry := range entries {
		if _, twice := listed[entry.Path]; twice {
			v.Errorf("List has %q twice", entry.Path)
		}
		listed[entry.Path] = entry
	}
	return listed
}

func (v *vault) lists(want map[string]store.Kind) {
	v.Helper()
	if got := v.list(); !maps.EqualFunc(got, want, func(entry store.Entry, kind store.Kind) bool { return entry.Kind == kind }) {
		v.Errorf("List gives %v, want %v", got, want)
	}
}

func (v *vault) readAll(paths []string, maxBytes int64) (texts []string, errs []error) {
	v.Helper()
	texts, errs = make([]string, len(paths)), make([]error, len(paths))
	var mu sync.Mutex
	calls := make([]int, len(paths))
	v.must(v.store.ReadAll(v.Context(), paths, maxBytes, func(i int, data []byte, err error) {
		mu.Lock()
		defer mu.Unlock()
		calls[i]++
		texts[i], errs[i] = string(data), err
	}))
	if i := slices.IndexFunc(calls, func(n int) bool { return n != 1 }); i >= 0 {
		v.Fatalf("ReadAll reported %q %d times", paths[i], calls[i])
	}
	return texts, errs
}

func listShowsWhatObsidianShows(v *vault) {
	v.lists(map[string]store.Kind{})
	v.put(files{
		"a.md": "12345", "Deep/er/b.png": "", "Empty/": "", "Cafe\u0301/no\u00a0break, 50%.md": "",
		".obsidian/app.json": "{}", "Deep/.git/x": "", "Deep/.DS_Store": "",
	})
	modified := time.Date(2020, 2, 3, 4, 5, 6, 0, time.UTC)
	v.must(os.Chtimes(filepath.Join(v.dir, "a.md"), modified, modified))
	v.lists(map[string]store.Kind{
		"a.md": store.File, "Deep": store.Folder, "Deep/er": store.Folder, "Deep/er/b.png": store.File,
		"Empty": store.Folder, "Café": store.Folder, "Café/no\u00a0break, 50%.md": store.File,
	})
	entry := v.list()["a.md"]
	if entry.Size != 5 || entry.Modified != modified.UnixNano() || entry.Created == 0 {
		v.Errorf("a.md is listed as %+v", entry)
	}
	if found := v.find("a.md", store.Want{}); found.Entry != entry {
		v.Errorf("Find gives %+v, List %+v", found.Entry, entry)
	}
}

func listFollowsOutsideChanges(v *vault) {
	v.put(files{"kept.md": "1", "gone.md": ""})
	v.lists(map[string]store.Kind{"kept.md": store.File, "gone.md": store.File})
	v.lists(map[string]store.Kind{"kept.md": store.File, "gone.md": store.File})
	v.put(files{"kept.md": "123", "new.md": ""})
	v.must(os.Remove(filepath.Join(v.dir, "gone.md")))
	v.lists(map[string]store.Kind{"kept.md": store.File, "new.md": store.File})
	if size := v.list()["kept.md"].Size; size != 3 {
		v.Errorf("kept.md has size %d, want 3", size)
	}
}

func findReadsWhatIsWanted(v *vault) {
	v.put(files{"In/a.md": "0123456789", ".trash/old.md": "old"})
	hash := store.Hash([]byte("0123456789"))
	for _, c := range []struct {
		want       store.Want
		data, hash string
	}{
		{store.Want{}, "", ""},
		{store.Want{Bytes: 4}, "0123", ""},
		{store.Want{Bytes: 4, Hash: true}, "0123", hash},
		{store.Want{Hash: true}, "", hash},
		{store.Want{Bytes: 1 << 40, Hash: true}, "0123456789", hash},
	} {
		found := v.find("In/a.md", c.want)
		if found.Kind != store.File || found.Size != 10 || string(found.Data) != c.data || found.Hash != c.hash || found.Target != "" {
			v.Errorf("with %+v: %+v", c.want, found)
		}
	}
	if found := v.find("In", store.Want{Bytes: 10, Hash: true}); found.Kind != store.Folder || found.Hash != "" {
		v.Errorf("a folder: %+v", found)
	}
	if found := v.find(".trash/old.md", store.Want{Bytes: 10}); string(found.Data) != "old" {
		v.Errorf("in a dot folder: %+v", found)
	}
}

func findForgivesSpelling(v *vault) {
	v.put(files{"Cafe\u0301/Plan.md": "plan", "no\u00a0break.md": "space"})
	for asked, want := range map[string][2]string{
		"Café/Plan.md": {"Café/Plan.md", "plan"},
		"CAFÉ/plan.MD": {"Café/Plan.md", "plan"},
		"no break.md":  {"no\u00a0break.md", "space"},
		"café/New.md":  {"Café/New.md", ""},
	} {
		if found := v.find(asked, store.Want{Bytes: 10}); found.Path != want[0] || string(found.Data) != want[1] || found.Target != "" {
			v.Errorf("Find(%q) = %+v, want %q", asked, found, want)
		}
	}
}

func findDoesNotGuess(v *vault) {
	v.skipIfNamesFold()
	v.put(files{"In/Plan.md": "upper", "In/plan.md": "lower"})
	if found := v.find("In/plan.md", store.Want{Bytes: 10}); string(found.Data) != "lower" {
		v.Errorf("the exact name gives %+v", found)
	}
	_, err := v.store.Find(v.Context(), "In/PLAN.md", store.Want{})
	if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); !ok || !slices.Equal(ambiguous.Choices, []string{"In/Plan.md", "In/plan.md"}) {
		v.Errorf("got %v, want both choices", err)
	}
}

func findNamesMissingFolders(v *vault) {
	v.put(files{"In/a.md": ""})
	found := v.find("in/New/er/b.md", store.Want{Bytes: 10, Hash: true})
	if found.Kind != store.Missing || found.Path != "In/New/er/b.md" || !slices.Equal(found.NewFolders, []string{"In/New", "In/New/er"}) {
		v.Errorf("got %+v", found)
	}
	if _, err := v.store.Find(v.Context(), "In/a.md/b.md", store.Want{}); !errors.Is(err, store.ErrNotFolder) {
		v.Errorf("below a file: %v", err)
	}
}

func evictedFilesKeepTheirNames(v *vault) {
	v.put(files{".Plan.md.icloud": "stub", "Back.md": "here", ".Back.md.icloud": "stub"})
	v.lists(map[string]store.Kind{"Plan.md": store.Evicted, "Back.md": store.File})
	if found := v.find("plan.md", store.Want{Bytes: 10}); found.Kind != store.Evicted || found.Path != "Plan.md" || len(found.Data) > 0 {
		v.Errorf("got %+v", found)
	}
	if texts, errs := v.readAll([]string{"Plan.md", "Back.md"}, 10); !errors.Is(errs[0], store.ErrEvicted) || texts[1] != "here" {
		v.Errorf("ReadAll gives %q, %v", texts, errs)
	}
	v.refuses(Create("Plan.md", "new"), store.ErrExists)
}

func symlinksStayInside(v *vault) {
	v.put(files{"Real/a.md": "inside", "../Vault 2/secret.md": "secret"})
	v.link("Alias", "Real")
	v.link("alias.md", "Real/a.md")
	v.link("Out", "../Vault 2")
	v.link("out.md", "../Vault 2/secret.md")
	v.link("dangling.md", "../Vault 2/new.md")
	v.lists(map[string]store.Kind{"Real": store.Folder, "Real/a.md": store.File})

	for path, target := range map[string]string{"Alias/a.md": "Real/a.md", "alias.md": "Real/a.md", "Alias/New/b.md": "Real/New/b.md"} {
		if found := v.find(path, store.Want{Bytes: 10}); found.Path != path || found.Target != target {
			v.Errorf("Find(%q) = %+v, want the target %q", path, found, target)
		}
	}
	for _, path := range []string{"Out", "Out/secret.md", "Out/new.md", "out.md", "dangling.md"} {
		if found := v.find(path, store.Want{Bytes: 10, Hash: true}); found.Kind != store.Foreign || len(found.Data) > 0 || found.Hash != "" || found.Size != 0 {
			v.Errorf("Find(%q) = %+v, want nothing but Foreign", path, found)
		}
	}
	if texts, errs := v.readAll([]string{"out.md", "Out/secret.md"}, 10); errs[0] == nil || errs[1] == nil || strings.Join(texts, "") != "" {
		v.Errorf("ReadAll gives %q, %v", texts, errs)
	}
	for _, step := range []store.Step{
		Create("Out/new.md", "x"), Create("Out/new.bin", "x"), Create("dangling.md", "\r"),
		Replace("out.md", "secret", "x"), Replace("Out/secret.md", "secret", "\xff"), Remove("Out/secret.md", "secret"),
		Move("Out/secret.md", "b.md", "secret"), Move("Real/a.md", "Out/a.md", "inside"),
		{Op: store.MakeFolder, Path: "Out/New"},
	} {
		v.refuses(step, nil)
	}
}

func readAllReadsPastFailures(v *vault) {
	v.put(files{"a.md": "1234", "big.md": "12345", "Cafe\u0301.md": "nfd", "empty.md": "", "gone.md": "x"})
	v.list()
	v.must(os.Remove(filepath.Join(v.dir, "gone.md")))
	texts, errs := v.readAll([]string{"gone.md", "big.md", "a.md", "Café.md", "empty.md"}, 4)
	if !errors.Is(errs[0], fs.ErrNotExist) || !errors.Is(errs[1], store.ErrTooLarge) || errors.Join(errs[2:]...) != nil {
		v.Errorf("the errors are %v", errs)
	}
	if !slices.Equal(texts, []string{"", "", "1234", "nfd", ""}) {
		v.Errorf("the texts are %q", texts)
	}
	v.readAll(nil, 4)
}

func readAllKeepsFilesApart(v *vault) {
	var paths []string
	tree := files{}
	for i := range 700 {
		path := fmt.Sprintf("Folder %d/Note %d.md", i%7, i)
		if tree[path] = path; i%5 != 0 {
			paths = append(paths, path)
		}
	}
	v.put(tree)
	if texts, errs := v.readAll(paths, 100); !slices.Equal(texts, paths) {
		v.Errorf("some files have another's text; errors: %v", errors.Join(errs...))
	}
}

func settingsReturnsWhatExists(v *vault) {
	names := []string{"app.json", "types.json", "templates.json", "plugins/a/data.json", "plugins/b/data.json"}
	settings, err := v.store.Settings(v.Context(), names)
	if err != nil || len(settings) != 0 {
		v.Errorf("with no settings folder: %q, %v", settings, err)
	}
	v.put(files{".obsidian/app.json": "\ufeff{\"é\":1}", ".obsidian/types.json": "", ".obsidian/workspace.json": "{}"})
	v.put(files{".obsidian/plugins/a/data.json/not a file": ""})
	settings, err = v.store.Settings(v.Context(), names)
	if string(settings["plugins/a/data.json"]) != store.UnreadableSetting {
		v.Errorf("a folder in a file's place gives %q", settings)
	}
	if err != nil || len(settings) != 3 || string(settings["app.json"]) != "\ufeff{\"é\":1}" {
		v.Errorf("got %q, %v", settings, err)
	}
}
