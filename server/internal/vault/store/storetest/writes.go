package storetest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var writeTests = []test{
	{"awkward text round-trips", awkwardTextRoundTrips},
	{"a 1 MB note round-trips", largeNoteRoundTrips},
	{"awkward names are kept", awkwardNamesAreKept},
	{"Create never replaces", createNeverReplaces},
	{"steps check the hash", stepsCheckTheHash},
	{"Replace keeps the mode and the disk's spelling", replaceKeepsModeAndSpelling},
	{"Move leaves links alone", moveLeavesLinksAlone},
	{"a change of case works", changeOfCaseWorks},
	{"folders come and go", foldersComeAndGo},
	{"Commands and Settle change nothing", commandsChangeNothing},
	{"steps can run at once", stepsRunAtOnce},
}

func (v *vault) reads(path, text string) {
	v.Helper()
	found := v.find(path, store.Want{Bytes: 4 << 20, Hash: true})
	if found.Path != path || string(found.Data) != text || found.Hash != store.Hash([]byte(text)) || found.Size != int64(len(text)) {
		v.Errorf("%q reads as %.80q (%+v), want %.80q", path, found.Data, found.Entry, text)
	}
}

func awkwardTextRoundTrips(v *vault) {
	for name, text := range AwkwardTexts() {
		path, edited := name+".md", text+"é"+text
		v.apply(Create(path, text))
		v.holds(files{path: text})
		v.reads(path, text)
		v.apply(Replace(path, text, edited))
		v.holds(files{path: edited})
		v.apply(Remove(path, edited))
	}
	v.holds(files{})
}

func largeNoteRoundTrips(v *vault) {
	text := Prose(1 << 20)
	v.apply(Create("Large.md", text))
	v.holds(files{"Large.md": text})
	v.reads("Large.md", text)
	edited := "First\n" + strings.Replace(text[:500_000], "tea", "thé", 3) + text[500_000:] + Prose(9000)
	v.apply(Replace("Large.md", text, edited))
	v.holds(files{"Large.md": edited})
	if texts, errs := v.readAll([]string{"Large.md"}, 2<<20); texts[0] != edited {
		v.Errorf("ReadAll gives %d bytes, %v", len(texts[0]), errs[0])
	}
}

func awkwardNamesAreKept(v *vault) {
	long := strings.Repeat(strings.Repeat("予", 80)+"/", 3) + "定.md"
	paths := []string{"x.excalidraw", "v1.2/No extension", "a=b --copy.md", "it's `${50%}`.md", "no\u00a0break.md", "#[x]^.md", "b.canvas", long}
	if runtime.GOOS != "windows" {
		paths = append(paths, `10:30 "why?".md`)
	}
	for _, path := range paths {
		v.apply(Create(path, "one"), Replace(path, "one", "two"))
		v.reads(path, "two")
		v.apply(Move(path, path+"2", "two"))
		v.reads(path+"2", "two")
		v.apply(Remove(path+"2", "two"))
	}
	v.holds(files{"v1.2/": "", strings.TrimSuffix(long, "定.md"): ""})
}

func createNeverReplaces(v *vault) {
	v.put(files{"a.md": "mine", "Folder.md/": ""})
	for _, text := range []string{"short", "exact\r\n"} {
		v.refuses(Create("a.md", text), store.ErrExists)
		v.refuses(Create("Folder.md", text), store.ErrExists)
		v.refuses(Create("a.md/b.md", text), store.ErrNotFolder)
		v.refuses(Create("a.md/b/c.md", text), store.ErrNotFolder)
	}
	v.apply(Create("New/er/b.md", "b"), Create("New/est/c.png", "\x89PNG"), Create(".trash/d.md", "d"))
	v.holds(files{"a.md": "mine", "Folder.md/": "", "New/er/b.md": "b", "New/est/c.png": "\x89PNG", ".trash/d.md": "d"})
}

func stepsCheckTheHash(v *vault) {
	v.put(files{"a.md": "newer", "Folder/": ""})
	for _, path := range []string{"a.md", "missing.md", "Folder"} {
		v.refuses(Replace(path, "older", "mine"), store.ErrChanged)
		v.refuses(Replace(path, "older", "\xff"), store.ErrChanged)
		v.refuses(Move(path, "New/b.md", "older"), store.ErrChanged)
		v.refuses(Remove(path, "older"), store.ErrChanged)
	}
	// Read as UTF-8, these two would be the same.
	v.put(files{"a.md": "caf\xe9"})
	v.refuses(Replace("a.md", "caf\xe8", "mine"), store.ErrChanged)
	v.refuses(Replace("a.md", "caf\ufffd", "mine"), store.ErrChanged)
}

func replaceKeepsModeAndSpelling(v *vault) {
	v.put(files{"Cafe\u0301/e\u0301.md": "one"})
	place := filepath.Join(v.dir, "Cafe\u0301", "e\u0301.md")
	v.must(os.Chmod(place, 0o600))
	before, err := os.Stat(place)
	v.must(err)
	v.apply(Replace("Café/é.md", "one", "two"), Create("Café/new.md", "new"))
	v.holds(files{"Cafe\u0301/e\u0301.md": "two", "Cafe\u0301/new.md": "new"})
	if after, err := os.Stat(place); err != nil || after.Mode() != before.Mode() {
		v.Errorf("the mode was %v; now: %v, %v", before.Mode(), after, err)
	}
}

func moveLeavesLinksAlone(v *vault) {
	v.put(files{"Old.md": "old", "Other.md": "[[Old]]"})
	v.refuses(Move("Old.md", "Other.md", "old"), store.ErrExists)
	v.refuses(Move("Old.md", "Other.md/Old.md", "old"), store.ErrNotFolder)
	v.apply(Move("Old.md", "v1.2/New.md", "old"))
	v.holds(files{"v1.2/New.md": "old", "Other.md": "[[Old]]"})
	v.apply(Move("v1.2/New.md", ".trash/New.md", "old"))
	v.holds(files{"v1.2/": "", ".trash/New.md": "old", "Other.md": "[[Old]]"})
	v.apply(Move(".trash/New.md", "Old.md", "old"))
	v.holds(files{"v1.2/": "", ".trash/": "", "Old.md": "old", "Other.md": "[[Old]]"})
}

func changeOfCaseWorks(v *vault) {
	v.put(files{"in/plan.md": "plan"})
	v.apply(Move("in/plan.md", "in/Plan.md", "plan"), store.Step{Op: store.RespellFolder, Path: "in", To: "In"})
	v.holds(files{"In/Plan.md": "plan"})
	v.refuses(store.Step{Op: store.RespellFolder, Path: "gone", To: "Gone"}, store.ErrChanged)

	v.skipIfNamesFold()
	v.put(files{"In/PLAN.md": "another", "IN/": ""})
	v.refuses(Move("In/Plan.md", "In/PLAN.md", "plan"), store.ErrExists)
	v.refuses(store.Step{Op: store.RespellFolder, Path: "In", To: "IN"}, store.ErrExists)
}

func foldersComeAndGo(v *vault) {
	v.put(files{"a.md": "", "Hidden/.DS_Store": ""})
	v.apply(store.Step{Op: store.MakeFolder, Path: "A/B/C"}, store.Step{Op: store.MakeFolder, Path: "A/B"})
	v.refuses(store.Step{Op: store.MakeFolder, Path: "a.md"}, store.ErrExists)
	v.refuses(store.Step{Op: store.MakeFolder, Path: "a.md/B"}, store.ErrNotFolder)
	for _, path := range []string{"A", "Hidden", "a.md", "Missing", "A/B/C"} {
		v.apply(store.Step{Op: store.RemoveFolder, Path: path})
	}
	v.holds(files{"a.md": "", "Hidden/.DS_Store": "", "A/B/": ""})
}

func commandsChangeNothing(v *vault) {
	v.put(files{"a.md": "a"})
	for _, step := range []store.Step{Create("New/b.md", "b"), Replace("a.md", "a", Prose(9000)), Move("a.md", "c.md", "a"), Remove("a.md", "a")} {
		v.store.Commands(step)
	}
	v.must(v.store.Settle(v.Context(), []string{"a.md", "New/b.md"}))
	v.holds(files{"a.md": "a"})
	v.apply(Replace("a.md", "a", "after settling"))
}

func stepsRunAtOnce(v *vault) {
	want := files{}
	var writers sync.WaitGroup
	for i := range 6 {
		path, text := fmt.Sprintf("Shared/%d.md", i), Prose(1+i*4000)
		want[path] = text + "!"
		writers.Go(func() {
			for _, step := range []store.Step{Create(path, text), Replace(path, text, text+"!")} {
				if _, err := v.store.Apply(v.Context(), step); err != nil {
					v.Errorf("%s %q: %v", step.Op, path, err)
				}
			}
		})
	}
	writers.Wait()
	v.holds(want)
}
