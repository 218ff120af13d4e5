package journal

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(data []byte) (*Entry, error) {
	return decodeEntry(bufio.NewReader(bytes.NewReader(data)), true)
}

// The fixtures are never regenerated: every release must read what earlier ones wrote.
func TestEntriesAreWrittenInFormat2(t *testing.T) {
	want := fixture(t, "version2.open")
	entry, err := decode(want)
	if err != nil {
		t.Fatal(err)
	}
	closed, spares, err := entry.encode()
	if got := slices.Concat(slices.Concat(closed...), slices.Concat(spares...)); err != nil || !bytes.Equal(got, want) || len(spares) == 0 {
		t.Fatalf("wrote %q (%v), want %q", got, err, want)
	}
}

func TestAnEntryCutAnywhereIsDamaged(t *testing.T) {
	for _, name := range []string{"version1.change", "version2.change"} {
		whole := fixture(t, name)
		for size := range whole {
			if _, err := decode(whole[:size]); !errors.Is(err, ErrDamaged) {
				t.Fatalf("the first %d bytes of %s gave %v", size, name, err)
			}
		}
	}
}

func TestNoFlippedBitChangesWhatAnEntrySaysWasDone(t *testing.T) {
	data := fixture(t, "version2.change")
	want, _ := decode(data)
	for i := range data {
		data[i] ^= 1
		if got, err := decode(data); err == nil {
			if got.ID, got.Time = want.ID, want.Time; !reflect.DeepEqual(got, want) {
				t.Fatalf("a flip at byte %d gave %+v", i, got)
			}
		}
		data[i] ^= 1
	}
}

func FuzzDecodeEntry(f *testing.F) {
	f.Add(fixture(f, "version1.change"))
	f.Add(fixture(f, "version2.open"))
	f.Add([]byte(`{"version":1,"id":"a","files":[{"imageBytes":1,"prefix":1,"suffix":-1}]}` + "\nx"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := decode(data)
		if err != nil {
			return
		}
		if filepath.Base(entry.ID) != entry.ID {
			t.Fatalf("accepted %+v", entry)
		}
		for _, file := range entry.Files {
			if old, known := file.Original(nil); known && store.Hash(old) != file.Before {
				t.Fatalf("gave %q as the old bytes", old)
			}
		}
	})
}
