package index

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index/cache"
)

// machine is a vault and a cache folder, on which processes come and go.
type machine struct {
	t     *testing.T
	root  string
	files vault
	log   bytes.Buffer
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, root: t.TempDir(), files: maps.Clone(linked)}
	m.files["long.md"] = strings.Repeat("secret #tag [[Plan]]\n- [ ] task\n", 2000)
	return m
}

func (m *machine) caches() cache.Vault { return cache.ForVault(m.root, "/vault") }

func (m *machine) start() *Index {
	ix := Open(m.caches().Open("rules"), slog.New(slog.NewTextHandler(&m.log, nil)))
	m.t.Cleanup(ix.Close)
	return ix
}

// sweep returns how many files had to be read.
func (m *machine) sweep(ix *Index) int {
	var listing []File
	for path, text := range m.files {
		listing = append(listing, File{Path: path, Size: int64(len(text))})
	}
	sweep, batch := ix.BeginSweep(), ix.Batch()
	stale, gone := sweep.Compare(listing)
	for _, f := range stale {
		batch.Put(f, []byte(m.files[f.Path]))
	}
	for _, path := range gone {
		batch.Remove(path)
	}
	batch.Commit()
	sweep.Finish()
	return len(stale)
}

// run is a process that answers rightly and ends. It returns how many files it read.
func (m *machine) run() int {
	m.t.Helper()
	ix := m.start()
	defer ix.Close()
	read := m.sweep(ix)
	m.check(ix)
	return read
}

// warm starts a process whose notes are all mapped.
func (m *machine) warm() *Index {
	m.run()
	ix := m.start()
	equal(m.t, "files read by a second start", m.sweep(ix), 0)
	return ix
}

func summary(v *View) []any {
	all := []any{v.Paths(), v.Tags(Area{}, ""), v.Unresolved(Area{}, 2), v.Backlinks("Plan.md"), v.Census()}
	for _, path := range v.Paths() {
		n, _ := v.Lookup(path)
		all = append(all, v.Text(path), v.Properties(path), v.Outlinks(path), v.TagsOf(path), n.TaskLines(), n.TagsIn(0, 99))
	}
	return all
}

func (m *machine) check(ix *Index) {
	m.t.Helper()
	err := ix.Scope(nil).Read(func(v *View) error {
		if !reflect.DeepEqual(summary(v), summary(m.files.view())) {
			return errors.New("the answers differ from those of a fresh index")
		}
		return nil
	})
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) segments() []string {
	paths, _ := filepath.Glob(filepath.Join(string(m.caches()), "*", "*", "*.*"))
	return paths
}

func (m *machine) onDisk(text string) bool {
	return slices.ContainsFunc(m.segments(), func(path string) bool {
		data, _ := os.ReadFile(path)
		return bytes.Contains(data, []byte(text))
	})
}

func (s *snapshot) heapWeight() (weight int) {
	for _, p := range s.parts {
		if p.file == nil {
			weight += p.weight
		}
	}
	return weight
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody delete or cut short a mapped file")
	}
}

func TestAStartReadsOnlyWhatDiffers(t *testing.T) {
	m := newMachine(t)
	equal(t, "first", m.run(), len(m.files))
	equal(t, "second", m.run(), 0)
	for i := range 20 {
		m.files[fmt.Sprintf("new%d.md", i)], m.files["Lone.md"] = "[[Plan]]", strings.Repeat("x", i+1)
		delete(m.files, "map.png")
		equal(t, "after two changes", m.run(), 2)
	}
	if files := m.segments(); len(files) > 3 || m.log.Len() > 0 {
		t.Errorf("the cache has piled up %d files, or complained: %s", len(files), &m.log)
	}
}

func TestAnswersOutliveTheMapping(t *testing.T) {
	m := newMachine(t)
	ix := m.warm()
	var answers []any
	must(t, ix.Scope(nil).Read(func(v *View) error { answers = summary(v); return nil }))
	ix.Close()
	equal(t, "the answers, once unmapped", reflect.DeepEqual(answers, summary(m.files.view())), true)
	equal(t, "a read after Close", ix.Scope(nil).Read(nil), ErrNeedsSweep)
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	m := newMachine(t)
	m.files["long.md"] = "short"
	m.run()
	whole, err := os.ReadFile(m.segments()[0])
	must(t, err)
	try := func(what string, data []byte) {
		must(t, os.WriteFile(m.segments()[0], data, 0o600))
		equal(t, "files read with a cache "+what, m.run(), len(m.files))
		equal(t, "files of the cache after one "+what, len(m.segments()), 1)
	}
	for at := 0; at < len(whole); at += 1 + at/2 {
		try(fmt.Sprint("cut to ", at), whole[:at])
		for _, at := range []int{at, len(whole) - 1 - at} {
			flipped := slices.Clone(whole)
			flipped[at] ^= 1
			try(fmt.Sprint("flipped at ", at), flipped)
		}
	}
	equal(t, "files read at last", m.run(), 0)
}

func TestAFileOfAnotherCacheIsNotBelieved(t *testing.T) {
	m := newMachine(t)
	other := Open(m.caches().Open("other rules"), slog.Default())
	m.sweep(other)
	other.Close()
	theirs := m.segments()[0]
	m.run()
	ours := slices.DeleteFunc(m.segments(), func(path string) bool { return path == theirs })[0]
	must(t, os.Rename(theirs, ours))
	equal(t, "files read", m.run(), len(m.files))
}

func TestWhatAKilledWriterLeavesIsClearedAway(t *testing.T) {
	m := newMachine(t)
	m.run()
	first := m.segments()[0]
	whole, err := os.ReadFile(first)
	must(t, err)
	past := time.Now().Add(-time.Minute)
	// Killed while writing, before the rename, and before removing the inputs of a merge.
	for name, data := range map[string][]byte{"a.segment.partial": whole[:99], "b.segment.partial": whole, "c.segment": whole} {
		path := filepath.Join(filepath.Dir(first), name)
		must(t, errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, past, past)))
	}
	equal(t, "files read", m.run(), 0)
	equal(t, "files of the cache", len(m.segments()), 1)
}

func TestDamageBetweenReads(t *testing.T) {
	needsUnix(t)
	for name, damage := range map[string]func(path string) error{
		"cut short": func(path string) error { return os.Truncate(path, 100) },
		"overwritten": func(path string) error {
			file, _ := os.OpenFile(path, os.O_WRONLY, 0)
			_, err := file.WriteAt([]byte("wrong"), 5000)
			return errors.Join(err, file.Close())
		},
		"overwritten with its time put back": func(path string) error {
			before, _ := os.Stat(path)
			time.Sleep(20 * time.Millisecond) // for the clock of files to tick
			return errors.Join(os.WriteFile(path, make([]byte, before.Size()), 0o600), os.Chtimes(path, time.Time{}, before.ModTime()))
		},
	} {
		m := newMachine(t)
		ix := m.warm()
		must(t, damage(m.segments()[0]))
		equal(t, name+": needs a sweep", ix.NeedsSweep(), true)
		equal(t, name+": a read before it", ix.Scope(nil).Read(nil), ErrNeedsSweep)
		equal(t, name+": files read", m.sweep(ix), len(m.files))
		m.check(ix)
	}
}

func TestDamageDuringAReadIsAnErrorAndNoCrash(t *testing.T) {
	needsUnix(t)
	for name, damage := range map[string]func(path string) error{
		"cut short": func(path string) error { return os.Truncate(path, 0) },
		"zeroed": func(path string) error {
			info, _ := os.Stat(path)
			return os.WriteFile(path, make([]byte, info.Size()), 0o600)
		},
	} {
		m := newMachine(t)
		ix := m.warm()
		err := ix.Scope(nil).Read(func(v *View) error {
			must(t, damage(m.segments()[0]))
			summary(v)
			return nil
		})
		equal(t, name, err, ErrDamaged)
		m.sweep(ix)
		m.check(ix)
	}
}

func TestDamageIsNotMergedIntoAGoodFile(t *testing.T) {
	needsUnix(t)
	m := newMachine(t)
	ix := m.warm()
	m.files["longer.md"] = m.files["long.md"]
	m.sweep(ix)
	must(t, os.Truncate(m.segments()[0], 4096))
	ix.Close()
	m.run()
}

func TestACacheDeletedInUseIsWrittenAgain(t *testing.T) {
	needsUnix(t)
	m := newMachine(t)
	ix := m.warm()
	must(t, os.RemoveAll(m.root))
	equal(t, "needs a sweep", ix.NeedsSweep(), false)
	m.check(ix)
	equal(t, "files read by the next sweep", m.sweep(ix), 0)
	ix.Close()
	equal(t, "files read by the next", m.run(), 0)
}

func TestACacheThatCannotBeWrittenWarnsOnce(t *testing.T) {
	m := newMachine(t)
	must(t, os.WriteFile(filepath.Join(m.root, "vaults"), nil, 0o600)) // stops root too, as a mode would not
	ix := m.start()
	for i := range 3 {
		m.files["Lone.md"] = strings.Repeat("x", i)
		m.sweep(ix)
		ix.Save()
		m.check(ix)
	}
	ix.Close()
	equal(t, "warnings", strings.Count(m.log.String(), "cannot be written"), 1)
}

func TestProcessesThatBuildAtOnceEndWithOneCopy(t *testing.T) {
	m := newMachine(t)
	var (
		all     []*Index
		closing sync.WaitGroup
	)
	for range 4 {
		all = append(all, m.start())
		m.sweep(all[len(all)-1])
	}
	for _, ix := range all {
		closing.Go(func() { ix.Save() })
	}
	closing.Wait()
	for _, ix := range all {
		// Another one's work in the background may hold the lock just then.
		for tries := 0; ix.Save() && ix.current.Load().heapWeight() > 0 && tries < 1000; tries++ {
			time.Sleep(10 * time.Millisecond)
		}
		equal(t, "weight left on the heap", ix.current.Load().heapWeight(), 0)
		m.check(ix)
	}
	equal(t, "files of the cache", len(m.segments()), 1)
}

func TestErasedTextIsNotWrittenBack(t *testing.T) {
	m := newMachine(t)
	eraser, idle := m.warm(), m.warm()
	delete(m.files, "long.md")
	must(t, m.caches().Erase())
	idle.Save() // it has not seen the file go
	equal(t, "on disk after the erasure", m.onDisk("secret"), false)
	eraser.NeedsSweep()
	m.sweep(eraser)
	eraser.Close()
	idle.Close()
	equal(t, "on disk in the end", m.onDisk("secret"), false)
	equal(t, "files read by the next", m.run(), 0)
}

func TestAnErasureCountsWhileThereIsNoCache(t *testing.T) {
	for _, deleted := range []bool{false, true} {
		m := newMachine(t)
		ix := m.start()
		m.sweep(ix)
		if deleted {
			needsUnix(t)
			ix.Save()
			must(t, os.RemoveAll(m.root))
		}
		must(t, m.caches().Erase())
		ix.Close()
		equal(t, fmt.Sprint("on disk, with the folder deleted: ", deleted), m.onDisk("secret"), false)
	}
}

func TestDeadTextDoesNotStayForEver(t *testing.T) {
	needsUnix(t)
	m := newMachine(t)
	m.files["small.md"] = "confidence"
	m.run()
	delete(m.files, "small.md")
	past := time.Now().Add(-deadTextLife - time.Minute)
	must(t, os.Chtimes(m.segments()[0], past, past))
	equal(t, "files read", m.run(), 0)
	equal(t, "on disk", m.onDisk("confidence"), false)
}

func TestSuppliedTextIsKept(t *testing.T) {
	m := newMachine(t)
	m.files["a.pdf"] = ""
	ix := m.warm()
	ix.Supply(File{Path: "a.pdf"}, "page one")
	ix.Close()
	ix = m.start()
	m.sweep(ix)
	must(t, ix.Scope(nil).Read(func(v *View) error { equal(t, "text", v.Text("a.pdf"), "page one"); return nil }))
}

func TestAHugeBatchSpillsAsItGoes(t *testing.T) {
	m := newMachine(t)
	m.files = vault{"spaces.md": "first" + strings.Repeat(" ", 11<<20), "last.md": "[[spaces]]"}
	ix := m.start()
	sweep, batch := ix.BeginSweep(), ix.Batch()
	sweep.Compare(nil)
	batch.Expect(spillBytes + 1)
	for _, path := range []string{"spaces.md", "last.md"} {
		batch.Put(File{Path: path, Size: int64(len(m.files[path]))}, []byte(m.files[path]))
		equal(t, "files of the cache", len(m.segments()), 1)
	}
	equal(t, "weight on the heap", ix.current.Load().heapWeight(), 0)
	batch.Commit()
	sweep.Finish()
	ix.Close()
	equal(t, "files read by the next", m.sweep(m.start()), 0)
}

func TestNoMergeTakesMoreThanItsShare(t *testing.T) {
	const unit = 512 << 10 // so that a merge may take 128
	weighing := func(live, dead int) part {
		s := &segment{paths: []string{"live", "dead"}, records: []record{{textBytes: uint32(live * unit)}, {textBytes: uint32(dead * unit)}}}
		p := part{segment: s.finish()}
		p.live = s.all.Clone()
		p.live.Remove(1)
		return p
	}
	picked := func(parts ...part) (weights []int) {
		for _, p := range worthMerging(parts, func(part) bool { return false }) {
			weights = append(weights, p.liveWeight()/unit)
		}
		return weights
	}
	equal(t, "rivals", picked(weighing(50, 0), weighing(40, 0), weighing(45, 0)), []int{40, 45})
	equal(t, "too large together", picked(weighing(70, 0), weighing(80, 0)), []int(nil))
	equal(t, "a third dead", picked(weighing(70, 0), weighing(200, 150)), []int{200})
}
