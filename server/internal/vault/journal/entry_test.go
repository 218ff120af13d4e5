package journal

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func fixture(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/version1.change")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(data []byte) (*Entry, error) {
	return decodeEntry(bufio.NewReader(bytes.NewReader(data)), true)
}

func TestEntriesAreWrittenInFormat1(t *testing.T) {
	want, path := fixture(t), filepath.Join(t.TempDir(), "entry")
	entry, err := decode(want)
	if err == nil {
		err = writeEntry(path, entry)
	}
	if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("wrote %q (%v), want %q", got, err, want)
	}
}

func TestAnEntryCutAnywhereIsTorn(t *testing.T) {
	whole := fixture(t)
	for size := range whole {
		if _, err := decode(whole[:size]); !errors.Is(err, errTorn) {
			t.Fatalf("the first %d bytes gave %v", size, err)
		}
	}
}

func FuzzDecodeEntry(f *testing.F) {
	f.Add(fixture(f))
	f.Add([]byte(`{"id":"a","files":[{"imageBytes":1,"prefix":1,"suffix":-1}]}` + "\nx"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := decode(data)
		if err != nil {
			return
		}
		if entry.Size() > int64(len(data)) || filepath.Base(entry.ID) != entry.ID {
			t.Fatalf("accepted %+v", entry)
		}
		for _, file := range entry.Files {
			result := file.Result()
			if file.SetResult(result); !bytes.Equal(file.Result(), result) {
				t.Fatalf("the patch from %q gives %q, want %q", file.Image, file.Result(), result)
			}
		}
	})
}
