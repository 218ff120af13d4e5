package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/windows"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

// hold makes a.md, and keeps it open as another program would, letting others do only what share says.
func hold(t *testing.T, share uint32) (dir string, file *os.File) {
	dir = t.TempDir()
	path := filepath.Join(dir, "a.md")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	const access = windows.GENERIC_READ | windows.GENERIC_WRITE
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), access, share, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	return dir, os.NewFile(uintptr(handle), path)
}

func TestAWriteWaitsForAnotherProgram(t *testing.T) {
	steps := []store.Step{
		{Op: store.Replace, Path: "a.md", Hash: store.Hash([]byte("old")), After: []byte("new")},
		{Op: store.Remove, Path: "a.md", Hash: store.Hash([]byte("old"))},
		storetest.Move("a.md", "b.md", "old"),
	}
	for _, share := range []uint32{0, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE} {
		for _, c := range []struct {
			held  time.Duration
			saves string
			want  error
		}{{time.Second, "", nil}, {time.Second, "own", store.ErrChanged}, {time.Minute, "", store.ErrInUse}} {
			for _, step := range steps {
				synctest.Test(t, func(t *testing.T) {
					dir, other := hold(t, share)
					time.AfterFunc(c.held, func() {
						if _, err := other.WriteString(c.saves); errors.Join(err, other.Close()) != nil {
							t.Error("the other program could not save")
						}
					})
					if _, err := New(dir).Apply(t.Context(), step); !errors.Is(err, c.want) {
						t.Errorf("%s, shared as %d for %v: got %v, want %v", step.Op, share, c.held, err, c.want)
					}
					time.Sleep(2 * c.held)
					if left, _ := os.ReadDir(dir); c.want != nil && (len(left) != 1 || left[0].Name() != "a.md") {
						t.Errorf("%s left %v", step.Op, left)
					}
				})
			}
		}
	}
}

func TestAReadWaitsForAnotherProgram(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, other := hold(t, 0)
		time.AfterFunc(3*time.Second, func() { other.Close() })
		if _, err := New(dir).Find(t.Context(), "a.md", store.Want{Bytes: 9}); !errors.Is(err, store.ErrInUse) {
			t.Errorf("got %v", err)
		}
		if found, err := New(dir).Find(t.Context(), "a.md", store.Want{Bytes: 9}); string(found.Data) != "old" {
			t.Errorf("got %q, %v", found.Data, err)
		}
	})
}

// reparsePoint is a file as Go describes one that has a tag which it does not know.
type reparsePoint struct {
	fs.FileInfo
	attributes uint32
}

func (reparsePoint) Mode() fs.FileMode { return fs.ModeIrregular | 0o666 }

func (r reparsePoint) Sys() any {
	return &syscall.Win32FileAttributeData{FileAttributes: windows.FILE_ATTRIBUTE_REPARSE_POINT | r.attributes}
}

func TestOneDrivesFilesAreFilesAndJunctionsAreNot(t *testing.T) {
	plain, err := os.Stat(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		attributes uint32
		kind       store.Kind
		dataless   bool
	}{
		"downloaded":  {0, store.File, false},
		"online only": {windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS, store.File, true},
		"junction":    {windows.FILE_ATTRIBUTE_DIRECTORY, store.Foreign, false},
	} {
		info := reparsePoint{plain, c.attributes}
		listed := typeOf(fs.FileInfoToDirEntry(info)).IsRegular()
		if kind := describe(info).Kind; kind != c.kind || listed != (c.kind == store.File) || dataless(info) != c.dataless {
			t.Errorf("%s: kind %v, listed %t, dataless %t", name, kind, listed, dataless(info))
		}
	}
}
