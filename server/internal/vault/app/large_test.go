package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/app/apptest"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store/storetest"
)

// The stand-in cuts an answer off at 4 MiB.
func TestALargeFileIsReadInRangesAndHashedAsAStream(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("0123456789é\n", 350_000)
	r := newRig(t, time.Minute, "big.md", text)
	for _, want := range []int{0, 10, len(text) + 1} {
		found, err := r.store.Find(t.Context(), "BIG.md", store.Want{Bytes: int64(want), Hash: true})
		if r.must(err); string(found.Data) != text[:min(want, len(text))] || found.Hash != store.Hash([]byte(text)) || found.Size != int64(len(text)) {
			t.Errorf("asked for %d bytes, got %d of %d", want, len(found.Data), found.Size)
		}
	}
	r.must(r.store.ReadAll(t.Context(), []string{"big.md"}, 1<<30, func(_ int, data []byte, err error) {
		if string(data) != text {
			t.Errorf("read %d bytes, %v", len(data), err)
		}
	}))
	r.is(r.apply(storetest.Move("big.md", "b.md", "stale")), store.ErrChanged)
	r.must(r.apply(storetest.Move("big.md", "b.md", text)))
	r.must(r.apply(storetest.Move("b.md", ".trash/b.md", text)))
	r.must(r.apply(storetest.Remove(".trash/b.md", text)))
	r.holds(".trash/")
}

func TestALongListingComesInParts(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many files")
	}
	t.Parallel()
	const files = 10_050
	r := newRig(t, time.Minute)
	for i := range files {
		r.must(os.WriteFile(filepath.Join(r.dir, fmt.Sprint(i)), nil, 0o600))
	}
	if entries, err := r.store.List(t.Context()); len(entries) != files {
		t.Errorf("got %d entries, %v", len(entries), err)
	}
}

func TestTrashingKeepsTheTimeAndLeavesNoCopyIfItFails(t *testing.T) {
	t.Parallel()
	r := newRig(t, 0, "a.md", "old", ".trash/other.md", "")
	then := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	r.must(os.Chtimes(filepath.Join(r.dir, "a.md"), then, then))
	trash := storetest.Move("a.md", ".trash/a.md", "old")
	r.obsidian.Inject(apptest.Fault{Kind: apptest.DiskFull, Writes: true})
	if err := r.apply(trash); err == nil {
		t.Error("a full disk went unnoticed")
	}
	r.holds(".trash/ a.md=old")
	r.must(r.apply(trash))
	if info, err := os.Stat(filepath.Join(r.dir, ".trash/a.md")); err != nil || !info.ModTime().Equal(then) {
		t.Errorf("in the trash: %v, %v", info, err)
	}
}
